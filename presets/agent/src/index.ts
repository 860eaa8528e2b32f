import { configure, definePreset, stage, use } from '@rlvr/core'
import data from '@rlvr/plugin-data'
import environment from '@rlvr/plugin-env-agent'
import { conversations } from '@rlvr/plugin-sft'
import text from '@rlvr/plugin-verifier-text'
import { base as r1Zero } from '@rlvr/preset-r1-zero'

/** Goes after the preset, for a model that has never called a tool. */
export const warmUp = definePreset('@rlvr/preset-agent#warmUp', [
  stage('warm-up', [
    conversations,
    configure('run', { steps: 24, prompts: 4 }),
    configure('optimizer', { learningRate: 1e-3, floor: 0 }),
  ]),
  stage('rl', []),
])

export default definePreset('@rlvr/preset-agent', [
  r1Zero,
  use(data, { id: 'data' }),
  use(environment, { id: 'environment' }),
  // The agent writes its own prompts, so nothing asks the model for a format.
  configure('extractor', { format: 'whole', think: null }),
  use(text, { id: 'verifier' }),
  configure('reward', { parts: { format: null } }),
  configure('run', { steps: 60, prompts: 8, groupSize: 8, maxTokens: 1024 }),
  configure('advantage', { method: 'dr-grpo' }),
  configure('loss', { method: 'dapo' }),
  configure('optimizer', { learningRate: 2e-4, warmup: 2, schedule: 'linear', floor: 0.2 }),
])
