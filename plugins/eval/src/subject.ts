// What `rlvr eval` was pointed at.

import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { type Evaluation, InputError, type PlanSource } from '@rlvr/core'
import { findWeights, type RunWeights, readRunFile, weightsIn } from '@rlvr/run'
import type { Recorded } from './drift.js'

export interface Subject {
  /** A config file, a preset, or the config of a run. */
  config?: string | PlanSource
  adapter?: string
  /** The base model that an adapter outside any run names, or the model of a run that trained all weights. */
  model?: string
  /** The run folder that it belongs to. */
  run?: string
  recorded?: Recorded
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
const isRun = (folder: string): boolean => holds(folder, 'config.json') && holds(folder, 'metrics.jsonl')
const namesIn = (folder: string): string[] => (existsSync(folder) ? readdirSync(folder).sort() : [])

export function subjectOf(target: string | undefined, { adapter, checkpoint }: Choice = {}): Subject {
  const path = resolve(target ?? adapter ?? '.')
  if (adapter !== undefined && checkpoint !== undefined)
    throw new InputError('Give --adapter or --checkpoint, not both.')
  if (adapter !== undefined && !holds(adapter, 'adapter_config.json')) {
    throw new InputError(`--adapter ${adapter} holds no adapter_config.json. Name a PEFT folder, such as RUN/adapter.`)
  }
  if (target !== undefined && isRun(path)) {
    if (adapter !== undefined) return { ...runOf(path), adapter: resolve(adapter) }
    const saved = checkpoint === undefined ? () => lastTest(path) : undefined
    if (checkpoint === 'base') return runOf(path)
    return { ...runOf(path), ...policyOf(findWeights(path, checkpoint, ['base'])), saved }
  }
  if (checkpoint !== undefined) throw new InputError('--checkpoint chooses within a run. Name a run folder first.')
  if (target === undefined) return adapter === undefined ? {} : adapterOf(path)
  if (adapter !== undefined) return { config: target, adapter: resolve(adapter) }

  const run = resolve(path, '../..')
  if (holds(path, 'manifest.json') && isRun(run)) return { ...runOf(run), ...policyOf(weightsIn(path)) }
  const weights = holds(path, 'manifest.json') ? join(path, 'adapter') : path
  if (holds(weights, 'adapter_config.json')) return adapterOf(weights)
  if (holds(path, 'config.json')) {
    throw new InputError(`${path} is not a run that has begun. If it is a model, give it as --model ${target}.`)
  }
  // A bare word may be a preset that shares its name with a folder.
  if (/[\\/]/.test(target) && existsSync(path) && statSync(path).isDirectory() && !holds(path, 'package.json')) {
    throw new InputError(`${path} is not a run, a checkpoint or an adapter. Name one of those, or a config.`)
  }
  return isSavedEvaluation(path) ? { saved: () => readEvaluation(path) } : { config: target }
}

function runOf(run: string): Subject {
  const recorded = readRunFile<Recorded & { source?: PlanSource }>(join(run, 'config.json'))!
  if (!recorded.stages?.length)
    throw new InputError(`${run} has a config.json that is not a run's. Name another folder.`)
  return { run, recorded, config: recorded.source }
}

/** An adapter inside a run, or inside one of its checkpoints, goes with that run's config. */
function adapterOf(adapter: string): Subject {
  const run = [dirname(adapter), resolve(adapter, '../../..')].find(isRun)
  if (run) return { ...runOf(run), adapter }
  const config = readRunFile<{ base_model_name_or_path?: string }>(join(adapter, 'adapter_config.json'))!
  return { adapter, model: config.base_model_name_or_path ?? undefined }
}

const policyOf = ({ kind, path, note }: RunWeights): Subject => ({ [kind]: path, note })

function lastTest(run: string): Evaluation | undefined {
  const steps = readRunFile<{ steps: number }>(join(run, 'summary.json'))?.steps
  const name = namesIn(join(run, 'evaluations')).findLast(
    (name) => Number(/^step-(\d+).*-after-test\.json$/.exec(name)?.[1]) === steps,
  )
  return name === undefined ? undefined : readEvaluation(join(run, 'evaluations', name))
}

/** A config may be JSON too, but it has no format. */
const isSavedEvaluation = (path: string): boolean =>
  path.endsWith('.json') &&
  existsSync(path) &&
  statSync(path).isFile() &&
  /^\s*\{\s*"format"/.test(readFileSync(path, 'utf8'))

function readEvaluation(path: string): Evaluation {
  const { format: _, ...evaluation } = readRunFile<Evaluation & { format: number }>(path)!
  const { replies, metrics } = evaluation
  if (metrics && Array.isArray(replies) && replies.every((reply) => reply?.task)) return evaluation
  throw new InputError(`${path} is not an evaluation. Name a file in a run's evaluations/, or the run's folder.`)
}
