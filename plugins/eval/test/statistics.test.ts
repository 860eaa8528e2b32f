import { createRandom } from '@rlvr/core'
import { describe, expect, test } from 'vitest'
import { accuracy, majorityAtK, pairedGain, passAtK, signTest } from '../src/statistics.js'

const ones = (right: number, n: number) => Array.from({ length: n }, (_, at) => Number(at < right))

describe('accuracy', () => {
  // The bounds are the two p for which |right / n − p| = 1.96 · √(p (1 − p) / n).
  test.each([
    [81, 263, 0.255289, 0.36621],
    [0, 20, 0, 0.161125],
    [1, 29, 0.006113, 0.171755],
    [20, 20, 0.838875, 1],
  ])("%i of %i has Wilson's interval", (right, n, low, high) => {
    expect(accuracy(ones(right, n))).toEqual({
      value: right / n,
      low: expect.closeTo(low, 5),
      high: expect.closeTo(high, 5),
    })
  })

  test('copies of a reply do not narrow the interval', () => {
    expect(accuracy(ones(12, 40), 40 * 16).low).toBeCloseTo(accuracy(ones(12, 40)).low, 10)
  })

  test.each([
    ['tasks alike', () => 0.3, 0.3],
    ['tasks of every difficulty', (u: number) => u, 0.5],
    ['mostly hopeless tasks', (u: number) => u ** 6, 1 / 7],
  ])('covers the truth 19 times in 20 with 8 replies to %s', (name, chanceOf, truth) => {
    const random = createRandom(name)
    const covered = Array.from({ length: 2000 }, () => {
      const chances = Array.from({ length: 50 }, () => chanceOf(random.next()))
      const scores = chances.map((p) => ones(0, 8).filter(() => random.next() < p).length / 8)
      const { low, high } = accuracy(scores, 400)
      return low <= truth && truth <= high
    }).filter(Boolean)
    expect(covered.length / 2000).toBeGreaterThan(0.935)
    expect(covered.length / 2000).toBeLessThan(0.985)
  })
})

describe('a paired gain', () => {
  test.each([
    [0.3, 0.05, 200],
    [0.05, 0.05, 200],
    [0.1, 0.02, 30],
  ])('covers the truth with wins %f and losses %f on %i tasks', (win, loss, n) => {
    const random = createRandom(win, loss, n)
    const covered = Array.from({ length: 2000 }, () => {
      const draws = Array.from({ length: n }, () => random.next())
      const { low, high } = pairedGain(draws.map((u) => (u < win ? 1 : u < win + loss ? -1 : 0)))
      return low <= win - loss && win - loss <= high
    }).filter(Boolean)
    expect(covered.length / 2000).toBeGreaterThan(0.935)
    expect(covered.length / 2000).toBeLessThan(0.99)
  })

  test('is not certain when a few tasks all agree', () => {
    expect(pairedGain([0, 0, 0]).high).toBeGreaterThan(0.3)
    expect(pairedGain([1, 1]).low).toBeLessThan(0)
  })

  test('has the exact p of the sign test', () => {
    expect(signTest(8, 0)).toBeCloseTo(2 / 256, 12)
    expect(signTest(2, 8)).toBeCloseTo(112 / 1024, 12)
    expect(signTest(0, 0)).toBe(1)
    expect(signTest(5100, 4900)).toBeCloseTo(0.046586, 5)
  })
})

test('pass@k is the share of k-sets that hold a right reply', () => {
  expect(passAtK(10, 3, 5)).toBeCloseTo(11 / 12, 12)
  for (let right = 0; right <= 7; right++) {
    for (let k = 1; k <= 7; k++) {
      const sets = Array.from({ length: 128 }, (_, bits) => bits).filter(
        (bits) => bits.toString(2).split('1').length === k + 1,
      )
      expect(passAtK(7, right, k)).toBeCloseTo(sets.filter((bits) => bits % 2 ** right > 0).length / sets.length, 12)
    }
  }
})

test.each([
  ['the commonest answer decides', ['4', '5', ' 4 '], 3, 1],
  ['a right minority loses', ['4', '5', '5'], 3, 0],
  ['no answer has no vote', [null, null, '4'], 3, 1],
  ['no votes is wrong', [null, null], 2, 0],
  ['a tie is shared', ['5', '4', '6', '7'], 4, 0.25],
  ['more replies than k make several votes', ['4', '4', '5', '5', '4'], 2, 0.5],
])('maj@k: %s', (_, answers, k, expected) => {
  const votes = answers.map((answer) => ({ answer, correct: answer?.trim() === '4' }))
  expect(majorityAtK(votes, k)).toBe(expected)
})
