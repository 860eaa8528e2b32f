// Records for testing algorithms without a model.
import { accepted, type Group, rejected, type Sample } from '@rlvr/core'

/** An episode of `length` policy tokens. */
export const sampleOf = (length: number, more: Partial<Sample> = {}): Sample => ({
  taskId: 'task',
  index: 0,
  promptIds: [1],
  tokens: new Array(length).fill(5),
  spans: [{ start: 0, end: length, version: 0 }],
  text: '',
  logprobs: new Array(length).fill(-1),
  entropies: new Array(length).fill(1),
  stop: 'end',
  answer: null,
  verdict: null,
  reward: { total: 0, parts: {}, confidence: 1 },
  advantage: 1,
  ...more,
})

/** A group with these rewards. A reward of 1 is an accepted answer. */
export const groupOf = (rewards: number[], length = 3): Group<Sample> => ({
  task: { id: 'task', prompt: '' },
  episodes: rewards.map((total, index) =>
    sampleOf(length, {
      index,
      verdict: total === 1 ? accepted() : rejected('mismatch'),
      reward: { total, parts: {}, confidence: 1 },
    }),
  ),
})
