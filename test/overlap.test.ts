// Grading while others are still being sampled, and sampling the next step while this one trains.
import {
  accepted,
  configure,
  type Entry,
  episodesOf,
  type HookName,
  type Host,
  mapEpisodes,
  rejected,
  type Sampler,
  type Verifier,
} from '@rlvr/core'
import buffer from '@rlvr/plugin-buffer'
import { describe, expect, test } from 'vitest'
import { stepMetrics } from '../plugins/store/src/metrics.js'
import { useEngine } from './support/shared-engine.js'
import { inline, trainToy } from './support/toy.js'

const engine = useEngine({ rank: 2 })
const train = (more: Entry[], host?: Partial<Host>) => trainToy([engine(), more], host)

const wrapped = (change: (inner: Sampler) => Partial<Sampler>): Entry =>
  inline(
    'wrapper',
    (ctx) => {
      const inner = ctx.get('sampler')
      ctx.provide('sampler', { ...inner, ...change(inner) })
    },
    { provides: ['sampler'], requires: [{ kind: 'sampler', id: 'engine' }] },
  )

const verifying = (verify: Verifier['verify'], requires: string[] = []): Entry =>
  inline('verifier', (ctx) => ctx.provide('verifier', { bounded: true, verify }), { provides: ['verifier'], requires })

describe('grading', () => {
  /** How many answers were verified before the sampler returned, how many in all, and how many there were. */
  async function countVerified(requires: string[] = []) {
    let [early, all] = [0, 0]
    const watched = wrapped((inner) => ({
      async sample(requests, options) {
        const replies = await inner.sample(requests, options)
        await new Promise(setImmediate)
        early = all
        return replies
      },
    }))
    const counting = verifying(() => (all++ % 2 ? accepted() : rejected('odd')), requires)
    const { reports } = await train([watched, counting, configure('run', { steps: 1 })])
    return { early, all, answers: episodesOf(reports[0].groups).filter(({ answer }) => answer !== null).length }
  }

  test('starts as each episode ends, and is not repeated', async () => {
    const { early, all, answers } = await countVerified()
    expect(early).toBeGreaterThan(0)
    expect(all).toBe(answers)
  })

  test('waits for the whole round if the verifier runs on an engine', async () => {
    const { early, all } = await countVerified(['learner'])
    expect([early, all > 0]).toEqual([0, true])
  })

  test('gives what it gives after sampling', async () => {
    const atOnce = wrapped((inner) => ({
      sample: (requests, options) => inner.sample(requests, { ...options, onReply: undefined }),
    }))
    const longer = configure('run', { steps: 2, groupSize: 6, maxTokens: 40, temperature: 3 })
    const [early, late] = [await train([longer]), await train([longer, atOnce])].map(({ reports }) =>
      JSON.stringify(reports.map(({ groups, updates }) => [groups, updates])),
    )
    expect(early).toBe(late)
  })

  test('sees what a rollout hook changed, in a copy or in place', async () => {
    const edit = inline('edit', (ctx) =>
      ctx.on('rollout', (groups) => {
        for (const { episodes } of groups) episodes[0]!.text = 'edited'
        return mapEpisodes(groups, (one) => (one.index === 1 ? { ...one, text: 'edited' } : one))
      }),
    )
    const verifier = verifying(({ answer }) => (answer === 'edited' ? accepted() : rejected('mismatch')))
    const { reports } = await train([edit, verifier, configure('run', { steps: 1 })])
    const right = episodesOf(reports[0].groups).filter(({ verdict }) => verdict?.verdict === 'accepted')
    expect(right.map(({ index }) => index)).toEqual([0, 1, 0, 1, 0, 1, 0, 1])
  })
})

describe('sampling ahead', () => {
  const overlapping = wrapped(() => ({ remote: { overlap: true } }))
  const versionsOf = ({ reports }: Awaited<ReturnType<typeof trainToy>>): number[] =>
    reports.map(({ groups }) => groups[0].episodes[0].spans[0].version)

  test("moves only the next step's tasks, which see that step's position", async () => {
    const seen: string[] = []
    const listener = inline('listener', (ctx) => {
      for (const name of ['tasks', 'rollout', 'advantages', 'stepEnd'] as HookName[]) {
        ctx.on(name, (_, { stageStep }) => void seen.push(`${name} ${stageStep}`))
      }
    })
    await train([overlapping, listener, configure('run', { steps: 2 })])
    expect(seen.join()).toBe('tasks 0,rollout 0,advantages 0,tasks 1,stepEnd 1,rollout 1,advantages 1,stepEnd 2')
  })

  test('counts towards the speed of the step that it was for', async () => {
    const [first, second] = (await train([overlapping, configure('run', { steps: 2 })])).reports
    expect([first.secondsAhead, second.seconds.sample]).toEqual([undefined, undefined])
    const { tokens, tokensPerSecond } = stepMetrics(second)
    expect(tokensPerSecond).toBe(tokens! / second.secondsAhead!)
  })

  test("keeps within the buffer's bound, and drops nothing", async () => {
    const said: string[] = []
    const host = { reporter: { progress() {}, message: ({ text }: { text: string }) => said.push(text) } }
    const within = await train([overlapping, { use: buffer, options: { epochs: 2, maxStaleness: 3 } }], host)
    expect([versionsOf(within), said]).toEqual([[0, 0, 2], []])
    expect(within.reports[2].metrics).toMatchObject({ staleness: 3, staleShare: 0 })

    const beyond = await train([overlapping, { use: buffer, options: { epochs: 2, maxStaleness: 2 } }], host)
    expect(versionsOf(beyond)).toEqual([0, 2, 4])
    expect(said).toEqual([expect.stringMatching(/needs a buffer.maxStaleness of 3/)])
  })

  test('fails the step that it was for, after the one before has been committed', async () => {
    let [calls, commits] = [0, 0]
    const failing = wrapped((inner) => ({
      remote: { overlap: true },
      sample: (requests) => (calls++ === 1 ? Promise.reject(new Error('no server')) : inner.sample(requests)),
    }))
    const counter = inline('counter', (ctx) => ctx.on('commit', () => commits++))
    await expect(train([failing, counter])).rejects.toThrow('no server')
    expect(commits).toBe(1)
  })

  test('is cancelled when training fails', async () => {
    let calls = 0
    const hanging = wrapped((inner) => ({
      remote: { overlap: true },
      sample: (requests, options) =>
        calls++ === 0
          ? inner.sample(requests)
          : new Promise((_, reject) => options!.signal!.addEventListener('abort', reject)),
    }))
    const breaker = inline('breaker', (ctx) => ctx.on('update', () => Promise.reject(new Error('broken'))))
    await expect(train([hanging, breaker])).rejects.toThrow('broken')
  })
})
