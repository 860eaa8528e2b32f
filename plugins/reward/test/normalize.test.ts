import {
  type Entry,
  type Group,
  type Kernel,
  mapEpisodes,
  type PluginState,
  type RewardedEpisode,
  resolvePlan,
  withKernel,
} from '@rlvr/core'
import { centred } from '@rlvr/core/helpers'
import { expect, test } from 'vitest'
import { normalize } from '../src/normalize.js'

/** Hands back the reward that it is given. */
const identity: Entry = {
  name: 'advantage',
  kernel: '^1.0.0',
  provides: ['advantage'],
  setup: (ctx) =>
    ctx.provide('advantage', {
      estimate: (groups) => mapEpisodes(groups, (one) => ({ ...one, advantage: one.reward.total })),
    }),
}

const group = (domain: string | undefined, totals: number[]): Group<RewardedEpisode> => ({
  task: { id: 'task', prompt: '', domain },
  episodes: totals.map((total) => ({ reward: { total, parts: {}, confidence: 1 }, verdict: null }) as RewardedEpisode),
})

const using = async <T>(options: Record<string, number>, work: (kernel: Kernel) => Promise<T>): Promise<T> =>
  withKernel(await resolvePlan({ plugins: [identity, { use: normalize, options }] }), {}, work)

async function step(kernel: Kernel, ...groups: Group<RewardedEpisode>[]): Promise<number[][]> {
  const batch = await (await kernel.get('advantage')).estimate(groups, kernel.position)
  return batch.map(({ episodes }) => episodes.map(({ advantage }) => advantage as number))
}

const near = (values: number[]) => values.map((value) => expect.closeTo(value, 9))

test('domains of any scale and offset come out alike, and the raw rewards stay as they were', () =>
  using({}, async (kernel) => {
    const groups = [group('small', [0, 1]), group('large', [1e9, 1e9 + 100]), group(undefined, [-3, 5])]
    expect(await step(kernel, ...groups)).toEqual(groups.map(() => near([-1, 1])))
    expect(groups[1]!.episodes[0]!.reward.total).toBe(1e9)
    expect(kernel.reported).toMatchObject({
      'domain/small/reward': 0.5,
      'domain/large/spread': 50,
      'domain/other/episodes': 2,
    })
  }))

test('earlier steps count by their decay', () =>
  using({ decay: 0.5 }, async (kernel) => {
    await step(kernel, group('a', [0, 4]))
    await step(kernel, group('b', [7, 9]))
    // Weights 0.5, 0.5, 1 and 1 on 0, 4, 1 and 9: mean 4, and variance (8 + 0 + 9 + 25) / 3.
    expect(await step(kernel, group('a', [1, 9]))).toEqual([near([-3 / Math.sqrt(14), 5 / Math.sqrt(14)])])
  }))

test('a tied group stays exactly tied, and a near tie is not blown up', () =>
  using({}, async (kernel) => {
    const [tied, , close] = await step(kernel, group('a', [0.1, 0.1, 0.1]), group('a', [0, 1]), group('b', [1, 1.002]))
    expect(centred(tied!)).toEqual([0, 0, 0])
    expect(close).toEqual(near([-0.01, 0.01]))
    expect(await step(kernel)).toEqual([])
  }))

test('a checkpoint holds the running figures', async () => {
  const state: PluginState = {}
  const unbroken = await using({}, async (kernel) => {
    await step(kernel, group('__proto__', [0, 1, 1]))
    await kernel.emit('checkpoint', state)
    return step(kernel, group('__proto__', [0, 3]))
  })
  const resumed = await using({}, async (kernel) => {
    await kernel.start()
    await kernel.emit('restore', JSON.parse(JSON.stringify(state)))
    return step(kernel, group('__proto__', [0, 3]))
  })
  expect(resumed).toEqual(unbroken)
})
