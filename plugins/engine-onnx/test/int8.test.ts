// int8 rounds every activation, so the least difference between two computations grows to the size of that rounding.
import { createRandom, mean, type SampleRequest, type Sequence } from '@rlvr/core'
import { expect, test, vi } from 'vitest'
import * as quantize from '../src/worker/quantize.js'
import { everyModel, openEngine, worstError } from './rig.js'

const int8 = { precision: 'int8' } as const
const random = createRandom('int8')
const ids = (length: number) => Array.from({ length }, () => random.int(3, 300))
const system = ids(45)
const requests: SampleRequest[] = [1, 19, 40, 150, 7].map((length, at) => ({
  promptIds: at === 4 ? ids(length) : [...system, ...ids(length)],
  seeds: [1, 2, 3].slice(0, 1 + (at % 3)),
  maxTokens: 40 - 7 * at,
  temperature: 0.8,
}))
const sequences: Sequence[] = requests.map(({ promptIds }) => ({
  promptIds,
  tokens: ids(30),
  spans: [{ start: 0, end: 30, version: 0 }],
}))
const gapOf = (ours: { logprobs: number[] }[], theirs: { logprobs: number[] }[]) =>
  mean(ours.flatMap(({ logprobs }, at) => logprobs.map((value, t) => Math.abs(value - theirs[at].logprobs[t]))))
const drawnOf = (replies: { tokens: number[]; logprobs: number[] }[]) =>
  replies.map(({ tokens, logprobs }) => ({ tokens, logprobs }))

test.for(everyModel)(
  'on %s, a completion is the same to the bit alone, in a batch and in a small cache',
  async (family) => {
    const [engine, tight] = await Promise.all([
      openEngine(family, int8),
      openEngine(family, { ...int8, budget: 2 ** 17, threads: 2 }),
    ])
    const together = (await engine.sample(requests, 0, true)).map(drawnOf)
    expect((await tight.sample(requests, 0)).map(drawnOf)).toEqual(together)
    for (const at of [0, 3]) {
      engine.forget()
      const [alone] = await engine.sample([{ ...requests[at], seeds: [1] }], 0)
      expect(drawnOf(alone)).toEqual([together[at][0]])
    }
  },
)

test('a token is the same to the bit in a prompt as in a completion', async () => {
  const engine = await openEngine('llama', int8)
  const greedy = { ...requests[2], temperature: 0, seeds: [0], maxTokens: 40 }
  const [[{ tokens, logprobs }]] = await engine.sample([greedy], 0)
  engine.forget()
  const [[rest]] = await engine.sample(
    [{ ...greedy, promptIds: [...greedy.promptIds, ...tokens.slice(0, 30)], maxTokens: 10 }],
    0,
  )
  expect(rest.logprobs).toEqual(logprobs.slice(30))
})

/** Returns the larger gap of the two kinds of scores. */
async function expectNearFp32(family: (typeof everyModel)[number]) {
  const [exact, engine] = await Promise.all([openEngine(family), openEngine(family, int8)])
  const [scores, gradient] = [await exact.score(sequences, {}), await exact.gradient(sequences, {})]
  const control = gapOf(await exact.score(sequences, { weights: 'base' }), scores)
  const gaps = []
  for (const approximate of [false, true]) {
    const gap = gapOf(await engine.score(sequences, { approximate }), scores)
    const error = worstError(await engine.gradient(sequences, { approximate }), gradient)
    // A tiny random model is far more sensitive to rounding than a real one.
    expect(gap).toBeLessThan(control / 10)
    expect(error).toBeLessThan(0.2)
    gaps.push(gap)
  }
  return Math.max(...gaps)
}

test.for(everyModel)('on %s, scores and gradients are near those of fp32', async (family) => {
  await expectNearFp32(family)
})

test('an adapter of a higher rank has the gradient of fp32 too', async () => {
  const lora = { rank: 24, alpha: 24 }
  const [exact, engine] = [await openEngine('llama', { lora }), await openEngine('llama', { lora, ...int8 })]
  const optimizer = { learningRate: 0.01, beta1: 0.9, beta2: 0.99, epsilon: 1e-8, weightDecay: 0, maxGradNorm: 0 }
  await exact.update(sequences, { optimizer })
  await engine.setAdapter(exact.getAdapter())
  expect(worstError(await engine.gradient(sequences, {}), await exact.gradient(sequences, {}))).toBeLessThan(0.2)
})

test('scores that may be compared depend on their batch only in the fourth digit', async () => {
  const engine = await openEngine('llama', int8)
  const [together, alone] = [await engine.score(sequences, {}), await engine.score(sequences.slice(3, 4), {})]
  expect(gapOf(alone, together.slice(3))).toBeLessThan(5e-4)
})

test('a tiny step changes those scores a tiny bit, where it would round the approximate ones anew', async () => {
  const engine = await openEngine('llama', int8)
  const both = async () => [await engine.score(sequences, {}), await engine.score(sequences, { approximate: true })]
  const before = await both()
  engine.blend('policy', 1 - 1e-4, 'base')
  const [precise, rough] = (await both()).map((after, at) => gapOf(after, before[at]))
  expect(precise).toBeLessThan(rough / 10)
})

test("an approximate update reads the sampler's own logprobs off the tape", async () => {
  const engine = await openEngine('llama', int8)
  const [replies] = await engine.sample([requests[2]], 0, true)
  const sampled = replies.map(({ tokens }) => ({
    promptIds: requests[2].promptIds,
    tokens,
    spans: [{ start: 0, end: tokens.length, version: 0 }],
  }))
  expect(gapOf(await engine.score(sampled, { temperature: 0.8, approximate: true }), replies)).toBeLessThan(1e-5)
  const gap = gapOf(await engine.score(sampled, { temperature: 0.8 }), replies)
  expect(gap).toBeGreaterThan(1e-3)
  expect(gap).toBeLessThan(0.05)
})

test.for(['llama', 'gemma3'] as const)(
  'on %s, the unsigned weights of a processor without VNNI are as near fp32',
  async (family) => {
    const spy = vi.spyOn(quantize, 'levelType').mockClear().mockResolvedValueOnce('uint8')
    expect(await expectNearFp32(family)).toBeLessThan(0.1)
    expect(spy).toHaveBeenCalledOnce()
  },
)

test('an adapter that is not finite is not rounded into one that is', async () => {
  const engine = await openEngine('llama', int8)
  const adapter = structuredClone(engine.getAdapter())
  Object.values(adapter.modules)[0].b.data[0] = Number.NaN
  await engine.setAdapter(adapter)
  await expect(engine.sample(requests, 0)).rejects.toThrow(/not finite/)
  expect((await engine.score(sequences, {}))[0].logprobs.every(Number.isNaN)).toBe(true)
})
