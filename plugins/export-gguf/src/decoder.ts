// llama.cpp's names for the settings and modules that the families since Llama have in common.
import type { Tensor } from '@rlvr/core'
import { type ModelConfig, numberIn, ropeIn } from '@rlvr/model-config'
import { type Keys, real, whole } from './header.js'
import { interleaved, type Layout } from './layouts.js'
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

export interface Variant {
  name: string
  ropeTypes?: string[]
  /** llama.cpp rotates neighbouring rows of a head, where transformers rotates its two halves. */
  rotatesPairs?: boolean
}

export function decoder(config: ModelConfig, { name, ropeTypes = ['linear'], rotatesPairs }: Variant): Architecture {
  const headWidth = numberIn(config, 'head_dim')
  const rope = ropeOf(ropeIn(config), headWidth, ropeTypes)
  const rotated = (name: string): Architecture['modules'][string] =>
    rotatesPairs ? [name, interleaved(headWidth)] : name
  return {
    name,
    contextLength: numberIn(config, 'max_position_embeddings'),
    keys: {
      block_count: whole(numberIn(config, 'num_hidden_layers')),
      embedding_length: whole(numberIn(config, 'hidden_size')),
      feed_forward_length: whole(numberIn(config, 'intermediate_size')),
      'attention.head_count': whole(numberIn(config, 'num_attention_heads')),
      'attention.head_count_kv': whole(numberIn(config, 'num_key_value_heads')),
      'attention.key_length': whole(headWidth),
      'attention.value_length': whole(headWidth),
      'attention.layer_norm_rms_epsilon': real(numberIn(config, 'rms_norm_eps')),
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
