// Reading a run folder, for commands that are pointed at one.
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { InputError, messageOf } from '../errors.js'
import type { RunResult } from '../events.js'

/** The `format` of a run's JSON files. */
export const RUN_FORMAT = 1

/** A JSON file's content, or undefined if it is absent. A damaged file or a newer format is refused. */
export function readRunFile<Content>(path: string): Content | undefined {
  if (!existsSync(path)) return undefined
  let content: Content & { format?: unknown }
  try {
    content = JSON.parse(new TextDecoder().decode(readFileSync(path))) ?? {}
  } catch (error) {
    throw new InputError(`${path} cannot be read (${messageOf(error)}). Restore it, or name another.`)
  }
  if (Number(content.format) > RUN_FORMAT) {
    throw new InputError(
      `${path} has format ${content.format}, and this version reads up to ${RUN_FORMAT}. Upgrade rlvr.`,
    )
  }
  return content
}

export interface RunWeights {
  /** A PEFT folder, or a whole model if the run trained all weights. */
  kind: 'adapter' | 'model'
  path: string
  /** Says so, where these are not the weights of a finished run and no others were asked for. */
  note?: string
}

/** The policy in a run's folder or in a checkpoint's. */
export function weightsIn(folder: string): RunWeights {
  const kind = existsSync(join(folder, 'model')) ? 'model' : 'adapter'
  return { kind, path: join(folder, kind) }
}

/** Where a run keeps the weights that a stage handed to the next. */
export const stageFolder = (run: string, stage: string): string =>
  join(run, 'stages', encodeURIComponent(stage).replaceAll('.', '%2E'))

/** The run's own weights, or those of `checkpoint`: `best`, a step or a stage. An error also offers the caller's `others`. */
export function findWeights(run: string, checkpoint?: string, others: readonly string[] = []): RunWeights {
  // Without a summary the run is going or was killed, and its own weights are left from an earlier ending.
  const summary = checkpoint === undefined ? readRunFile<RunResult>(join(run, 'summary.json')) : undefined
  const last = weightsIn(run)
  if (summary && existsSync(last.path)) {
    const note = `${run} did not finish (${summary.status}). This is its ${last.kind} after ${summary.steps} steps.`
    return summary.status === 'finished' ? last : { ...last, note }
  }
  if (checkpoint && existsSync(stageFolder(run, checkpoint))) return weightsIn(stageFolder(run, checkpoint))
  const shelf = join(run, 'checkpoints')
  const names = existsSync(shelf) ? readdirSync(shelf).filter((name) => /^step-\d+$/.test(name)) : []
  const saved = new Map(names.map((name) => [Number(name.slice('step-'.length)), join(shelf, name)]))
  const steps = [...saved.keys()].sort((a, b) => a - b)
  const best = readRunFile<{ step: number }>(join(shelf, 'best.json'))?.step
  if (checkpoint === 'best' && best === undefined) {
    throw new InputError(`${run} has no best checkpoint. That takes validation: train with --set eval.every=10.`)
  }
  const step = checkpoint === 'best' ? best : checkpoint === undefined ? steps.at(-1) : Number(checkpoint)
  const folder = saved.get(step ?? Number.NaN)
  if (!folder) {
    const stages = existsSync(join(run, 'stages')) ? readdirSync(join(run, 'stages')).map(decodeURIComponent) : []
    const choices = [...others, ...stages, ...(best === undefined ? [] : ['best']), ...steps].join(', ')
    const missing = checkpoint === undefined ? 'adapter and no checkpoint' : `checkpoint "${checkpoint}"`
    throw new InputError(
      `${run} has no ${missing}. ${choices ? `--checkpoint can be: ${choices}` : 'Train it further first'}.`,
    )
  }
  const note = `${run} has not ended. This is its newest checkpoint, of step ${step}.`
  return { ...weightsIn(folder), ...(checkpoint === undefined && { note }) }
}
