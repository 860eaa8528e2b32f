import { expectSetting, type ModelConfig, numberIn } from './family.js'

/** Radians per position for each pair of a head's dimensions, rounded to fp32 where transformers rounds them. */
export function ropeFrequencies(config: ModelConfig, headDim: number): number[] {
  // transformers 5 writes `rope_parameters`; earlier versions wrote `rope_theta` and `rope_scaling`.
  const given = (config.rope_scaling ?? config.rope_parameters ?? {}) as ModelConfig
  const { rope_theta, partial_rotary_factor } = config
  const rope: ModelConfig = { rope_theta, partial_rotary_factor, rope_type: given.type, ...given }
  expectSetting(rope, 'rope_type', 'default', 'linear', 'llama3')
  expectSetting(rope, 'partial_rotary_factor', 1)
  const theta = numberIn(rope, 'rope_theta', 10_000)

  function stretch(frequency: number): number {
    if (rope.rope_type === 'linear') return frequency / numberIn(rope, 'factor')
    if (rope.rope_type !== 'llama3') return frequency
    const [low, high] = [numberIn(rope, 'low_freq_factor'), numberIn(rope, 'high_freq_factor')]
    const turns = (numberIn(rope, 'original_max_position_embeddings') * frequency) / (2 * Math.PI)
    const kept = Math.min(1, Math.max(0, (turns - low) / (high - low)))
    return kept * frequency + ((1 - kept) * frequency) / numberIn(rope, 'factor')
  }

  const { fround } = Math
  return Array.from({ length: headDim / 2 }, (_, i) =>
    fround(stretch(fround(1 / fround(theta ** fround((2 * i) / headDim))))),
  )
}
