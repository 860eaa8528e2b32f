import { definePreset } from '@rlvr/core'
import { advantage } from './advantage-plugin.js'
import { loss } from './loss-plugin.js'

export { adaptiveSampling } from './adaptive-sampling.js'
export { groupEstimators } from './advantages.js'
export { dynamicSampling, overlong } from './dapo.js'
export { advantage, loss }

/** The two entries of GRPO, with the ids `advantage` and `loss`. */
export default definePreset('@rlvr/plugin-grpo', [advantage, loss])
