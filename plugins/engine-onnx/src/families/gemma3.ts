// Gemma 3 has a norm on both sides of each sublayer, and most of its layers attend within a window.
import { numberIn } from '@rlvr/model-config'
import { add, geluTanh, type Value } from '../graph/ops.js'
import { attentionBias, blocksOf, FULL_OR_SLIDING } from './blocks.js'
import { expectSetting, type Family, type Parts } from './family.js'

export const gemma3: Family = (config) => {
  expectSetting(config, 'hidden_activation', 'gelu_pytorch_tanh', 'gelu_new')
  expectSetting(config, 'attn_logit_softcapping', null)
  expectSetting(config, 'final_logit_softcapping', null)
  expectSetting(config, 'use_bidirectional_attention', false)
  const { hidden, norm, attention, mlp, attending, layersOf, architecture } = blocksOf(config, 1)
  const how = { ...attentionBias(config), headNorm: 'norm', scoreWidth: numberIn(config, 'query_pre_attn_scalar') }

  function forward(x: Value, parts: Parts): Value {
    const attended = attention(norm(x, 'input_layernorm', parts), parts, how)
    const h = add(x, norm(attended, 'post_attention_layernorm', parts))
    const fed = mlp(norm(h, 'pre_feedforward_layernorm', parts), parts, { activation: geluTanh })
    return add(h, norm(fed, 'post_feedforward_layernorm', parts))
  }

  const layers = layersOf(FULL_OR_SLIDING, (type) => attending(type, forward))
  return { ...architecture(layers), embeddingScale: Math.sqrt(hidden) }
}
