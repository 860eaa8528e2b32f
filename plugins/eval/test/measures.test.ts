import type { EvaluatedReply, Measures } from '@rlvr/core'
import { expect, test } from 'vitest'
import { compareMeasures } from '../src/compare.js'
import { addMeasures } from '../src/measures.js'
import { scoresOf } from '../src/scores.js'
import { accuracy, average } from '../src/statistics.js'

const repliesOf = (rows: [string, Measures][]): EvaluatedReply[] =>
  rows.map(([id, measures]) => {
    return {
      task: { id, prompt: id },
      text: '',
      tokens: 1,
      cutOff: false,
      answer: null,
      strict: null,
      lenient: null,
      measures,
    }
  })

test.for([
  [2, 12.7062],
  [6, 2.5706],
  [11, 2.2281],
  [101, 1.984],
])("the interval of %d tasks uses Student's t of %d", ([n, t]) => {
  // These have a standard error of 1.
  const { value, high } = average(Array.from({ length: n! }, (_, at) => (at === 0 ? n! : 0)))
  expect(Math.abs(high! - value - t!)).toBeLessThan(1e-3)
})

test('a measure is averaged by task, over the replies that have it', () => {
  const replies = repliesOf([
    ['a', { ok: true, nll: 1 }],
    ['a', { ok: true, nll: 3, once: 1 }],
    ['b', { ok: false, nll: 6 }],
    ['b', { ok: true, nll: Number.NaN }],
  ])
  const scores = scoresOf(replies)
  addMeasures(scores, replies)
  expect(scores).toMatchObject({
    measures: { ok: 'share', nll: 'mean', once: 'mean' },
    metrics: { ok: 0.75, okLow: accuracy([1, 0.5], 4).low, nll: 4, nllHigh: expect.closeTo(4 + 2 * 12.7062), once: 1 },
  })
  expect(scores.metrics).not.toHaveProperty('onceLow')
})

test('measures pair by task', () => {
  const first = repliesOf([
    ['a', { nll: 10 }],
    ['b', { nll: 1 }],
    ['c', { nll: 5 }],
  ])
  const second = repliesOf([
    ['b', { nll: 0, extra: true }],
    ['a', { nll: 9 }],
    ['d', { nll: 0 }],
  ])
  expect(compareMeasures({ replies: first }, { replies: second })).toEqual({
    nll: { kind: 'mean', n: 2, first: 5.5, second: 4.5, value: -1, low: -1, high: -1, wins: 0, losses: 2, p: 0.5 },
  })
})
