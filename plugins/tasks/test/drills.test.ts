import type { Split } from '@rlvr/core/helpers'
import { expect, test } from 'vitest'
import { drillAt } from '../src/drills.js'
import { operations } from '../src/stories.js'

const options = { operations, maxTerm: 9, maxFactor: 9, testShare: 0.2 }
const list = (seed: number, split: Split, count = 2000) =>
  Array.from({ length: count }, (_, at) => drillAt(options, seed, split, at))

test('the reference is what the numbers in the story give', () => {
  for (const { prompt, reference, domain } of list(0, 'train')) {
    const [a, b] = String(prompt).match(/\d+/g)!.map(Number)
    expect(reference).toBe(String({ add: a + b, subtract: a - b, multiply: a * b, divide: a / b }[domain!]))
  }
})

test('no calculation is in two splits, in any order or inverted, whatever the seeds', () => {
  const facts = (['train', 'validation', 'test'] as const).map((split, seed) => {
    const family = ({ prompt, reference, domain }: ReturnType<typeof drillAt>) =>
      `${/add|subtract/.test(domain!)} ${[...String(prompt).match(/\d+/g)!, reference].sort()}`
    return new Set(list(seed, split).map(family))
  })
  expect(facts.every(({ size }) => size > 2)).toBe(true)
  expect(new Set(facts.flatMap((set) => [...set])).size).toBe(facts[0].size + facts[1].size + facts[2].size)
})

test.each([0.3, 0.4, 0.5])(
  'a test share of %s takes pairs from training only, and shares none with it',
  (testShare) => {
    const pairs = (split: Split, share = testShare) => {
      const sums = { ...options, operations: ['add'] as const, testShare: share }
      const tasks = Array.from({ length: 1000 }, (_, at) => drillAt(sums, 0, split, at))
      return [...new Set(tasks.map(({ prompt }) => String(String(prompt).match(/\d+/g)!.sort())))].sort()
    }
    expect(pairs('test', 0.2)).toEqual(['2,5', '3,3', '4,9', '5,7', '5,8', '6,9'])
    expect(pairs('test')).toEqual(expect.arrayContaining(pairs('test', 0.2)))
    expect(pairs('test').length).toBeGreaterThan(6)
    expect(pairs('validation')).toEqual(pairs('validation', 0.2))
    expect(pairs('train').filter((pair) => pairs('test').includes(pair))).toEqual([])
  },
)

test('a seed fixes the problems', () => {
  expect(list(1, 'test', 20)).toEqual(list(1, 'test', 20))
  expect(list(1, 'test', 20)).not.toEqual(list(2, 'test', 20))
})
