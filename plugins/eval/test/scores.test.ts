import { expect, test } from 'vitest'
import { compare } from '../src/compare.js'
import { domainScores, scoresOf } from '../src/scores.js'
import { reasonToStop } from '../src/stopping.js'

const reply = (id, strict, more = {}, task = {}) => ({
  task: { id, prompt: id, ...task },
  text: '',
  tokens: 10,
  cutOff: false,
  answer: strict ? 'right' : null,
  lenientAnswer: 'right',
  strict,
  lenient: strict,
  reason: 'why',
  ...more,
})

test('unscorable replies are counted apart, not as wrong', () => {
  const scores = scoresOf([reply('a', true), reply('b', null), reply('c', false, { lenient: true, cutOff: true })])
  expect(scores).toMatchObject({ n: 2, strict: 0.5, lenient: 1, metrics: { unscorable: 1, replies: 3, cutOff: 1 / 3 } })
  expect(scoresOf([reply('a', null)])).toMatchObject({ n: 0, strict: null, metrics: { unscorable: 1 } })
})

test('without a verifier, or without tasks, accuracies are null', () => {
  const unverified = scoresOf([reply('a', null, { reason: undefined })])
  expect(unverified).toMatchObject({ n: 1, strict: null, lenient: null, metrics: { unscorable: 0, length: 10 } })
  expect(scoresOf([])).toEqual({ n: 0, strict: null, lenient: null, metrics: {} })
})

test('every task weighs the same, and pass@k leaves out one with too few scorable replies', () => {
  const replies = [
    reply('a', true),
    reply('a', null),
    reply('b', false),
    reply('b', false),
    reply('c', true),
    reply('c', false),
  ]
  expect(scoresOf(replies, [2])).toMatchObject({ n: 3, strict: 0.5, metrics: { 'pass@2': 0.5, 'maj@2': 0.5 } })
})

test('domains are scored apart', () => {
  const replies = [
    reply('a', true, {}, { domain: '__proto__' }),
    reply('b', false, {}, { domain: 'code' }),
    reply('c', true),
  ]
  const domains = Object.entries(domainScores(replies, [])!).map(([name, { n, strict }]) => [name, n, strict])
  expect(domains).toEqual([
    ['__proto__', 1, 1],
    ['code', 1, 0],
    ['other', 1, 1],
  ])
  expect(domainScores([reply('a', true)], [])).toBeUndefined()
})

test('a comparison pairs the tasks that both scored, in any order', () => {
  const first = { replies: [reply('a', false), reply('b', true), reply('c', false), reply('d', true)] }
  const second = { replies: [reply('c', null), reply('b', true), reply('a', true), reply('e', false)] }
  expect(compare(first, second)).toMatchObject({
    n: 2,
    strict: { first: 0.5, second: 1, value: 0.5, wins: 1, losses: 0 },
  })
})

test('tasks that share only an id are not a pair', () => {
  expect(
    compare({ replies: [reply('1', true)] }, { replies: [reply('1', true, {}, { prompt: 'other' })] }),
  ).toBeUndefined()
})

test.each([
  [[0.1, 0.5], { target: 0.5 }, /target/],
  [[0.1, 0.4], { target: 0.5 }, undefined],
  [[0.3, 0.3, 0.2], { patience: 2 }, /not risen in 2/],
  [[0.3, 0.2, 0.4, 0.4], { patience: 2 }, undefined],
  [[0.3, 0.31, 0.32], { patience: 2, minGain: 0.02 }, /not risen/],
  [[0.3, 0.32, 0.34], { patience: 2, minGain: 0.03 }, undefined],
  [[0.3, null, null], { patience: 2 }, undefined],
  [[], { minutes: 1 }, /time budget/],
  [[], { minutes: 2 }, undefined],
])('validation scores %j with %j stop for %s', (scores, stop, expected) => {
  const history = scores.map((score, step) => ({ step, score }))
  const reason = reasonToStop({ history, seconds: 61 }, { stop, metric: 'strict' } as never)
  expect(reason).toEqual(expected && expect.stringMatching(expected))
})

test("the model's favourite answer is the one that over half of its completions give", () => {
  const favourite = (...answers) => scoresOf(answers.map((answer, at) => reply(`${at}`, false, { answer }))).favourite
  expect(favourite('Yes', 'yes ', 'YES', 'no')).toEqual({ answer: 'Yes', share: 0.75 })
  expect(favourite('yes', 'yes', 'no', 'no')).toBeUndefined()
})
