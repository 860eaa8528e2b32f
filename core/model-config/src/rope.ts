import { isObject } from '@rlvr/core/helpers'
import { type ModelConfig, numberIn } from './settings.js'

export const objectOf = (value: unknown): ModelConfig => (isObject(value) ? value : {})

/** Of a completed config. Gemma has settings for each type of layer. */
export function ropeIn(config: ModelConfig, layerType = 'full_attention'): ModelConfig {
  const all = objectOf(config.rope_parameters)
  return objectOf(all[layerType] ?? all)
}

/** Llama 3's scaling slows only the pairs that turn seldom within its first context. */
export function slowdownOf(rope: ModelConfig, frequency: number): number {
  if (rope.rope_type === 'linear') return numberIn(rope, 'factor')
  if (rope.rope_type !== 'llama3') return 1
  const [low, high] = [numberIn(rope, 'low_freq_factor'), numberIn(rope, 'high_freq_factor')]
  const turns = (numberIn(rope, 'original_max_position_embeddings') * frequency) / (2 * Math.PI)
  const kept = Math.min(1, Math.max(0, (turns - low) / (high - low)))
  return 1 / (kept + (1 - kept) / numberIn(rope, 'factor'))
}
