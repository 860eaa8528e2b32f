import { configure, definePreset, remove, stage, use } from '@rlvr/core'
import prompt from '@rlvr/plugin-env-prompt'
import graded from '@rlvr/plugin-reward'
import reward, { environment, template } from '@rlvr/plugin-reward-nover'
import sft from '@rlvr/plugin-sft'
import tasks from '@rlvr/plugin-tasks'
import math from '@rlvr/plugin-verifier-math'
import { base as r1Zero } from '@rlvr/preset-r1-zero'

/** NOVER's own settings, which a file of tasks gets. */
export const base = definePreset('@rlvr/preset-nover', [
  r1Zero,
  remove('verifier'),
  remove('extractor'),
  remove('grader'),
  template,
  use(prompt, { id: 'prompt' }),
  use(environment, { id: 'environment' }),
  // NOVER syncs after 100 steps of one prompt, and a step here has 8.
  use(reward, { id: 'reward', options: { proxy: { every: 12 } } }),
  configure('run', { temperature: 0.6 }),
  configure('loss', { method: 'dapo', clipLow: 0.1, clipHigh: 0.2, kl: 0.1 }),
  configure('optimizer', { learningRate: 1e-4 }),
])

const forSmallModel = [
  // The verifier only reports accuracy. Its verdict is no part of the reward.
  use(math, { id: 'verifier' }),
  use(graded, { id: 'graded', options: { parts: { nover: { type: 'reward', reward: 'reward' } } } }),
  configure('engine', { precision: 'int8' }),
  // The example is an addition, and no task is, so copying it gets no reward.
  configure('data', { operations: ['subtract', 'multiply', 'divide'], maxTerm: 14, maxFactor: 10, testShare: 0.4 }),
  configure('template', {
    example: {
      prompt: 'Zoe has 30 beads and gets 25 more. How many beads does she have?',
      reasoning: '30 + 25 = 55',
      answer: '55',
    },
  }),
  configure('run', { steps: 30, prompts: 8, temperature: 1, maxTokens: 40 }),
  configure('loss', { kl: 0 }),
  configure('optimizer', { learningRate: 3e-4, warmup: 1, schedule: 'linear', floor: 0.2 }),
  configure('eval', { maxTokens: 96 }),
]

export default definePreset('@rlvr/preset-nover', [base, use(tasks, { id: 'data', brings: forSmallModel })])

/** Inverse incentive training: the product takes the reasoning slot, and a rubric is the reference. */
export const inverse = definePreset('@rlvr/preset-nover', [base, configure('template', { inverse: true })])

/** A short supervised stage that teaches the format, and then the main stage. It goes after `nover`. */
export const warmUp = definePreset('@rlvr/preset-nover', [
  stage('warm-up', [
    sft,
    configure('run', { steps: 10 }),
    configure('optimizer', { learningRate: 5e-4 }),
    // Its replies follow no pattern, so it would teach the model to ignore a pattern's instruction.
    configure('reward', { steering: null }),
  ]),
  stage('nover', []),
])
