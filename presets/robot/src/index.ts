import { configure, definePreset, remove, stage, use } from '@rlvr/core'
import robot, { tasks, verifier } from '@rlvr/plugin-env-robot'
import supervised from '@rlvr/plugin-sft'
import { base as r1Zero } from '@rlvr/preset-r1-zero'

/** The arm, its tasks and its verifier at their defaults, for a model that can follow the instructions. */
export const base = definePreset('@rlvr/preset-robot#base', [
  r1Zero,
  use(tasks, { id: 'data' }),
  use(robot, { id: 'environment' }),
  remove('extractor'),
  use(verifier, { id: 'verifier' }),
  configure('reward', { parts: { format: null } }),
  configure('run', { maxTokens: 1024 }),
  configure('advantage', { method: 'dr-grpo' }),
  configure('loss', { method: 'dapo' }),
])

/** Tasks of one move, in as few tokens as will do. */
export const small = definePreset('@rlvr/preset-robot#small', [
  base,
  configure('data', { goals: ['place', 'stack', 'clear'], blocks: 3, maxMoves: 1 }),
  configure('environment', { chat: false, system: 'Commands: pick, place, stack.', spareTurns: 1 }),
  configure('run', { steps: 30, prompts: 8, groupSize: 8, maxTokens: 48 }),
  configure('optimizer', { learningRate: 4e-4 }),
])

/** The expert's demonstrations, for a stage. */
export const warmUp = definePreset('@rlvr/preset-robot#warmUp', [
  supervised,
  configure('run', { steps: 6, prompts: 6 }),
])

export default definePreset('@rlvr/preset-robot', [
  small,
  configure('engine', { precision: 'int8' }),
  // A move has few tokens, so groups soon tie unless they are sampled hot.
  configure('run', { steps: 90, prompts: 20, temperature: 1.4 }),
  configure('optimizer', { learningRate: 2e-4, schedule: 'linear', floor: 0.2 }),
  stage('warm-up', [
    warmUp,
    configure('run', { steps: 16, prompts: 8, temperature: 1 }),
    configure('optimizer', { learningRate: 4e-4, schedule: 'constant' }),
  ]),
  stage('rl', []),
])
