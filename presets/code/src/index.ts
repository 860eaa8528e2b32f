import { configure, definePreset, stage, use } from '@rlvr/core'
import data from '@rlvr/plugin-data'
import supervised from '@rlvr/plugin-sft'
import tasks from '@rlvr/plugin-tasks-code'
import verifier, { extractor } from '@rlvr/plugin-verifier-code'
import { base as r1Zero } from '@rlvr/preset-r1-zero'

/** For a file of your own, in `data.path`. */
export const base = definePreset('@rlvr/preset-code', [
  r1Zero,
  configure('run', { maxTokens: 384 }),
  use(data, { id: 'data' }),
  configure('environment', { prefill: '' }),
  use(extractor, { id: 'extractor' }),
  // Partial credit ranks a group in which no reply passes every test.
  use(verifier, { id: 'verifier', options: { partial: true, timeout: 2, totalTimeout: 10 } }),
  configure('reward', { parts: { format: { weight: 0.05, rubric: null } } }),
])

const forSmallModel = [
  configure('engine', { precision: 'int8' }),
  configure('environment', { system: '{instruction}', template: '{prompt}' }),
  configure('run', { steps: 40, prompts: 10, groupSize: 6, maxTokens: 72 }),
  configure('optimizer', { learningRate: 2e-4, warmup: 2, schedule: 'linear', floor: 0.2 }),
  configure('eval', { maxTokens: 192 }),
  configure('advantage', { method: 'dr-grpo' }),
  configure('loss', { method: 'dapo' }),
  stage('warm-up', [
    supervised,
    // Taught only tasks of one step, the model hardly ever tries a second one.
    configure('data', { curriculum: null }),
    configure('run', { steps: 16, prompts: 8 }),
    configure('optimizer', { learningRate: 1e-3, schedule: 'constant' }),
  ]),
  stage('rl', []),
]

export default definePreset('@rlvr/preset-code', [
  base,
  use(tasks, { id: 'data', options: { difficulty: [1, 2, 3], curriculum: 0.6 }, brings: forSmallModel }),
])
