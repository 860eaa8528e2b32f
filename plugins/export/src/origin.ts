// Finds the adapter that a run folder or a PEFT folder stands for, and what it was trained with.

import { existsSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { InputError } from '@rlvr/core'
import { findWeights, readRunFile } from '@rlvr/core/helpers'
import type { PlanDescription } from '@rlvr/run'

const DEFAULT_ENGINE = '@rlvr/plugin-engine-onnx'
const PEFT_CONFIG = 'adapter_config.json'

export interface Origin {
  /** A PEFT folder, or a whole model if the run trained all weights. */
  adapter: string
  isWhole?: boolean
  /** The options of the base model. */
  base?: { name: string; revision?: string }
  /** The package of the engine that checks the export. */
  engine: string
  /** What the user should know about the choice. */
  note?: string
}

function baseOf(adapter: string): Origin['base'] {
  const config = readRunFile<{ base_model_name_or_path?: unknown; revision?: unknown }>(join(adapter, PEFT_CONFIG))
  const { base_model_name_or_path: name, revision } = config ?? {}
  return typeof name === 'string' && name ? { name, ...(typeof revision === 'string' && { revision }) } : undefined
}

/** A run folder is data, so only a built-in engine is loaded on its word. */
function engineOf(stages: PlanDescription['stages']): string {
  const engine = stages.at(-1)?.plugins?.find(({ id }) => id === 'engine')?.plugin
  return engine !== undefined && /^@rlvr\/plugin-engine-\w+$/.test(engine) ? engine : DEFAULT_ENGINE
}

export function findOrigin(target: string, checkpoint?: string): Origin {
  const folder = resolve(target)
  if (!existsSync(folder)) throw new InputError(`There is no folder ${folder}. Name a run folder or a PEFT adapter.`)
  const stages = readRunFile<PlanDescription>(join(folder, 'config.json'))?.stages
  if (Array.isArray(stages)) {
    const { kind, path, note } = findWeights(folder, checkpoint)
    const isWhole = kind === 'model'
    return { adapter: path, isWhole, note, base: isWhole ? { name: path } : baseOf(path), engine: engineOf(stages) }
  }
  const adapter = [folder, join(folder, 'adapter')].find((path) => existsSync(join(path, PEFT_CONFIG)))
  if (!adapter) throw new InputError(`${folder} is neither a run folder nor a PEFT adapter with an ${PEFT_CONFIG}.`)
  if (checkpoint !== undefined) throw new InputError(`--checkpoint chooses within a run, and ${folder} is an adapter.`)
  return { adapter, base: baseOf(adapter), engine: DEFAULT_ENGINE }
}
