import { configure, definePreset, stage, use } from '@rlvr/core'
import environment, { calculator } from '@rlvr/plugin-env-tools'
import supervised from '@rlvr/plugin-sft'
import tasks from '@rlvr/plugin-tasks'
import { base as r1Zero } from '@rlvr/preset-r1-zero'

/** Goes after the preset, for a model that has never called a tool. */
export const warmUp = definePreset('@rlvr/preset-tools#warmUp', [
  stage('warm-up', [
    supervised,
    configure('run', { steps: 12, prompts: 4 }),
    configure('optimizer', { learningRate: 1e-3 }),
  ]),
  stage('rl', []),
])

/** With no warm-up, for a model that can call tools. */
export const base = definePreset('@rlvr/preset-tools', [
  r1Zero,
  calculator,
  use(environment, { id: 'environment', options: { tools: ['calculator'] } }),
  // Numbers too large to work out without the tool.
  configure('data', { maxTerm: 99_999, maxFactor: 999 }),
  configure('extractor', { format: 'boxed' }),
  configure('reward', { cutOff: 'reject', parts: { format: { weight: 0.1, rubric: null } } }),
  configure('run', { maxTokens: 512 }),
  configure('advantage', { method: 'dr-grpo' }),
  configure('loss', { method: 'dapo' }),
])

const forSmallModel = [
  configure('engine', { precision: 'int8' }),
  configure('run', { steps: 20, groupSize: 6, maxTokens: 80 }),
  configure('optimizer', { learningRate: 2e-4 }),
  configure('eval', { maxTokens: 160 }),
  stage('warm-up', [
    supervised,
    configure('run', { steps: 5, prompts: 4 }),
    configure('optimizer', { learningRate: 1e-3 }),
  ]),
  stage('rl', []),
]

export default definePreset('@rlvr/preset-tools', [base, use(tasks, { id: 'data', brings: forSmallModel })])
