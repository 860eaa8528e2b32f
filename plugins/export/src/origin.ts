// Finds the adapter that a run folder or a PEFT folder stands for, and what it was trained with.

import { existsSync } from 'node:fs'
import { resolve, sep } from 'node:path'
import { InputError } from '@rlvr/core'
import { adapterAt, findWeights, isRun, runAround, weightsIn } from '@rlvr/run'
import { openStored, refuseLinks, type StoredRun } from '@rlvr/stored-config'

export interface Origin {
  /** A PEFT folder, or a whole model if the run trained all weights. */
  adapter: string
  isWhole?: boolean
  /** The options of the base model. */
  base?: { name: string; revision?: string }
  /** The plugin of the engine that trained it, if that is known. */
  engine?: string
  /** The run that trained it, if that is known. */
  run?: StoredRun
  /** What the user should know about the choice. */
  note?: string
}

/** An adapter names a local model by the place that it had then, and its run knows where it is now. */
function baseOf(adapter: string, run?: StoredRun): Origin['base'] {
  const name = run?.config.inputs?.at(-1)?.['model.name']?.path
  return name === undefined ? adapterAt(adapter)?.base : { name }
}

function originIn(folder: string, checkpoint?: string): Origin {
  const run = openStored(folder)
  const { kind, path, note } = findWeights(folder, checkpoint)
  const isWhole = kind === 'model'
  const base = isWhole ? { name: path } : baseOf(path, run)
  // A model's files are copied, and a link among them could bring a private file along.
  if (base?.name.startsWith(run.folder + sep)) refuseLinks(run, Infinity)
  const engine = run.config.stages.at(-1)!.plugins.find(({ id }) => id === 'engine')?.plugin
  return { adapter: path, isWhole, note, base, engine, run }
}

export function findOrigin(target: string, checkpoint?: string): Origin {
  const folder = resolve(target)
  if (!existsSync(folder)) throw new InputError(`There is no folder ${folder}. Name a run folder or a PEFT adapter.`)
  if (isRun(folder) && !adapterAt(folder)) return originIn(folder, checkpoint)
  const adapter = [folder, weightsIn(folder).path].find(adapterAt)
  if (!adapter)
    throw new InputError(`${folder} is neither a run folder nor a PEFT adapter with an adapter_config.json.`)
  if (checkpoint !== undefined) throw new InputError(`--checkpoint chooses within a run, and ${folder} is an adapter.`)
  const around = runAround(adapter)
  const run = around === undefined ? undefined : openStored(around)
  return { adapter, base: baseOf(adapter, run), run }
}
