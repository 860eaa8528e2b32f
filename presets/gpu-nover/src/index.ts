import { configure, definePreset, use } from '@rlvr/core'
import engine from '@rlvr/plugin-engine-torch'
import { base as nover } from '@rlvr/preset-nover'

export default definePreset('@rlvr/preset-gpu-nover', [
  nover,
  configure('model', { name: 'Qwen/Qwen2.5-7B' }),
  use(engine, { id: 'engine', options: { device: 'cuda' } }),
  // NOVER's own length cap and learning rate, which the `nover` preset changes for short runs.
  configure('run', { steps: 600, maxTokens: 2048 }),
  configure('optimizer', { learningRate: 1e-5 }),
  // A model would copy the one-sentence reasoning of the example.
  configure('template', { example: false }),
  configure('eval', { every: 50 }),
  configure('checkpoint', { minutes: 15 }),
])
