import { configure, definePreset } from '@rlvr/core'
import r1Zero from '@rlvr/preset-r1-zero'

export default definePreset('@rlvr/preset-quickstart', [
  r1Zero,
  configure('run', { steps: 40, prompts: 8, groupSize: 8, temperature: 0.8, maxTokens: 48 }),
  // A model of 135M parameters almost never writes the tags, so no reward could teach them in minutes.
  configure('extractor', {
    format: 'line',
    instruction: 'Show the calculation, then end with "The answer is" and the number.',
  }),
  configure('environment', { prefill: '' }),
  configure('reward', { parts: { format: { weight: 0.2, rubric: null } } }),
  configure('loss', { method: 'dapo' }),
  configure('optimizer', { learningRate: 3e-4, warmup: 3, schedule: 'linear', floor: 0.2 }),
  configure('eval', { tasks: 200, maxTokens: 200 }),
])
