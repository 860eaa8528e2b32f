// Reads a model's config.json.
import { InputError, type Json } from '@rlvr/core'

export type Config = Record<string, Json | undefined>

export const cannotHold = (what: string): InputError =>
  new InputError(`GGUF export does not support ${what}. Use --format merged.`, { code: 'unsupported-model' })

export function numberIn(config: Config, key: string, fallback?: number): number {
  const value = config[key] ?? fallback
  if (typeof value === 'number' && value > 0) return value
  throw new InputError(`The model's config.json needs a positive number for "${key}". Restore the original file.`)
}

/** Refuses a setting that llama.cpp would ignore. One that is absent has its first supported value. */
export function allowOnly(config: Config, supported: Record<string, Json[]>): void {
  for (const [key, values] of Object.entries(supported)) {
    const value = config[key] ?? values[0]!
    if (!values.includes(value)) throw cannotHold(`this model's ${key} = ${JSON.stringify(value)}`)
  }
}
