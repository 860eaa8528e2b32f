// The policy's weights, which a run keeps at its top, for each stage and in each checkpoint.
import { existsSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { InputError, type Learner, type Model } from '@rlvr/contracts'
import { replacePath } from './atomic.js'
import { Checkpoints, isCheckpoint } from './checkpoints.js'
import { namesIn } from './files.js'
import { type Row, readRunFile } from './json.js'
import { pathsOf } from './layout.js'
import type { Summary } from './records.js'
import { isRun } from './run.js'

export interface RunWeights {
  /** A PEFT folder, or a whole model if the run trained all weights. */
  kind: 'adapter' | 'model'
  path: string
  /** The stage that trained them, by name or by place. Absent for the run's own, which are of the last to have begun. */
  stage?: string | number | undefined
  /** Says so, where these are not the weights of a finished run and no others were asked for. */
  note?: string
}

/** The policy in a run's folder or in a checkpoint's. */
export function weightsIn(folder: string): RunWeights {
  const kind = existsSync(join(folder, 'model')) ? 'model' : 'adapter'
  return { kind, path: join(folder, kind) }
}

/** Undefined unless `folder` is a PEFT adapter. `base` is the model that it names. */
export function adapterAt(folder: string): { base?: { name: string; revision?: string } } | undefined {
  const config = readRunFile<Row>(join(folder, 'adapter_config.json'))
  const { base_model_name_or_path: name, revision } = config ?? {}
  if (typeof name !== 'string' || !name) return config && {}
  return { base: { name, ...(typeof revision === 'string' && { revision }) } }
}

/** The run that holds a checkpoint's or an adapter's folder, unless that run has lost its config. */
export function runAround(folder: string): string | undefined {
  const places = (isCheckpoint(folder) ? ['../..'] : ['..', '../../..']).map((up) => resolve(folder, up))
  return places.find((place) => isRun(place) && existsSync(pathsOf(place).config))
}

/** Puts the learner's policy where `weightsIn` finds it. */
export function writeWeights(folder: string, learner: Learner, model: Model): Promise<void> {
  return learner.writeModel
    ? replacePath(join(folder, 'model'), (draft) => learner.writeModel!(draft))
    : replacePath(join(folder, 'adapter'), async (draft) => model.writeAdapter(draft, await learner.getAdapter()))
}

/** The run's own weights, or those of `checkpoint`: `best`, a step or a stage. An error also offers the caller's `others`. */
export function findWeights(folder: string, checkpoint?: string, others: readonly string[] = []): RunWeights {
  const paths = pathsOf(folder)
  // Without a summary the run is going or was killed, and its own weights are left from an earlier ending.
  const summary = checkpoint === undefined ? readRunFile<Summary>(paths.summary) : undefined
  const last = weightsIn(folder)
  if (summary && existsSync(last.path)) {
    const note = `${folder} did not finish (${summary.status}). This is its ${last.kind} after ${summary.steps} steps.`
    return summary.status === 'finished' ? last : { ...last, note }
  }
  if (checkpoint && existsSync(paths.stageOf(checkpoint)))
    return { ...weightsIn(paths.stageOf(checkpoint)), stage: checkpoint }
  const checkpoints = new Checkpoints(folder)
  const [steps, best] = [checkpoints.steps(), checkpoints.best()?.step]
  if (checkpoint === 'best' && best === undefined) {
    throw new InputError(`${folder} has no best checkpoint. That needs validation: train with --set eval.every=10.`)
  }
  const wanted = checkpoint === 'best' ? best : checkpoint === undefined ? steps[0] : Number(checkpoint)
  const step = steps.find((saved) => saved === wanted)
  if (step === undefined) {
    const stages = namesIn(paths.stages).map(decodeURIComponent)
    const choices = [...others, ...stages, ...(best === undefined ? [] : ['best']), ...steps.toReversed()].join(', ')
    const missing = checkpoint === undefined ? 'adapter and no checkpoint' : `checkpoint "${checkpoint}"`
    throw new InputError(
      `${folder} has no ${missing}. ${choices ? `--checkpoint can be: ${choices}` : 'Train it further first'}.`,
    )
  }
  const note = `${folder} has not ended. This is its newest checkpoint, of step ${step}.`
  const stage = checkpoints.stageOf(step)
  return { ...weightsIn(paths.checkpointOf(step)), stage, ...(checkpoint === undefined && { note }) }
}
