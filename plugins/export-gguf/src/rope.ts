// Rotary positions, in llama.cpp's terms.
import type { Tensor } from '@rlvr/core'
import { type ModelConfig, numberIn, slowdownOf } from '@rlvr/model-config'
import { allowOnly } from './config.js'
import { type Keys, real, text, whole } from './header.js'

/** `types` are the scalings that the architecture has in llama.cpp. */
export function ropeOf(
  rope: ModelConfig,
  width: number,
  types: string[],
): { keys: Keys; tensors: Record<string, Tensor> } {
  allowOnly(rope, { rope_type: ['default', ...types], partial_rotary_factor: [1] })
  const base = numberIn(rope, 'rope_theta')
  const keys = {
    'rope.freq_base': real(base),
    'rope.dimension_count': whole(width),
    ...(rope.rope_type === 'linear' && {
      'rope.scaling.type': text('linear'),
      'rope.scaling.factor': real(numberIn(rope, 'factor')),
    }),
  }
  if (rope.rope_type !== 'llama3') return { keys, tensors: {} }
  const data = new Float32Array(width / 2).map((_, pair) => slowdownOf(rope, base ** ((-2 * pair) / width)))
  return { keys, tensors: { 'rope_freqs.weight': { shape: [data.length], data } } }
}
