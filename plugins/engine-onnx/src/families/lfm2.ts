// In most of LFM2's layers, a short gated convolution takes the place of attention.
import { numberIn } from '@rlvr/model-config'
import { add, columns, gather, ints, mul, reshape, transpose, type Value } from '../graph/ops.js'
import { blocksOf } from './blocks.js'
import { expectSetting, type Family, type Layer, type Parts } from './family.js'

export const lfm2: Family = (config) => {
  expectSetting(config, 'block_use_swiglu', true)
  expectSetting(config, 'use_pos_enc', true)
  expectSetting(config, 'conv_L_cache', 2, 3, 4, 5, 6, 7, 8)
  const { hidden, norm, attention, mlp, attending, layersOf, architecture } = blocksOf(config)
  const [width, hasBias] = [numberIn(config, 'conv_L_cache'), config.conv_bias === true]

  function convolution(x: Value, { linear, weight, earlier }: Parts): Value {
    const wide = linear('conv.in_proj', x, hidden, 3 * hidden, hasBias)
    const third = (at: number): Value => columns(wide, at * hidden, (at + 1) * hidden, 3 * hidden)
    const gated = mul(third(0), third(2))
    // The last tap is the token's own.
    const taps = transpose(reshape(weight('conv.conv.weight', [hidden, 1, width]), [hidden, width]))
    const terms = [gated, ...earlier(gated, width - 1)].map((y, back) => mul(y, gather(taps, ints(width - 1 - back))))
    if (hasBias) terms.push(weight('conv.conv.bias', [hidden]))
    return linear('conv.out_proj', mul(third(1), terms.reduce(add)), hidden, hidden, hasBias)
  }

  const around =
    (mix: Layer['forward']): Layer['forward'] =>
    (x, parts) => {
      const h = add(x, mix(norm(x, 'operator_norm', parts), parts))
      const names = ['feed_forward.w1', 'feed_forward.w3', 'feed_forward.w2'] as const
      return add(h, mlp(norm(h, 'ffn_norm', parts), parts, { names }))
    }
  const attend = around((x, parts) => attention(x, parts, { output: 'out_proj', headNorm: 'layernorm' }))
  const layer = (type: string): Layer => (type === 'conv' ? { forward: around(convolution) } : attending(type, attend))
  return architecture(layersOf(['conv', 'full_attention'], layer), 'embedding_norm')
}
