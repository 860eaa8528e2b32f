import { InputError, type Json } from '@rlvr/core'

export type ModelConfig = Record<string, Json | undefined>

const MAX_LAYERS = 1024

const needs = (what: string, key: string): InputError =>
  new InputError(`The model's config.json needs ${what} for "${key}". Restore the original file.`)

export function numberIn(config: ModelConfig, key: string, fallback?: number): number {
  const value = config[key] ?? fallback
  if (typeof value === 'number' && value > 0) return value
  throw needs('a positive number', key)
}

/** A list with an entry for each layer. `fallback` makes the entries of one that is absent. */
export function byLayer(config: ModelConfig, key: string, fallback?: (layer: number) => Json): Json[] {
  const length = numberIn(config, 'num_hidden_layers')
  if (!Number.isInteger(length) || length > MAX_LAYERS)
    throw needs(`a whole number up to ${MAX_LAYERS}`, 'num_hidden_layers')
  const list = config[key] ?? (fallback && Array.from({ length }, (_, layer) => fallback(layer)))
  if (Array.isArray(list) && list.length >= length) return list.slice(0, length)
  throw needs(`a list of ${length} entries`, key)
}
