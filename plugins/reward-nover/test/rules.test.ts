import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { groupRewards, reasoningPerplexity } from '../src/index.js'
import { readText, replyOf } from '../src/slots.js'
import { payFor, weightAt } from '../src/steering.js'

const tags = { reasoning: 'think', answer: 'answer' }

describe('group rewards', () => {
  const group = [{ perplexity: 2, length: 10 }, { perplexity: 3, length: 30 }, { perplexity: 4, length: 20 }, null]
  const totals = (...given: Parameters<typeof groupRewards>) => groupRewards(...given).map(({ total }) => total)
  const near = (values: number[]) => values.map((value) => expect.closeTo(value, 12))

  test('match the worked example', () => {
    expect(totals(group)).toEqual(near([3, 5 / 3, 4 / 3, 0]))
    expect(groupRewards(group)[1]!.parts).toEqual({ format: 1, rank: 2 / 3, efficiency: 0 })
  })

  test('take weights, and a top k', () => {
    expect(totals(group, { format: 0.5, rank: 3, efficiency: 0.25 })).toEqual(near([3.75, 2.5, 1.5, 0]))
    expect(totals(group, {}, 2)).toEqual(near([3, 5 / 3, 1, 0]))
  })

  test('break a tie by order, and pay no efficiency for it', () => {
    expect(totals([null, { perplexity: 2, length: 9 }, { perplexity: 2, length: 3 }])).toEqual([0, 2, 1.5])
  })

  test('pay a lone reply for format and rank only', () => {
    expect(totals([null, group[0]!])).toEqual([0, 2])
    expect(totals([null, null])).toEqual([0, 0])
  })

  test('do not change with malformed replies or with the scale of perplexity', () => {
    const contender = fc.record({ perplexity: fc.integer({ min: 1, max: 6 }), length: fc.nat(5) })
    const property = fc.property(fc.array(fc.option(contender)), (mixed) => {
      const valid = mixed.flatMap((one) => (one ? { ...one, perplexity: one.perplexity ** 3 } : []))
      expect(totals(mixed).filter((total) => total > 0)).toEqual(totals(valid))
      const ranks = groupRewards(valid).map(({ parts }) => Math.round(parts.rank * valid.length))
      expect(ranks.sort((a, b) => a - b)).toEqual(valid.map((_, at) => at + 1))
    })
    fc.assert(property, { seed: 7 })
  })
})

test.for([
  [0, 1],
  [1, 1],
  [10, 2],
  [1000, 4],
])('reasoning of %d tokens divides the NLL by %d', ([length, divisor]) => {
  expect(reasoningPerplexity(2, length!)).toBeCloseTo(Math.exp(2 / divisor!), 12)
})

test.for([
  ['<think>a</think><answer>b</answer>', undefined, 'a'],
  ['\n <think>\n a < b \n</think>\n\n<answer> b </answer>\n', undefined, 'a < b'],
  ['<think></think><answer></answer>', undefined, ''],
  ['<think><plan>a</plan></think><answer>b</answer>', undefined, '<plan>a</plan>'],
  ['', 'missing-tag', ''],
  ['just prose', 'missing-tag', 'just prose'],
  ['<think>cut off', 'missing-tag', 'cut off'],
  ['<think>a</think><answer>cut off', 'missing-tag', 'a'],
  ['<THINK>a</THINK><answer>b</answer>', 'missing-tag', ''],
  ['<think>a<think>b</think></think><answer>c</answer>', 'repeated-tag', 'ab'],
  ['<think>a<think>b</think><answer>c</answer>', 'repeated-tag', 'ab'],
  ['<think>a< Think >b</think><answer>c</answer>', 'repeated-tag', 'a'],
  ['<think>a</think><answer>b</answer><answer>c</answer>', 'repeated-tag', 'a'],
  ['<think>a<answer>b</answer></think><answer>b</answer>', 'repeated-tag', 'a'],
  ['<think>a<answer>b</answer></think>', 'nested-tag', 'a'],
  ['<think>a<answer></think>b</answer>', 'nested-tag', 'a'],
  ['<answer>b</answer><think>a</think>', 'out-of-order', ''],
  ['So <think>a</think><answer>b</answer>', 'text-outside', 'a'],
  ['<think>a</think> so <answer>b</answer>', 'text-outside', 'a'],
  ['<think>a</think><answer>b</answer>.', 'text-outside', 'a'],
])('%j has the fault %s', ([text, fault, reasoning]) => {
  expect(readText(text!, tags)).toEqual({ fault, reasoning })
})

test('empty blocks can be refused', () => {
  expect(readText('<think>a</think><answer> </answer>', tags, false).fault).toBe('empty')
  expect(readText('<think>\n</think><answer>b</answer>', tags, false).fault).toBe('empty')
})

test('a huge reply is read', () => {
  for (const junk of ['<', '< ', '<think>', ' ']) {
    expect(readText(`<${junk.repeat(200_000)}`, tags).fault).toBeDefined()
  }
})

test("a plain-text model's turn ends where it begins the user's", () => {
  const text = '<think>a</think><answer>b</answer>\nUser:'
  expect(readText(replyOf({ text, stop: 'stop' }), tags).fault).toBeUndefined()
  expect(readText(replyOf({ text, stop: 'length' }), tags).fault).toBe('text-outside')
})

test('a weight follows its points', () => {
  expect([0, 10, 15, 20, 60, 100, 999].map((step) => weightAt({ 100: -1, 10: 0, 20: 1 }, step))).toEqual([
    0, 0, 0.5, 1, 0, -1, -1,
  ])
  expect(weightAt(0.3, 5)).toBe(0.3)
})

test('a negative weight pays for absence, so that it never makes a malformed reply the better one', () => {
  expect([payFor(2, 1), payFor(2, 0), payFor(-2, 1), payFor(-2, 0)]).toEqual([2, 0, 0, 2])
})
