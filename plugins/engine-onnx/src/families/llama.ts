// Llama, and the Qwen models, which differ from it in a bias or a norm.
import { add, mul, reshape, rmsNorm, silu, type Value } from '../graph/ops.js'
import {
  type Architecture,
  expectSetting,
  type Family,
  type Layer,
  type ModelConfig,
  numberIn,
  type Parts,
} from './family.js'
import { ropeFrequencies } from './rope.js'

interface Variant {
  qkvBias: boolean
  outputBias: boolean
  mlpBias?: boolean
  /** An RMS norm on each head's query and key. */
  headNorm?: boolean
  defaultHeadDim?: number
}

function describe(config: ModelConfig, variant: Variant): Architecture {
  expectSetting(config, 'hidden_act', 'silu', 'swish')
  expectSetting(config, 'use_sliding_window', false)
  const hidden = numberIn(config, 'hidden_size')
  const inner = numberIn(config, 'intermediate_size')
  const heads = numberIn(config, 'num_attention_heads')
  const kvHeads = numberIn(config, 'num_key_value_heads', heads)
  const headDim = numberIn(config, 'head_dim', variant.defaultHeadDim ?? hidden / heads)
  const epsilon = numberIn(config, 'rms_norm_eps', 1e-6)
  const norm = (x: Value, name: string, { weight }: Pick<Parts, 'weight'>, size = hidden): Value =>
    rmsNorm(x, weight(`${name}.weight`, [size]), epsilon)

  function attention(x: Value, parts: Parts): Value {
    const project = (name: string, count: number): Value =>
      parts.linear(`self_attn.${name}_proj`, x, hidden, count * headDim, variant.qkvBias)
    const position = (name: string, count: number): Value => {
      const [wide, byHead, y] = [[-1, count * headDim], [-1, headDim], project(name, count)]
      if (!variant.headNorm) return parts.rope(y, count)
      const normed = norm(reshape(y, byHead, wide), `self_attn.${name}_norm`, parts, headDim)
      return parts.rope(reshape(normed, wide, byHead), count)
    }
    const attended = parts.attend(position('q', heads), position('k', kvHeads), project('v', kvHeads))
    return parts.linear('self_attn.o_proj', attended, heads * headDim, hidden, variant.outputBias)
  }

  function mlp(x: Value, { linear }: Parts): Value {
    const gate = linear('mlp.gate_proj', x, hidden, inner, variant.mlpBias)
    const up = linear('mlp.up_proj', x, hidden, inner, variant.mlpBias)
    return linear('mlp.down_proj', mul(silu(gate), up), inner, hidden, variant.mlpBias)
  }

  const layer: Layer = {
    ropeFrequencies: ropeFrequencies(config, headDim),
    forward(x, parts) {
      const h = add(x, attention(norm(x, 'input_layernorm', parts), parts))
      return add(h, mlp(norm(h, 'post_attention_layernorm', parts), parts))
    },
  }

  return {
    layers: Array(numberIn(config, 'num_hidden_layers')).fill(layer),
    hidden,
    heads,
    kvHeads,
    headDim,
    contextLength: numberIn(config, 'max_position_embeddings', 2048),
    root: 'model',
    layerList: 'layers',
    embedding: 'embed_tokens',
    tiedHead: config.tie_word_embeddings === true,
    finalNorm: (x, parts) => norm(x, 'norm', parts),
  }
}

const attentionBias = (config: ModelConfig): Variant => ({
  qkvBias: config.attention_bias === true,
  outputBias: config.attention_bias === true,
})

export const llama: Family = (config) =>
  describe(config, { ...attentionBias(config), mlpBias: config.mlp_bias === true })
export const qwen2: Family = (config) => describe(config, { qkvBias: true, outputBias: false })
export const qwen3: Family = (config) =>
  describe(config, { ...attentionBias(config), headNorm: true, defaultHeadDim: 128 })
