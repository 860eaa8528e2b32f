// What each family makes of config.json. test/parity.test.ts compares the numbers with transformers'.
import { completed } from '@rlvr/model-config'
import { expect, test } from 'vitest'
import { architectureOf } from '../src/families/index.js'

const SHAPE = { hidden_size: 64, intermediate_size: 96, num_hidden_layers: 12, num_attention_heads: 8 }
const described = (model_type: string, more = {}) => architectureOf('tiny', { model_type, ...SHAPE, ...more })

/** A letter for each layer, the same for those that share their graphs. */
function kindsOf(type: string, more = {}): string {
  const { layers } = described(type, more)
  return layers.map((layer) => 'abc'[[...new Set(layers)].indexOf(layer)]).join('')
}

test.for<[string, object, string]>([
  ['llama', {}, 'aaaaaaaaaaaa'],
  ['gemma3_text', {}, 'aaaaabaaaaab'],
  ['gemma3_text', { sliding_window_pattern: 3 }, 'aabaabaabaab'],
  ['smollm3', {}, 'aaabaaabaaab'],
  ['smollm3', { no_rope_layers: [1, 0, ...Array(10).fill(1)] }, 'abaaaaaaaaaa'],
  ['lfm2', { full_attn_idxs: [2, 5, 8, 10] }, 'aabaabaababa'],
  ['qwen3', { sliding_window: 8, max_window_layers: 9 }, 'aaaaaaaaaaaa'],
  ['qwen3', { sliding_window: 8, max_window_layers: 9, use_sliding_window: true }, 'aaaaaaaaabbb'],
])('%s with %j has the layers %s', ([type, more, kinds]) => {
  expect(kindsOf(type, more)).toBe(kinds)
})

test("SmolLM3's window is on its layers without rope", () => {
  const { layers } = described('smollm3', { use_sliding_window: true, sliding_window: 9 })
  expect(layers.slice(2, 4).map(({ window, ropeFrequencies }) => [window, ropeFrequencies?.length])).toEqual([
    [undefined, 4],
    [9, undefined],
  ])
})

test.for<[object, number]>([
  [{ block_ff_dim: 6656 }, 4608],
  [{ intermediate_size: 10_240 }, 6912],
  [{ block_ff_dim: 10_752, block_auto_adjust_ff_dim: false }, 10_752],
  [{ block_ff_dim: 100, block_ffn_dim_multiplier: null }, 66],
  [{ block_ff_dim: 600, block_ffn_dim_multiplier: 1.5 }, 768],
])("LFM2's MLP with %j is %i wide", ([more, width]) => {
  expect(completed({ model_type: 'lfm2', ...more }).intermediate_size).toBe(width)
})

test.for<[string, object]>([
  ['gemma3', {}],
  ['gemma3_text', { attn_logit_softcapping: 50 }],
  ['gemma3_text', { final_logit_softcapping: 30 }],
  ['gemma3_text', { use_bidirectional_attention: true }],
  ['gemma3_text', { hidden_activation: 'gelu' }],
  ['gemma3_text', { rope_scaling: { rope_type: 'yarn', factor: 4 } }],
  ['gemma3_text', { rope_parameters: { sliding_attention: { partial_rotary_factor: 0.5 } } }],
  ['lfm2', { layer_types: Array(12).fill('sliding_attention') }],
  ['lfm2', { block_use_swiglu: false }],
  ['lfm2', { conv_L_cache: 1 }],
  ['smollm3', { rope_scaling: { type: 'yarn', factor: 2 } }],
  ['llama', { layer_types: Array(12).fill('chunked_attention') }],
])('%s with %j is unsupported', ([type, more]) => {
  expect(() => described(type, more)).toThrow(expect.objectContaining({ code: 'unsupported-model' }))
})

test.for<[object, RegExp]>([
  [{ layer_types: ['full_attention'] }, /a list of 12 entries for "layer_types"/],
  [{ num_hidden_layers: 1e9 }, /a whole number up to 1024 for "num_hidden_layers"/],
  [{ sliding_window: null }, /a positive number for "sliding_window"/],
])('a config with %j is damaged', ([more, message]) => {
  expect(() => described('gemma3_text', more)).toThrow(message)
})
