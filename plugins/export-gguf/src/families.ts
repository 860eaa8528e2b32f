// What llama.cpp calls each family's settings and modules, and where it lays their weights out in another way.
import { byLayer, completed, type ModelConfig, numberIn, ropeIn } from '@rlvr/model-config'
import { allowByLayer, allowOnly, cannotHold } from './config.js'
import { type Architecture, decoder, type Variant } from './decoder.js'
import { integers, real, whole } from './header.js'
import { plusOne, squeezed, transposed } from './layouts.js'

const [FULL, SLIDING] = ['full_attention', 'sliding_attention']

function likeLlama(config: ModelConfig, variant: Variant): Architecture {
  allowOnly(config, { hidden_act: ['silu', 'swish'] })
  allowByLayer(config, 'layer_types', () => [FULL])
  return decoder(config, variant)
}

const evenHeadWidth = (config: ModelConfig): number =>
  numberIn(config, 'hidden_size') / numberIn(config, 'num_attention_heads')

function gemma3(config: ModelConfig): Architecture {
  allowOnly(config, {
    hidden_activation: ['gelu_pytorch_tanh', 'gelu_new'],
    attention_bias: [false],
    attn_logit_softcapping: [null],
    final_logit_softcapping: [null],
    use_bidirectional_attention: [false],
  })
  allowByLayer(config, 'layer_types', (layer) => [layer % 6 === 5 ? FULL : SLIDING])
  const local = ropeIn(config, SLIDING)
  allowOnly(local, { rope_type: ['default'], partial_rotary_factor: [1] })
  const localBase = real(numberIn(local, 'rope_theta'))
  // No key holds the scores' scale. Both runtimes know the 27B model's by its layers, and the query's norm takes the rest.
  const assumed = config.num_hidden_layers === 62 ? evenHeadWidth(config) : numberIn(config, 'head_dim')
  const queryScale = Math.sqrt(assumed / numberIn(config, 'query_pre_attn_scalar'))
  const { keys, modules, ...common } = decoder(config, { name: 'gemma3' })
  return {
    ...common,
    keys: {
      ...keys,
      'attention.sliding_window': whole(numberIn(config, 'sliding_window')),
      'rope.freq_base_swa': localBase,
      // Ollama's own engine reads this one.
      'rope.local.freq_base': localBase,
    },
    modules: {
      ...modules,
      'layers.#.input_layernorm': ['blk.#.attn_norm', plusOne()],
      'layers.#.self_attn.q_norm': ['blk.#.attn_q_norm', plusOne(queryScale)],
      'layers.#.self_attn.k_norm': ['blk.#.attn_k_norm', plusOne()],
      'layers.#.post_attention_layernorm': ['blk.#.post_attention_norm', plusOne()],
      'layers.#.pre_feedforward_layernorm': ['blk.#.ffn_norm', plusOne()],
      'layers.#.post_feedforward_layernorm': ['blk.#.post_ffw_norm', plusOne()],
      norm: ['output_norm', plusOne()],
    },
  }
}

function lfm2(config: ModelConfig): Architecture {
  allowOnly(config, {
    conv_bias: [false],
    block_use_swiglu: [true],
    use_pos_enc: [true],
    head_dim: [evenHeadWidth(config)],
  })
  allowByLayer(config, 'layer_types', () => [FULL, 'conv'])
  const kvHeads = numberIn(config, 'num_key_value_heads')
  const { keys, ...common } = decoder(config, { name: 'lfm2' })
  return {
    ...common,
    keys: {
      ...keys,
      'attention.head_count_kv': integers(byLayer(config, 'layer_types').map((type) => (type === FULL ? kvHeads : 0))),
      'shortconv.l_cache': whole(numberIn(config, 'conv_L_cache')),
    },
    modules: {
      embed_tokens: 'token_embd',
      'layers.#.operator_norm': 'blk.#.attn_norm',
      'layers.#.conv.in_proj': 'blk.#.shortconv.in_proj',
      'layers.#.conv.conv': ['blk.#.shortconv.conv', squeezed],
      'layers.#.conv.out_proj': 'blk.#.shortconv.out_proj',
      'layers.#.self_attn.q_proj': 'blk.#.attn_q',
      'layers.#.self_attn.k_proj': 'blk.#.attn_k',
      'layers.#.self_attn.v_proj': 'blk.#.attn_v',
      'layers.#.self_attn.out_proj': 'blk.#.attn_output',
      'layers.#.self_attn.q_layernorm': 'blk.#.attn_q_norm',
      'layers.#.self_attn.k_layernorm': 'blk.#.attn_k_norm',
      'layers.#.ffn_norm': 'blk.#.ffn_norm',
      'layers.#.feed_forward.w1': 'blk.#.ffn_gate',
      'layers.#.feed_forward.w3': 'blk.#.ffn_up',
      'layers.#.feed_forward.w2': 'blk.#.ffn_down',
      embedding_norm: 'token_embd_norm',
    },
  }
}

function gpt2(config: ModelConfig): Architecture {
  allowOnly(config, {
    activation_function: ['gelu_new', 'gelu_pytorch_tanh'],
    scale_attn_weights: [true],
    scale_attn_by_inverse_layer_idx: [false],
  })
  const width = numberIn(config, 'n_embd')
  return {
    name: 'gpt2',
    contextLength: numberIn(config, 'n_positions', 1024),
    keys: {
      block_count: whole(numberIn(config, 'n_layer')),
      embedding_length: whole(width),
      feed_forward_length: whole(numberIn(config, 'n_inner', 4 * width)),
      'attention.head_count': whole(numberIn(config, 'n_head')),
      'attention.layer_norm_epsilon': real(numberIn(config, 'layer_norm_epsilon', 1e-5)),
    },
    root: 'transformer',
    modules: {
      wte: 'token_embd',
      wpe: 'position_embd',
      'h.#.ln_1': 'blk.#.attn_norm',
      'h.#.attn.c_attn': ['blk.#.attn_qkv', transposed],
      'h.#.attn.c_proj': ['blk.#.attn_output', transposed],
      'h.#.ln_2': 'blk.#.ffn_norm',
      'h.#.mlp.c_fc': ['blk.#.ffn_up', transposed],
      'h.#.mlp.c_proj': ['blk.#.ffn_down', transposed],
      ln_f: 'output_norm',
    },
    tiedHead: config.tie_word_embeddings !== false,
  }
}

/** By `model_type`. */
const FAMILIES: Record<string, (config: ModelConfig) => Architecture> = {
  llama: (config) => likeLlama(config, { name: 'llama', ropeTypes: ['linear', 'llama3'], rotatesPairs: true }),
  smollm3(config) {
    allowOnly(config, { attention_bias: [false], mlp_bias: [false] })
    allowByLayer(config, 'no_rope_layers', (layer) => [layer % 4 === 3 ? 0 : 1])
    return likeLlama(config, { name: 'smollm3', rotatesPairs: true })
  },
  qwen2(config) {
    allowOnly(config, { head_dim: [evenHeadWidth(config)] })
    return likeLlama(config, { name: 'qwen2' })
  },
  qwen3(config) {
    allowOnly(config, { attention_bias: [false] })
    return likeLlama(config, { name: 'qwen3' })
  },
  gemma3_text: gemma3,
  lfm2,
  gpt2,
}

export function architectureOf(config: ModelConfig): Architecture {
  const type = String(config.model_type)
  if (Object.hasOwn(FAMILIES, type)) return FAMILIES[type]!(completed(config))
  throw cannotHold(`"${type}" models, only these: ${Object.keys(FAMILIES).join(', ')}`)
}
