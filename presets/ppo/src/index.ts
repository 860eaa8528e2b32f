import { configure, definePreset, use } from '@rlvr/core'
import buffer from '@rlvr/plugin-buffer'
import critic, { klPenalty } from '@rlvr/plugin-ppo'
import r1Zero from '@rlvr/preset-r1-zero'

/** PPO alone, to go after any preset. */
export const algorithm = definePreset('@rlvr/preset-ppo', [
  use(critic, { id: 'advantage' }),
  configure('loss', { method: 'ppo' }),
  klPenalty,
  use(buffer, { options: { minibatches: 2 } }),
])

// The critic is the baseline, so a step can spend its episodes on more prompts.
export default definePreset('@rlvr/preset-ppo', [r1Zero, configure('run', { prompts: 16, groupSize: 4 }), algorithm])
