// Rotary positions, in llama.cpp's terms.
import type { Tensor } from '@rlvr/core'
import { allowOnly, type Config, numberIn } from './config.js'
import { type Keys, real, text, whole } from './header.js'

/** `types` are the scalings that the architecture has in llama.cpp. */
export function ropeOf(
  config: Config,
  width: number,
  types: string[],
): { keys: Keys; tensors: Record<string, Tensor> } {
  const given = (config.rope_scaling ?? config.rope_parameters) as Config | undefined
  const rope: Config = { ...config, rope_type: given?.type, ...given }
  allowOnly(rope, { rope_type: ['default', ...types], partial_rotary_factor: [1] })
  const setting = (key: string): number => numberIn(rope, key)
  const base = numberIn(rope, 'rope_theta', 10_000)
  const keys = {
    'rope.freq_base': real(base),
    'rope.dimension_count': whole(width),
    ...(rope.rope_type === 'linear' && {
      'rope.scaling.type': text('linear'),
      'rope.scaling.factor': real(setting('factor')),
    }),
  }
  if (rope.rope_type !== 'llama3') return { keys, tensors: {} }

  // Llama 3 slows the pairs that turn seldom within its first context. llama.cpp takes a divisor for each.
  const [low, high] = [setting('low_freq_factor'), setting('high_freq_factor')]
  const data = new Float32Array(width / 2).map((_, pair) => {
    const turns = setting('original_max_position_embeddings') / (2 * Math.PI * base ** ((2 * pair) / width))
    const kept = Math.min(1, Math.max(0, (turns - low) / (high - low)))
    return 1 / (kept + (1 - kept) / setting('factor'))
  })
  return { keys, tensors: { 'rope_freqs.weight': { shape: [data.length], data } } }
}
