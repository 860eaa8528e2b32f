// Finds the weights that a run, an adapter, an export or a model's name stands for, and what they were trained with.
import { existsSync, statSync } from 'node:fs'
import { basename, dirname, resolve, sep } from 'node:path'
import { InputError } from '@rlvr/core'
import { expandHome } from '@rlvr/hub'
import { adapterAt, findWeights, isCheckpoint, isRun, type RunWeights, runAround, weightsIn } from '@rlvr/run'
import { openStored, refuseLinks, type StoredRun } from '@rlvr/stored-config'
import { type ExportManifest, readManifest } from './manifest.js'

/** The options of `model-hf`. */
export interface ModelName {
  name: string
  revision?: string | undefined
}

export interface Origin {
  /** What to call it. It is no path. */
  name: string
  /** `model` is in transformers' format. */
  kind: 'adapter' | 'model' | 'gguf' | 'onnx'
  /** A folder, or the Hub name of a model. */
  path: string
  /** The model that training began from, if that is known. */
  base?: ModelName | undefined
  /** The day that its chat template took for today. */
  date?: string | undefined
  /** The run that trained it, if that is at hand. */
  run?: StoredRun | undefined
  stage?: RunWeights['stage']
  /** Of an export. */
  manifest?: ExportManifest | undefined
  /** What the user should know about the choice. */
  note?: string | undefined
}

const HUB_NAME = /^\w[\w.-]*\/\w[\w.-]*$/

function originIn(run: StoredRun, { kind, path, stage, note }: RunWeights): Origin {
  const { config, folder } = run
  const { name, revision, date }: Partial<ModelName & Origin> =
    config.stages.at(-1)!.plugins.find(({ id }) => id === 'model')?.options ?? {}
  // An adapter names a local model by the place that it had then, and its run knows where it is now.
  const local = config.inputs?.at(-1)?.['model.name']?.path
  const named = kind === 'adapter' ? adapterAt(path)?.base : name === undefined ? undefined : { name, revision }
  const base = local === undefined ? named : { name: local }
  // An export copies a model's files, and a link among them could bring a private file along.
  if (kind === 'model' || base?.name.startsWith(folder + sep)) refuseLinks(run, Infinity)
  return { name: basename(folder), kind, path, base, date, run, stage, note }
}

function originOf(folder: string): Origin {
  const own = isCheckpoint(folder) || !existsSync(resolve(folder, 'config.json')) ? weightsIn(folder) : undefined
  const path = own && !adapterAt(folder) && existsSync(own.path) ? own.path : folder
  const [adapter, manifest] = [adapterAt(path), readManifest(path)]
  const kind = adapter ? 'adapter' : manifest?.kind === 'gguf' || manifest?.kind === 'onnx' ? manifest.kind : 'model'
  if (kind === 'model' && !existsSync(resolve(path, 'config.json')))
    throw new InputError(`${folder} is not a run, adapter, export or model. Name a folder such as runs/first.`)
  const around = manifest || !['adapter', 'model'].includes(basename(path)) ? undefined : runAround(path)
  if (around) return originIn(openStored(around), { kind: adapter ? 'adapter' : 'model', path })
  return { name: basename(folder), kind, path, base: adapter?.base ?? manifest?.base, date: manifest?.date, manifest }
}

/** `checkpoint` is `best`, a step or a stage. */
export function findOrigin(target: string, checkpoint?: string): Origin {
  const given = resolve(expandHome(target))
  const isFile = existsSync(given) && !statSync(given).isDirectory()
  if (isFile) throw new InputError(`${given} is a file. Name the folder of a run, an adapter, an export or a model.`)
  if (isRun(given) && !adapterAt(given)) return originIn(openStored(given), findWeights(given, checkpoint))
  // A slip in "runs/first" must not go to the Hub as a name.
  const isOnHub = !existsSync(given) && HUB_NAME.test(target) && !existsSync(dirname(given))
  if (!isOnHub && !existsSync(given))
    throw new InputError(`There is no folder ${given}. Name a run, an adapter, an export or a model.`)
  if (checkpoint !== undefined)
    throw new InputError(`--checkpoint selects a checkpoint of a run, and ${target} is not a run.`)
  return isOnHub ? { name: target, kind: 'model', path: target } : originOf(given)
}
