// Llama, and the Qwen models, which differ from it in a bias or a norm.
import { add, type Value } from '../graph/ops.js'
import { type Attention, attentionBias, blocksOf, FULL_OR_SLIDING } from './blocks.js'
import { type Architecture, expectSetting, type Family, type Layer, type ModelConfig, type Parts } from './family.js'

interface Variant extends Attention {
  mlpBias?: boolean
  types?: string[]
  /** For each layer, whether it has rope. */
  ropes?: unknown[]
}

export function likeLlama(config: ModelConfig, variant: Variant): Architecture {
  expectSetting(config, 'hidden_act', 'silu', 'swish')
  const { norm, attention, mlp, attending, layersOf, architecture } = blocksOf(config)
  function layer(type: string, rotates: boolean): Layer {
    function forward(x: Value, parts: Parts): Value {
      const h = add(x, attention(norm(x, 'input_layernorm', parts), parts, { ...variant, rotates }))
      return add(h, mlp(norm(h, 'post_attention_layernorm', parts), parts, { bias: variant.mlpBias }))
    }
    return attending(type, forward, rotates)
  }
  return architecture(layersOf(variant.types ?? FULL_OR_SLIDING, layer, variant.ropes))
}

export const llama: Family = (config) => {
  expectSetting(config, 'use_sliding_window', false)
  return likeLlama(config, { ...attentionBias(config), mlpBias: config.mlp_bias === true, types: ['full_attention'] })
}
export const qwen2: Family = (config) => likeLlama(config, { qkvBias: true })
export const qwen3: Family = (config) => likeLlama(config, { ...attentionBias(config), headNorm: 'norm' })
