// What `rlvr eval` was pointed at.

import { existsSync, readFileSync, statSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { type Evaluation, InputError } from '@rlvr/core'
import {
  adapterAt,
  findWeights,
  isCheckpoint,
  isRun,
  Run,
  type RunConfig,
  type RunWeights,
  readRunFile,
  runAround,
  weightsIn,
} from '@rlvr/run'
import { openStored, outsideRuns } from '@rlvr/stored-config'

export interface Subject {
  /** A config file or a preset. A run has its own. */
  config?: string
  adapter?: string
  /** The base model that an adapter outside any run names, or the model of a run that trained all weights. */
  model?: string
  /** The run that it belongs to. */
  run?: Run
  recorded?: RunConfig
  /** What the user should know about which weights these are. */
  note?: string | undefined
  /** Replies that are there already: a saved evaluation, or a finished run's last. */
  saved?: () => Evaluation | undefined
}

export interface Choice {
  adapter?: string
  /** `best`, `base` or a step. */
  checkpoint?: string
}

const holds = (folder: string, name: string): boolean => existsSync(join(folder, name))

export function subjectOf(target: string | undefined, { adapter, checkpoint }: Choice = {}): Subject {
  const path = resolve(target ?? adapter ?? '.')
  if (adapter !== undefined && checkpoint !== undefined)
    throw new InputError('Give --adapter or --checkpoint, not both.')
  if (adapter !== undefined && !adapterAt(adapter)) {
    throw new InputError(`--adapter ${adapter} holds no adapter_config.json. Name a PEFT folder, such as RUN/adapter.`)
  }
  if (target !== undefined && isRun(path) && !adapterAt(path)) {
    const subject = runOf(path)
    if (adapter !== undefined) return { ...subject, adapter: resolve(adapter) }
    if (checkpoint === 'base') return subject
    const saved = checkpoint === undefined ? () => lastTest(subject.run) : undefined
    return { ...subject, ...policyOf(findWeights(path, checkpoint, ['base'])), saved }
  }
  if (checkpoint !== undefined) throw new InputError('--checkpoint chooses within a run. Name a run folder first.')
  if (target === undefined) return adapter === undefined ? {} : adapterOf(path)
  if (adapter !== undefined) return { config: target, adapter: resolve(adapter) }

  const run = isCheckpoint(path) && runAround(path)
  if (run) return { ...runOf(run), ...policyOf(weightsIn(path)) }
  const weights = isCheckpoint(path) ? weightsIn(path).path : path
  if (adapterAt(weights)) return adapterOf(weights)
  if (holds(path, 'config.json')) {
    throw new InputError(`${path} is not a run. If it is a model, give it as --model ${target}.`)
  }
  // A bare word may be a preset that shares its name with a folder.
  if (/^\.|[\\/]/.test(target) && existsSync(path) && statSync(path).isDirectory()) {
    throw new InputError(`${path} is not a run, a checkpoint or an adapter. Name one of those, or a config file.`)
  }
  return isSavedEvaluation(path) ? { saved: () => readEvaluation(path) } : { config: target }
}

function runOf(folder: string): Subject & { run: Run } {
  return { run: new Run(folder), recorded: openStored(folder).config }
}

/** An adapter inside a run, or inside one of its checkpoints, goes with that run's config. */
function adapterOf(adapter: string): Subject {
  const run = runAround(adapter)
  return run ? { ...runOf(run), adapter } : { adapter, model: adapterAt(adapter)?.base?.name }
}

const policyOf = ({ kind, path, note }: RunWeights): Subject => ({ [kind]: path, note })

function lastTest(run: Run): Evaluation | undefined {
  const steps = run.summary()?.steps
  return run.evaluations('test').findLast(({ when, step }) => when === 'after' && step === steps)
}

/** A config may be JSON too, but it has no format, and is not in a run folder. */
const isSavedEvaluation = (path: string): boolean =>
  path.endsWith('.json') &&
  existsSync(path) &&
  statSync(path).isFile() &&
  (outsideRuns(path) !== path || /^\s*\{\s*"format"/.test(readFileSync(path, 'utf8')))

function readEvaluation(path: string): Evaluation {
  const { format: _, ...evaluation } = readRunFile<Evaluation & { format: number }>(path)!
  const { replies, metrics } = evaluation
  if (metrics && Array.isArray(replies) && replies.every((reply) => reply?.task)) return evaluation
  throw new InputError(`${path} is not an evaluation. Name a file in a run's evaluations/, or the run's folder.`)
}
