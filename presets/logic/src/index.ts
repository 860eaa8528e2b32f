import { configure, definePreset, stage, use } from '@rlvr/core'
import supervised from '@rlvr/plugin-sft'
import tasks from '@rlvr/plugin-tasks-logic'
import logic from '@rlvr/plugin-verifier-logic'
import { base as r1Zero } from '@rlvr/preset-r1-zero'

/** With no warm-up, for a model that can reason at length. */
export const base = definePreset('@rlvr/preset-logic', [
  r1Zero,
  use(tasks, { id: 'data' }),
  // To punish a bad step while a reply with no steps goes free would teach the model to hide its working.
  use(logic, { id: 'verifier', options: { steps: 'report', trust: 'agreement' } }),
])

const forSmallModel = [
  // A syllogism's label can be guessed, so RL teaches such a model to say "Uncertain" and drop the working.
  configure('data', { kinds: ['knights', 'sat'], difficulty: [0, 1], curriculum: 0.7 }),
  configure('engine', { precision: 'int8' }),
  configure('environment', { system: '{instruction}', template: '{prompt}' }),
  configure('reward', { parts: { format: null } }),
  configure('run', { steps: 50, prompts: 10, groupSize: 6, maxTokens: 96 }),
  configure('advantage', { method: 'dr-grpo' }),
  configure('loss', { method: 'dapo' }),
  configure('optimizer', { learningRate: 1.5e-4, warmup: 2, schedule: 'linear', floor: 0.2 }),
  configure('eval', { tasks: 300, maxTokens: 128 }),
  stage('warm-up', [
    supervised,
    configure('run', { steps: 26, prompts: 10 }),
    configure('optimizer', { learningRate: 6e-4, warmup: 4 }),
  ]),
  stage('rl', []),
]

export default definePreset('@rlvr/preset-logic', [base, use(tasks, { id: 'data', brings: forSmallModel })])
