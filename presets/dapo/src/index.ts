import { configure, definePreset, use } from '@rlvr/core'
import buffer from '@rlvr/plugin-buffer'
import { dynamicSampling, overlong } from '@rlvr/plugin-grpo'
import { base as r1Zero } from '@rlvr/preset-r1-zero'

/** DAPO alone, to go after any preset. */
export const algorithm = definePreset('@rlvr/preset-dapo', [
  configure('loss', { method: 'dapo' }),
  dynamicSampling,
  overlong,
  // With one update per rollout every ratio is 1, and clip-higher would have nothing to do.
  use(buffer, { options: { minibatches: 2 } }),
])

export default definePreset('@rlvr/preset-dapo', [r1Zero, configure('run', { groupSize: 16 }), algorithm])
