import { configure, definePreset, type Entry } from '@rlvr/core'
import { base as r1Zero } from '@rlvr/preset-r1-zero'

/** What lets a 135M model learn the built-in word problems in minutes. */
export const drills: Entry[] = [
  // The high temperature keeps the model trying other operations after it has learned the form.
  configure('run', { steps: 30, prompts: 12, groupSize: 8, temperature: 1.2, maxTokens: 24 }),
  // The example below is an addition, and no task is, so copying it gets no reward.
  configure('data', { operations: ['subtract', 'multiply', 'divide'], maxTerm: 14, maxFactor: 10 }),
  // Such small numbers make few pairs, so the test needs a large share of them.
  configure('data', { testShare: 0.4 }),
  // A model of 135M parameters almost never writes the tags, so no reward could teach them in minutes.
  configure('extractor', {
    format: 'line',
    instruction: { line: 'Write the calculation, then "Answer:" and the number.' },
  }),
  configure('environment', {
    system: '{instruction}',
    template: '{context}\n\n{prompt}',
    prefill: '',
    // Without an example, the format reward soon teaches it to guess a number and skip the calculation.
    examples: [
      { prompt: 'Zoe has 30 beads and gets 25 more. How many beads does she have?', reply: '30 + 25 = 55\nAnswer: 55' },
    ],
  }),
  configure('reward', { cutOff: 'reject', parts: { format: { weight: 0.05, rubric: null } } }),
  configure('optimizer', { learningRate: 3e-4, warmup: 1, schedule: 'linear', floor: 0.2 }),
  configure('eval', { tasks: 240, maxTokens: 128, stop: { minutes: 7 } }),
  // The short cap is meant: most of the first steps' completions ramble past it, and get no reward.
  configure('audit', { cutOffShare: 0.9 }),
]

export default definePreset('@rlvr/preset-quickstart', [
  r1Zero,
  drills,
  configure('advantage', { method: 'dr-grpo' }),
  configure('loss', { method: 'dapo' }),
])
