import { numberIn } from '@rlvr/model-config'
import { add, columns, geluTanh, layerNorm, type Value } from '../graph/ops.js'
import { expectSetting, type Family, type Layer, type Parts } from './family.js'

export const gpt2: Family = (config) => {
  expectSetting(config, 'activation_function', 'gelu_new', 'gelu_pytorch_tanh')
  expectSetting(config, 'scale_attn_weights', true)
  expectSetting(config, 'scale_attn_by_inverse_layer_idx', false)
  const hidden = numberIn(config, 'n_embd')
  const inner = numberIn(config, 'n_inner', 4 * hidden)
  const heads = numberIn(config, 'n_head')
  const epsilon = numberIn(config, 'layer_norm_epsilon', 1e-5)
  const norm = (x: Value, name: string, { weight }: Pick<Parts, 'weight'>): Value =>
    layerNorm(x, weight(`${name}.weight`, [hidden]), weight(`${name}.bias`, [hidden]), epsilon)

  const layer: Layer = {
    forward(x, parts) {
      const { linear, attend } = parts
      const qkv = linear('attn.c_attn', norm(x, 'ln_1', parts), hidden, 3 * hidden, true)
      const third = (at: number): Value => columns(qkv, at * hidden, (at + 1) * hidden, 3 * hidden)
      const h = add(x, linear('attn.c_proj', attend(third(0), third(1), third(2)), hidden, hidden, true))
      const wide = geluTanh(linear('mlp.c_fc', norm(h, 'ln_2', parts), hidden, inner, true))
      return add(h, linear('mlp.c_proj', wide, inner, hidden, true))
    },
  }

  return {
    layers: Array(numberIn(config, 'n_layer')).fill(layer),
    hidden,
    heads,
    kvHeads: heads,
    headDim: hidden / heads,
    contextLength: numberIn(config, 'n_positions', 1024),
    root: 'transformer',
    layerList: 'h',
    embedding: 'wte',
    positionEmbedding: 'wpe',
    tiedHead: config.tie_word_embeddings !== false,
    storedTransposed: true,
    finalNorm: (x, parts) => norm(x, 'ln_f', parts),
  }
}
