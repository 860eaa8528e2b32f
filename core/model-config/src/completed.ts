// What transformers' config classes make of a file: their defaults, and the settings that they derive from older ones.
import type { Json } from '@rlvr/core'
import { objectOf } from './rope.js'
import { byLayer, type ModelConfig, numberIn } from './settings.js'

const [FULL, SLIDING] = ['full_attention', 'sliding_attention']

function ropeOf(config: ModelConfig, theta: Json | undefined, given: unknown): Json {
  const rope = objectOf(given)
  const partial_rotary_factor = config.partial_rotary_factor ?? 1
  return { rope_type: rope.type ?? 'default', rope_theta: theta, partial_rotary_factor, ...rope } as Json
}

function decoder(config: ModelConfig, typeOf: (layer: number) => string = () => FULL): ModelConfig {
  const heads = numberIn(config, 'num_attention_heads')
  return {
    ...config,
    num_key_value_heads: config.num_key_value_heads ?? heads,
    head_dim: config.head_dim ?? numberIn(config, 'hidden_size') / heads,
    layer_types: byLayer(config, 'layer_types', typeOf),
    rope_parameters: ropeOf(config, config.rope_theta, config.rope_scaling ?? config.rope_parameters),
  }
}

const LLAMA = { max_position_embeddings: 2048, rms_norm_eps: 1e-6, rope_theta: 1e4, tie_word_embeddings: false }
const QWEN = { ...LLAMA, max_position_embeddings: 32_768, sliding_window: 4096, max_window_layers: 28 }
const SMOLLM3 = {
  ...LLAMA,
  num_key_value_heads: 4,
  max_position_embeddings: 32_768,
  rope_theta: 2e6,
  no_rope_layer_interval: 4,
  tie_word_embeddings: true,
}
const GEMMA3 = {
  ...LLAMA,
  hidden_size: 2304,
  intermediate_size: 9216,
  num_hidden_layers: 26,
  num_attention_heads: 8,
  num_key_value_heads: 4,
  head_dim: 256,
  query_pre_attn_scalar: 256,
  max_position_embeddings: 131_072,
  sliding_window: 4096,
  sliding_window_pattern: 6,
  rope_theta: 1e6,
  rope_local_base_freq: 1e4,
  tie_word_embeddings: true,
}
const LFM2 = {
  hidden_size: 2560,
  intermediate_size: 12_288,
  num_hidden_layers: 32,
  num_attention_heads: 32,
  num_key_value_heads: 8,
  max_position_embeddings: 128_000,
  norm_eps: 1e-5,
  rope_theta: 1e6,
  conv_L_cache: 3,
  block_auto_adjust_ff_dim: true,
  block_ffn_dim_multiplier: 1,
  block_multiple_of: 256,
  tie_word_embeddings: true,
}

const slides = (config: ModelConfig): boolean => !!config.use_sliding_window && !!config.sliding_window

const qwen = (config: ModelConfig): ModelConfig =>
  decoder(config, (layer) => (slides(config) && layer >= Number(config.max_window_layers) ? SLIDING : FULL))

function smollm3(config: ModelConfig): ModelConfig {
  // In this list, 1 means that the layer has rope.
  const rotates = byLayer(config, 'no_rope_layers', (layer) =>
    Math.sign((layer + 1) % numberIn(config, 'no_rope_layer_interval')),
  )
  return {
    ...decoder(config, (layer) => (slides(config) && !rotates[layer] ? SLIDING : FULL)),
    no_rope_layers: rotates,
  }
}

function gemma3(config: ModelConfig): ModelConfig {
  const given = objectOf(config.rope_parameters)
  return {
    ...decoder(config, (layer) => ((layer + 1) % numberIn(config, 'sliding_window_pattern') ? SLIDING : FULL)),
    rope_parameters: {
      [FULL]: ropeOf(config, config.rope_theta, { ...objectOf(given[FULL]), ...objectOf(config.rope_scaling) }),
      [SLIDING]: ropeOf(config, config.rope_local_base_freq, given[SLIDING]),
    },
  }
}

function lfm2Width(config: ModelConfig): number {
  const named = numberIn(config, 'block_ff_dim', numberIn(config, 'intermediate_size'))
  if (!config.block_auto_adjust_ff_dim) return named
  const gated = Math.floor((2 * named) / 3)
  if (config.block_ffn_dim_multiplier === null) return gated
  const multiple = numberIn(config, 'block_multiple_of')
  return multiple * Math.ceil(Math.floor(numberIn(config, 'block_ffn_dim_multiplier') * gated) / multiple)
}

function lfm2(config: ModelConfig): ModelConfig {
  const { full_attn_idxs: attending } = config
  return {
    ...decoder(config, (layer) => (Array.isArray(attending) && !attending.includes(layer) ? 'conv' : FULL)),
    intermediate_size: lfm2Width(config),
    rms_norm_eps: config.norm_eps,
    tie_word_embeddings: config.tie_embedding ?? config.tie_word_embeddings,
  }
}

const FAMILIES: Record<string, [defaults: ModelConfig, derive: (config: ModelConfig) => ModelConfig]> = {
  llama: [LLAMA, decoder],
  qwen2: [QWEN, qwen],
  qwen3: [{ ...QWEN, head_dim: 128 }, qwen],
  smollm3: [SMOLLM3, smollm3],
  gemma3_text: [GEMMA3, gemma3],
  lfm2: [LFM2, lfm2],
}

/**
 * For reading, not for saving. Each of these families gets `head_dim`, `num_key_value_heads`, `layer_types`,
 * `rope_parameters`, `rms_norm_eps` and its true `intermediate_size`. Any other config stays as it is.
 */
export function completed(config: ModelConfig): ModelConfig {
  const type = String(config.model_type)
  if (!Object.hasOwn(FAMILIES, type)) return config
  const [defaults, derive] = FAMILIES[type]!
  return derive({ ...defaults, ...config })
}
