// Finds the adapter that a run folder or a PEFT folder stands for, and what it was trained with.

import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { InputError } from '@rlvr/core'
import { adapterAt, findWeights, isRun, openRun, weightsIn } from '@rlvr/run'

export interface Origin {
  /** A PEFT folder, or a whole model if the run trained all weights. */
  adapter: string
  isWhole?: boolean
  /** The options of the base model. */
  base?: { name: string; revision?: string }
  /** The plugin of the engine that trained it, if that is known. */
  engine?: string
  /** What the user should know about the choice. */
  note?: string
}

function originIn(run: string, checkpoint?: string): Origin {
  const { stages } = openRun(run).config
  const { kind, path, note } = findWeights(run, checkpoint)
  const isWhole = kind === 'model'
  const engine = stages.at(-1)!.plugins.find(({ id }) => id === 'engine')?.plugin
  return { adapter: path, isWhole, note, base: isWhole ? { name: path } : adapterAt(path)?.base, engine }
}

export function findOrigin(target: string, checkpoint?: string): Origin {
  const folder = resolve(target)
  if (!existsSync(folder)) throw new InputError(`There is no folder ${folder}. Name a run folder or a PEFT adapter.`)
  if (isRun(folder) && !adapterAt(folder)) return originIn(folder, checkpoint)
  const adapter = [folder, weightsIn(folder).path].find(adapterAt)
  if (!adapter)
    throw new InputError(`${folder} is neither a run folder nor a PEFT adapter with an adapter_config.json.`)
  if (checkpoint !== undefined) throw new InputError(`--checkpoint chooses within a run, and ${folder} is an adapter.`)
  return { adapter, base: adapterAt(adapter)?.base }
}
