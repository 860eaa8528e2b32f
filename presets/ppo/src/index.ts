import { configure, definePreset, use } from '@rlvr/core'
import buffer from '@rlvr/plugin-buffer'
import critic, { klPenalty } from '@rlvr/plugin-ppo'
import tasks from '@rlvr/plugin-tasks'
import { drills } from '@rlvr/preset-quickstart'
import { base as r1Zero } from '@rlvr/preset-r1-zero'

/** PPO alone, to go after any preset. */
export const algorithm = definePreset('@rlvr/preset-ppo', [
  use(critic, { id: 'advantage' }),
  configure('loss', { method: 'ppo' }),
  klPenalty,
  use(buffer, { options: { minibatches: 2 } }),
])

// The critic is the baseline, so a step can spend its episodes on more prompts.
export const base = definePreset('@rlvr/preset-ppo', [
  r1Zero,
  configure('run', { prompts: 16, groupSize: 4 }),
  algorithm,
])

const forSmallModel = [
  drills,
  configure('engine', { precision: 'int8' }),
  configure('run', { steps: 36, prompts: 16, groupSize: 4 }),
  configure('advantage', { criticRate: 3 }),
  configure('klPenalty', { weight: 0 }),
  configure('eval', { stop: null }),
]

export default definePreset('@rlvr/preset-ppo', [base, use(tasks, { id: 'data', brings: forSmallModel })])
