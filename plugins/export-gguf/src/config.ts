// Refuses what a GGUF cannot hold of a model's config.json.
import { InputError, type Json } from '@rlvr/core'
import { byLayer, type ModelConfig } from '@rlvr/model-config'

export const cannotHold = (what: string): InputError =>
  new InputError(`GGUF export does not support ${what}. Use --format merged.`, { code: 'unsupported-model' })

/** Refuses a setting that llama.cpp would ignore. One that is absent has its first supported value. */
export function allowOnly(config: ModelConfig, supported: Record<string, Json[]>): void {
  for (const [key, values] of Object.entries(supported)) {
    const value = config[key] ?? values[0]!
    if (!values.includes(value)) throw cannotHold(`this model's ${key} = ${JSON.stringify(value)}`)
  }
}

/** For a list whose pattern is built into llama.cpp or Ollama. */
export function allowByLayer(config: ModelConfig, key: string, supported: (layer: number) => Json[]): void {
  for (const [layer, value] of byLayer(config, key).entries())
    if (!supported(layer).includes(value))
      throw cannotHold(`this model's ${key}, which has ${JSON.stringify(value)} for layer ${layer}`)
}
