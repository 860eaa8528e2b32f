import { createRandom, type Entry, resolvePlan, sum, use, withKernel } from '@rlvr/core'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { groupOf, sampleOf } from '../../../test/support/samples.js'
import { reinforcePlusPlus } from '../src/advantages.js'
import { advantage, dynamicSampling, groupEstimators, overlong } from '../src/index.js'
import type { LossOptions } from '../src/loss-options.js'
import { policyLoss } from '../src/losses.js'

const close = (values: number[]) => values.map((value) => expect.closeTo(value, 6))
const started = async <T>(plugins: Entry[], settings: object, work: Parameters<typeof withKernel<T>>[2]) =>
  withKernel(await resolvePlan({ plugins, ...settings }), {}, async (kernel) => kernel.start().then(() => work(kernel)))

describe('advantages', () => {
  test('match their worked values', () => {
    expect(groupEstimators.grpo([1, 0, 0, 0], 0)).toEqual([1.5, -0.5, -0.5, -0.5])
    expect(groupEstimators['dr-grpo']([1, 0, 0, 0])).toEqual([0.75, -0.25, -0.25, -0.25])
    expect(groupEstimators.rloo([1, 0, 0, 0])).toEqual(close([1, -1 / 3, -1 / 3, -1 / 3]))
    // Returns are [0.5, 1] and [0], so the mean is 0.5 and the spread 0.5.
    expect(reinforcePlusPlus([[0, 1], [0]], 0.5)).toEqual([close([0, 1]), close([-1])])
  })

  test('are exactly 0 for any tie', () => {
    const property = fc.property(
      fc.double({ min: -1e6, max: 1e6, noNaN: true }),
      fc.integer({ min: 1, max: 17 }),
      (reward, size) => {
        const rewards = new Array(size).fill(reward)
        const all = [
          ...Object.values(groupEstimators).map((estimate) => estimate(rewards, 0)),
          ...reinforcePlusPlus(
            rewards.map((one) => [one]),
            1,
          ),
        ]
        return all.flat().every((value) => value === 0)
      },
    )
    fc.assert(property, { seed: 1 })
  })

  test('count token rewards, and the baseline variant removes the group mean', async () => {
    const estimate = (method: string, groups: ReturnType<typeof groupOf>[]) =>
      started([{ use: advantage, options: { method } }], {}, async (kernel) =>
        (await (await kernel.get('advantage')).estimate(groups, kernel.position)).flatMap(({ episodes }) =>
          episodes.map((one) => one.advantage),
        ),
      )
    const charged = groupOf([1, 1], 2)
    charged.episodes[0].tokenRewards = [-0.5, -0.5]
    expect(await estimate('dr-grpo', [charged])).toEqual([-0.5, 0.5])
    const [a, b, c, d] = await estimate('reinforce++-baseline', [groupOf([1, 0], 1), groupOf([11, 10], 1)])
    expect([a, b]).toEqual([c, d])
    expect(a).toEqual(close([Math.sqrt(3) / 2]))
  })
})

const methods = ['grpo', 'dr-grpo', 'dapo', 'ppo', 'gspo', 'cispo'] as const

describe.for(methods)('the %s loss', (method) => {
  test.for<Partial<LossOptions>>([
    {},
    { kl: 0.3, entropy: 0.1, importanceCap: 1.2, dualClip: 1.5 },
    ...(method === 'cispo' ? [] : [{ kl: 0.3, klCorrection: true }]),
  ])('has the derivative that finite differences give (%j)', (more) => {
    const random = createRandom(method)
    const noise = (base: number[], size: number) => base.map((value) => value + size * (random.next() - 0.5))
    for (let trial = 0; trial < 60; trial++) {
      const old = noise(new Array(random.int(1, 6)).fill(-3), 2)
      const logprobs = noise(old, random.pick([0.0005, 0.3, 4]))
      const entropy = noise(old.map(Math.abs), 1)
      const advantage =
        trial % 2
          ? random.next() - 0.5
          : noise(
              old.map(() => 0),
              2,
            )
      const sample = sampleOf(old.length, {
        advantage,
        oldLogprobs: old,
        logprobs: noise(old, 1),
        referenceLogprobs: noise(old, 1),
      })
      const term = policyLoss({ method, maxTokens: 8, ...more }).prepare([sample, sampleOf(5)])
      const { dLogprobs, dEntropy } = term(sample, { logprobs, entropy })
      const h = 1e-7
      for (const t of logprobs.keys()) {
        const moved = (by: number) => logprobs.with(t, logprobs[t] + by)
        // CISPO's weight is a constant, so the old logprob and the sampler's move along and the ratios stay put.
        const held = (by: number) =>
          method === 'cispo'
            ? {
                ...sample,
                oldLogprobs: old.with(t, old[t] + by),
                logprobs: sample.logprobs.with(t, sample.logprobs[t] + by),
              }
            : sample
        const at = (by: number) => term(held(by), { logprobs: moved(by), entropy }).value
        expect(dLogprobs?.[t]).toBeCloseTo((at(h) - at(-h)) / (2 * h), 6)
        const withEntropy = (by: number) => term(sample, { logprobs, entropy: entropy.with(t, entropy[t] + by) }).value
        expect(dEntropy?.[t] ?? 0).toBeCloseTo((withEntropy(h) - withEntropy(-h)) / (2 * h), 6)
      }
    }
  })

  test('stays finite when a log-ratio is huge', () => {
    const sample = sampleOf(2, { advantage: -1, oldLogprobs: [-900, -1], referenceLogprobs: [-1, -1] })
    const loss = policyLoss({ method, maxTokens: 8, kl: 0.1 })
    const { value, dLogprobs = [] } = loss.prepare([sample])(sample, { logprobs: [-1, -800], entropy: [0, 0] })
    expect([value, ...dLogprobs].every(Number.isFinite)).toBe(true)
  })
})

test('tied samples are inert, yet count in the normaliser', () => {
  const [live, tied] = [sampleOf(2, { advantage: 1 }), sampleOf(6, { advantage: 0 })]
  const loss = policyLoss({ method: 'dapo', maxTokens: 8 })
  expect([live, tied].map(loss.inert)).toEqual([false, true])
  expect(loss.prepare([live, tied])(live, { logprobs: [-1, -1], entropy: [0, 0] }).dLogprobs).toEqual([-1 / 8, -1 / 8])
  expect(policyLoss({ method: 'dapo', maxTokens: 8, kl: 0.1 }).inert(tied)).toBe(false)
})

test('importance sampling scales the policy term by the capped ratio', () => {
  const sample = sampleOf(2, { advantage: 1, logprobs: [-1 + Math.LN2, -5] })
  const term = policyLoss({ method: 'dapo', maxTokens: 8, importanceCap: 2 }).prepare([sample])
  expect(term(sample, { logprobs: [-1, -1], entropy: [0, 0] }).dLogprobs).toEqual(close([-0.25, -1]))
})

test('dynamic sampling judges by correctness, and gives up after its rounds', async () => {
  const [mixed, formatOnly] = [groupOf([1, 0]), groupOf([0, 0])]
  formatOnly.episodes[0].reward.total = 0.2
  await started([use(dynamicSampling, { options: { maxRounds: 2 } })], { prompts: 2 }, async (kernel) => {
    expect(await kernel.emit('selectGroups', [formatOnly, mixed])).toEqual([mixed])
    expect(await kernel.emit('selectGroups', [mixed, mixed, mixed])).toHaveLength(2)
    expect(await kernel.emit('refill', { selected: [mixed], rounds: 1 })).toBe(true)
    expect(await kernel.emit('refill', { selected: [mixed], rounds: 2 })).toBeUndefined()
    expect(await kernel.emit('refill', { selected: [mixed, mixed], rounds: 1 })).toBeUndefined()
  })
})

test('overlong shaping grows over the buffer, and the filter masks cut-off replies', async () => {
  const group = { ...groupOf([]), episodes: [sampleOf(80), sampleOf(90), sampleOf(100, { stop: 'length' })] }
  await started([use(overlong, { options: { filter: true } })], { maxTokens: 100 }, async (kernel) => {
    const [{ episodes }] = await kernel.emit('reward', [group])
    expect(episodes.map(({ reward }) => reward?.parts.overlong)).toEqual([0, -0.5, -1])
    expect(sum(episodes.map(({ reward }) => reward?.total ?? 0))).toBe(-1.5)
    expect((await kernel.emit('advantages', [group]))[0].episodes).toHaveLength(2)
  })
})
