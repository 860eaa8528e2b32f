import { numberIn, slowdownOf } from '@rlvr/model-config'
import { expectSetting, type ModelConfig } from './family.js'

/** Radians per position for each pair of a head's dimensions, rounded to fp32 where transformers rounds them. */
export function ropeFrequencies(rope: ModelConfig, headDim: number): number[] {
  expectSetting(rope, 'rope_type', 'default', 'linear', 'llama3')
  expectSetting(rope, 'partial_rotary_factor', 1)
  const [theta, { fround }] = [numberIn(rope, 'rope_theta'), Math]
  return Array.from({ length: headDim / 2 }, (_, i) => {
    const frequency = fround(1 / fround(theta ** fround((2 * i) / headDim)))
    return fround(frequency / slowdownOf(rope, frequency))
  })
}
