// What llama.cpp calls each family's settings and modules, and where it lays their weights out in another way.
import type { Tensor } from '@rlvr/core'
import { allowOnly, type Config, cannotHold, numberIn } from './config.js'
import { type Keys, real, whole } from './header.js'
import { interleaved, type Layout, transposed } from './layouts.js'
import { ropeOf } from './rope.js'

export interface Architecture {
  /** In llama.cpp. */
  name: string
  contextLength: number
  /** Below `name`. */
  keys: Keys
  /** transformers' path of every module but the head. Some files leave it out. */
  root: string
  /** From transformers' modules, below `root`, to llama.cpp's. `#` stands for a layer's number. */
  modules: Record<string, string | [name: string, layout: Layout]>
  tiedHead: boolean
  /** Those that transformers computes. */
  tensors?: Record<string, Tensor>
}

interface Variant {
  name: string
  headWidth?: number
  ropeTypes?: string[]
  /** llama.cpp rotates neighbouring rows of a head, where transformers rotates its two halves. */
  rotatesPairs?: boolean
}

function decoder(config: Config, { name, ropeTypes = ['linear'], ...variant }: Variant): Architecture {
  allowOnly(config, { hidden_act: ['silu', 'swish'], use_sliding_window: [false] })
  const [width, heads] = [numberIn(config, 'hidden_size'), numberIn(config, 'num_attention_heads')]
  const headWidth = numberIn(config, 'head_dim', variant.headWidth ?? width / heads)
  const rope = ropeOf(config, headWidth, ropeTypes)
  const rotated = (name: string): Architecture['modules'][string] =>
    variant.rotatesPairs ? [name, interleaved(headWidth)] : name
  return {
    name,
    contextLength: numberIn(config, 'max_position_embeddings', 2048),
    keys: {
      block_count: whole(numberIn(config, 'num_hidden_layers')),
      embedding_length: whole(width),
      feed_forward_length: whole(numberIn(config, 'intermediate_size')),
      'attention.head_count': whole(heads),
      'attention.head_count_kv': whole(numberIn(config, 'num_key_value_heads', heads)),
      'attention.key_length': whole(headWidth),
      'attention.value_length': whole(headWidth),
      'attention.layer_norm_rms_epsilon': real(numberIn(config, 'rms_norm_eps', 1e-6)),
      ...rope.keys,
    },
    root: 'model',
    modules: {
      embed_tokens: 'token_embd',
      'layers.#.input_layernorm': 'blk.#.attn_norm',
      'layers.#.self_attn.q_proj': rotated('blk.#.attn_q'),
      'layers.#.self_attn.k_proj': rotated('blk.#.attn_k'),
      'layers.#.self_attn.v_proj': 'blk.#.attn_v',
      'layers.#.self_attn.o_proj': 'blk.#.attn_output',
      'layers.#.self_attn.q_norm': 'blk.#.attn_q_norm',
      'layers.#.self_attn.k_norm': 'blk.#.attn_k_norm',
      'layers.#.post_attention_layernorm': 'blk.#.ffn_norm',
      'layers.#.mlp.gate_proj': 'blk.#.ffn_gate',
      'layers.#.mlp.up_proj': 'blk.#.ffn_up',
      'layers.#.mlp.down_proj': 'blk.#.ffn_down',
      norm: 'output_norm',
    },
    tiedHead: config.tie_word_embeddings === true,
    tensors: rope.tensors,
  }
}

function gpt2(config: Config): Architecture {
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
const FAMILIES: Record<string, (config: Config) => Architecture> = {
  llama: (config) => decoder(config, { name: 'llama', ropeTypes: ['linear', 'llama3'], rotatesPairs: true }),
  qwen2(config) {
    allowOnly(config, { head_dim: [numberIn(config, 'hidden_size') / numberIn(config, 'num_attention_heads')] })
    return decoder(config, { name: 'qwen2' })
  },
  qwen3(config) {
    allowOnly(config, { attention_bias: [false] })
    return decoder(config, { name: 'qwen3', headWidth: 128 })
  },
  gpt2,
}

export function architectureOf(config: Config): Architecture {
  const type = String(config.model_type)
  if (Object.hasOwn(FAMILIES, type)) return FAMILIES[type]!(config)
  throw cannotHold(`"${type}" models, only these: ${Object.keys(FAMILIES).join(', ')}`)
}
