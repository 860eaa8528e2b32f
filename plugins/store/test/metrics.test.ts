import { accepted, rejected, unscorable } from '@rlvr/core'
import { expect, test } from 'vitest'
import { stepMetrics } from '../src/metrics.js'
import { rolloutLines } from '../src/rollouts.js'

const task = { id: 't', prompt: 'p' }
const episode = (index, verdict, format, length = 2, stop = 'end') => ({
  taskId: 't',
  index,
  promptIds: [1],
  tokens: Array(length).fill(7),
  spans: [{ start: 0, end: length, version: 0 }],
  text: 'x',
  logprobs: Array(length).fill(Math.fround(-0.1)),
  entropies: Array(length).fill(length),
  stop,
  answer: null,
  verdict,
  reward: verdict.score === null ? null : { total: verdict.score + format, parts: { right: verdict.score, format } },
})
const groups = [
  [episode(0, accepted(), 1), episode(1, rejected('no'), 1)],
  [episode(0, rejected('no'), 0), episode(1, rejected('no'), 1, 6, 'length')],
  [episode(0, accepted(), 1), episode(1, unscorable('row'), 0)],
].map((episodes) => ({ task, episodes }))
const update = (loss, applied = true) => ({ applied, loss, gradNorm: loss * 2, metrics: { kl: loss / 10 } })
const report = {
  step: 3,
  stage: 'train',
  groups,
  batch: [],
  updates: [],
  seconds: { sample: 2, update: 1 },
  secondsByPlugin: { engine: 2.5 },
  metrics: {},
}

test('the figures of a step', () => {
  const updates = [update(1), update(Number.NaN, false), update(3)]
  expect(stepMetrics({ ...report, updates, metrics: { mine: 5, accuracy: 9 } } as never, { memory: 8 })).toEqual({
    step: 3,
    stage: 'train',
    accuracy: 2 / 5,
    reward: 6 / 5,
    'reward/right': 2 / 5,
    'reward/format': 4 / 5,
    usefulGroups: 2 / 3,
    mixedGroups: 1 / 3,
    unscorable: 1 / 6,
    cutOff: 1 / 6,
    episodes: 6,
    tokens: 16,
    length: 16 / 6,
    lengthMax: 6,
    entropy: (10 * 2 + 6 * 6) / 16,
    tokensPerSecond: 8,
    loss: 2,
    gradNorm: 4,
    kl: 0.2,
    clipShare: null,
    samplerGap: null,
    updates: 2,
    skippedUpdates: 1,
    seconds: 3,
    'seconds/sample': 2,
    'seconds/update': 1,
    'secondsByPlugin/engine': 2.5,
    memory: 8,
    mine: 5,
  })
})

test('a figure that the step lacks is null, not 0', () => {
  const alone = [{ task, episodes: [{ ...episode(0, accepted(), 1), verdict: null, entropies: [] }] }]
  const nulls = { accuracy: null, usefulGroups: null, entropy: null, loss: null, gradNorm: null }
  expect(stepMetrics({ ...report, groups: alone } as never)).toMatchObject(nulls)
})

test('each episode gets its own advantage, even where a task was drawn twice', () => {
  const copied = { ...structuredClone(groups[1].episodes[1]), advantage: [0.5, 0.25] }
  const batch = [
    { task, episodes: groups[0].episodes.map((one, at) => ({ ...one, advantage: at + 1 })) },
    { task, episodes: [copied] },
  ]
  const lines = [...rolloutLines({ ...report, batch } as never)].join('').trim().split('\n').map(JSON.parse)
  expect(lines.map(({ advantage }) => advantage)).toEqual([1, 2, null, [0.5, 0.25], null, null])
  expect(lines[5]).toMatchObject({ step: 3, group: 2, index: 1, task, reward: null, logprobs: [-0.1, -0.1] })
})

test('a task that is sampled again counts by its first round', () => {
  const solved = { task: { ...task, id: 'easy' }, episodes: [episode(0, accepted(), 0), episode(1, accepted(), 0)] }
  const again = { ...report, groups: [solved, groups[1], groups[1], groups[1]] }
  expect(stepMetrics(again as never, {}, 2)).toMatchObject({
    accuracy: 0.5,
    reward: 0.75,
    'reward/right': 0.5,
    episodes: 8,
  })
})
