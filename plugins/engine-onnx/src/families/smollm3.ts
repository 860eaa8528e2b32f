// SmolLM3 is a Llama in which some layers have no rope.
import { byLayer } from '@rlvr/model-config'
import { attentionBias } from './blocks.js'
import type { Family } from './family.js'
import { likeLlama } from './llama.js'

export const smollm3: Family = (config) =>
  likeLlama(config, {
    ...attentionBias(config),
    mlpBias: config.mlp_bias === true,
    ropes: byLayer(config, 'no_rope_layers'),
  })
