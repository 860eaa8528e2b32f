import { configure, definePreset, use } from '@rlvr/core'
import audit from '@rlvr/plugin-audit'
import budget from '@rlvr/plugin-budget'
import checkpoint from '@rlvr/plugin-checkpoint'
import engine from '@rlvr/plugin-engine-onnx'
import environment from '@rlvr/plugin-env-prompt'
import evaluate from '@rlvr/plugin-eval'
import extract from '@rlvr/plugin-extract'
import { advantage, loss } from '@rlvr/plugin-grpo'
import log from '@rlvr/plugin-log'
import model from '@rlvr/plugin-model-hf'
import optimizer from '@rlvr/plugin-optimizer'
import reward, { grader } from '@rlvr/plugin-reward'
import store, { prompts } from '@rlvr/plugin-store'
import tasks from '@rlvr/plugin-tasks'
import trackers from '@rlvr/plugin-trackers'
import math from '@rlvr/plugin-verifier-math'

/** The method alone, with sizes for a model that can reason at length. */
export const base = definePreset('@rlvr/preset-r1-zero', [
  log,
  store,
  prompts,
  audit,
  use(model, { id: 'model', options: { name: 'HuggingFaceTB/SmolLM2-135M-Instruct' } }),
  budget,
  use(engine, { id: 'engine' }),
  use(tasks, { id: 'data' }),
  // The instruction, the prefill and the rubric's tags all come from the extractor, so they follow its format.
  use(environment, { id: 'environment', options: { prefill: '{prefill}' } }),
  use(extract, { id: 'extractor', options: { format: 'tags', think: true } }),
  use(math, { id: 'verifier' }),
  use(reward, {
    options: {
      parts: {
        accuracy: { type: 'verification' },
        // Partial credit gives a model that has never seen the tags a slope to climb.
        format: { type: 'format', weight: 1, rubric: { partial: true } },
      },
    },
  }),
  grader,
  advantage,
  loss,
  optimizer,
  evaluate,
  checkpoint,
  trackers,
])

const forSmallModel = [
  configure('engine', { precision: 'int8' }),
  // With no example, the format reward often teaches such a model to guess a number and skip the calculation.
  configure('environment', {
    examples: [
      {
        prompt: 'Zoe has 30 beads and gets 25 more. How many beads does she have?',
        reply: '30 + 25 = 55',
        answer: '55',
      },
    ],
  }),
  // The example is an addition, and no task is, so copying it gets no reward.
  configure('data', { operations: ['subtract', 'multiply', 'divide'] }),
  configure('run', { steps: 40, prompts: 10, temperature: 1.2, maxTokens: 40 }),
  configure('optimizer', { learningRate: 3e-4, warmup: 1, schedule: 'linear', floor: 0.2 }),
  configure('eval', { maxTokens: 128 }),
]

export default definePreset('@rlvr/preset-r1-zero', [base, use(tasks, { id: 'data', brings: forSmallModel })])
