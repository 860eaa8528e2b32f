// An environment that throws, hangs or flakes costs at most its own episode, and every episode is closed.
import {
  type Action,
  configure,
  type Environment,
  episodesOf,
  mapEpisodes,
  peek,
  rollOut,
  type Transition,
} from '@rlvr/core'
import { amend } from '@rlvr/core/helpers'
import { byteTokenizer, scriptedSampler } from '@rlvr/core/testing'
import { klPenalty } from '@rlvr/plugin-ppo'
import { describe, expect, test, vi } from 'vitest'
import { scratch } from './support/scratch.js'
import { readLines, tinyProject, tinyRun } from './support/tiny-run.js'
import { inline, trainToy } from './support/toy.js'

const never = () => new Promise<never>(() => {})
const quiet = { reporter: { message() {}, progress() {} } }
const again = (text: string): Transition => ({ done: false, observation: { ids: byteTokenizer.encode(text), text } })

/** `step` also gets the turn, and the number of the call over all episodes. `closes` has a count for each attempt. */
function counting(step: (action: Action, turn: number, call: number) => unknown, onReset = (_: number): unknown => 0) {
  const closes: number[] = []
  let [resets, calls] = [0, 0]
  const environment: Environment = {
    async reset() {
      await onReset(++resets)
      const at = closes.push(0) - 1
      let turn = 0
      return { promptIds: [1], step: (action) => step(action, turn++, ++calls) as never, close: () => closes[at]++ }
    },
  }
  return { environment, closes }
}

async function play(
  environment: Environment,
  replies: string[],
  { signal = new AbortController().signal, maxTokens = 99 } = {},
) {
  const said: string[] = []
  const reporter = { message: ({ text }) => said.push(text), progress() {} }
  const context = { settings: { environmentTimeout: 0.2, retrySeconds: 5 }, host: { signal, reporter } }
  const players = { environment, sampler: scriptedSampler(replies), tokenizer: byteTokenizer, context }
  const options = { groupSize: replies.length, seed: 0, temperature: 1, maxTokens }
  const episodes = episodesOf(await rollOut([{ id: 't', prompt: '', reference: '{}' }], players, options))
  return {
    episodes,
    said,
    rulings: episodes.map(({ ruling }) => ruling && `${ruling.verdict} ${ruling.details?.failure}`),
  }
}

const allOnce = (closes: number[]) => expect(new Set(closes)).toEqual(new Set([1]))

describe('blame', () => {
  test('a throw, a wait, a busy loop and a malformed result each reject the completion that causes it', async () => {
    const { environment, closes } = counting(({ text }) => {
      if (text === 'throw') throw new Error('HTTP 400')
      if (text === 'HTTP 429') throw new Error(`no such move: ${text}`)
      while (text === 'loop');
      return text === 'wait' ? never() : text === 'nothing' ? undefined : { done: true }
    })
    const { rulings } = await play(environment, ['fine', 'throw', 'HTTP 429', 'wait', 'loop', 'nothing'])
    const [error, timeout] = ['rejected error', 'rejected timeout']
    expect(rulings).toEqual([undefined, error, error, timeout, timeout, error])
    allOnce(closes)
  })

  test('a completion with no rival is judged against the reference', async () => {
    const { environment } = counting(({ text }) => ({ done: !!JSON.parse(text) }))
    expect((await play(environment, ['junk'])).rulings).toEqual(['rejected error'])
  })

  test('a row that fails whatever is played, or at its reset, is unscorable', async () => {
    const fail = () => Promise.reject(new Error('no such level'))
    for (const { environment } of [counting(fail), counting(() => ({ done: true }), fail)]) {
      expect((await play(environment, ['a', 'b'])).rulings).toEqual(['unscorable error', 'unscorable error'])
    }
  })
})

describe('a passing fault', () => {
  const game = (turn: number) => (turn < 2 ? again(`turn ${turn}`) : { done: true })

  test('leaves the episodes as they would have been', async () => {
    const faults = {
      2: () => Promise.reject(new Error('boom')),
      6: never,
      9: () => Promise.reject(new Error('HTTP 503')),
    }
    const flaky = counting(
      (_, turn, call) => faults[call]?.() ?? game(turn),
      (reset) => faults[reset]?.(),
    )
    const steady = counting((_, turn) => game(turn))
    const replies = ['a', 'b', 'c']
    expect((await play(flaky.environment, replies)).episodes).toEqual(
      (await play(steady.environment, replies)).episodes,
    )
    expect(flaky.closes.length).toBeGreaterThan(3)
    allOnce(flaky.closes)
  })

  test('makes an episode unscorable if its replay goes another way', async () => {
    const { environment } = counting((_, turn, call) => (call === 2 ? Promise.reject('boom') : game(turn && call)))
    const drifting = counting((_, turn, call) =>
      call === 2 ? Promise.reject('boom') : turn ? { done: true } : again(`${call}`),
    )
    expect((await play(environment, ['a'])).rulings).toEqual([undefined])
    expect((await play(drifting.environment, ['a'])).episodes[0].ruling).toMatchObject({
      verdict: 'unscorable',
      reason: 'boom, and the same seed and actions then gave a different episode',
    })
  })
})

describe('close', () => {
  test('follows the length cap, a look at the prompt and an interrupt, also through a wrapper', async () => {
    const controller = new AbortController()
    const { environment: inner, closes } = counting(({ text }) => {
      if (text !== 'stop') return again('go on')
      controller.abort()
      return never()
    })
    const environment: Environment = { reset: async (...args) => amend(await inner.reset(...args), {}) }
    expect((await play(environment, ['a'], { maxTokens: 12 })).episodes[0].stop).toBe('length')
    await peek(environment, { id: 't', prompt: '' })
    await expect(play(environment, ['a', 'stop'], controller)).rejects.toMatchObject({ name: 'AbortError' })
    expect(closes).toEqual([1, 1, 1, 1])
  })

  test('reaches an episode that opens after its deadline', async () => {
    let release = () => {}
    const slow = new Promise<void>((resolve) => (release = resolve))
    const { environment, closes } = counting(
      () => ({ done: true }),
      (reset) => reset === 1 && slow,
    )
    expect((await play(environment, ['a'])).rulings).toEqual([undefined])
    release()
    await vi.waitFor(() => expect(closes).toEqual([1, 1]))
  })

  test('that throws or hangs is a warning', async () => {
    for (const close of [never, () => Promise.reject(new Error('stuck'))]) {
      const { rulings, said } = await play({ reset: () => ({ promptIds: [1], step: () => ({ done: true }), close }) }, [
        'a',
      ])
      expect([rulings, said]).toEqual([[undefined], [expect.stringMatching(/could not be closed: (stuck|timed out)/)]])
    }
  })
})

describe('in training', () => {
  const using = (environment: Environment) => ({
    id: 'environment',
    use: inline('own', (ctx) => ctx.provide('environment', environment), { provides: ['environment'] }) as never,
  })
  const failingOn = (isBad: (token: number) => boolean) =>
    using(
      counting(({ tokens }) => (isBad(tokens[0]) ? Promise.reject(new Error('bad move')) : { done: true })).environment,
    )

  test('a failure is counted, and gets the lowest reward even where it would dodge a penalty', async () => {
    const penalty = { bounded: true, score: ({ episode }) => (episode.ruling ? 0 : -1 - episode.index) }
    const more = [
      failingOn((token) => token % 8 === 0),
      configure('reward', { parts: { penalty } }),
      configure('run', { steps: 1 }),
    ]
    const [{ groups, metrics }] = (await trainToy(more, quiet)).reports
    expect(metrics.environmentFailures).toBe(episodesOf(groups).filter(({ tokens }) => tokens[0] % 8 === 0).length)
    for (const { episodes } of groups) {
      const lowest = Math.min(...episodes.map(({ reward }) => reward!.total))
      for (const { ruling, reward } of episodes) if (ruling) expect(reward!.total).toBe(lowest)
      expect(lowest).toBeLessThan(-10)
    }
  })

  test("a hook's penalty does not lift a failure above its rivals, and a failed reset spares none the KL penalty", async () => {
    const { environment } = counting(({ tokens }) =>
      tokens[0] % 8 === 0 ? Promise.reject('bad move') : { done: true },
    )
    const seeds: number[] = []
    const reset: Environment['reset'] = (task, options) => {
      seeds.push(options.seed)
      return options.seed === seeds[0] ? Promise.reject('no level') : environment.reset(task, options)
    }
    const fine = inline('fine', (ctx) =>
      ctx.on('reward', (groups) =>
        mapEpisodes(groups, (one) => (one.ruling ? one : { ...one, reward: { ...one.reward!, total: -5 } })),
      ),
    )
    const more = [
      using({ reset }),
      fine,
      klPenalty,
      configure('advantage', { method: 'reinforce++' }),
      configure('run', { steps: 1 }),
    ]
    const [{ groups, batch }] = (await trainToy(more, quiet)).reports
    expect(groups.map(({ episodes }) => episodes[0].tokens.length > 0)).toEqual([false, true, true, true])
    expect(episodesOf(batch).some(({ ruling }) => ruling)).toBe(true)
    for (const { reward, tokenRewards } of episodesOf(batch)) expect([reward.total, !!tokenRewards]).toEqual([-5, true])
  })

  test('common failures stop the run, with the cause', async () => {
    const failing = trainToy([failingOn(() => true)], quiet)
    await expect(failing).rejects.toThrow(/64 of the last 64 episodes.*"environment: bad move"/)
  })

  test('a run opens no episode that it does not close', async () => {
    const { environment, closes } = counting(() => ({ done: true }))
    const folder = tinyProject(scratch())
    const extra = [using(environment), { id: 'environment', options: { prefill: null } }]
    expect(await tinyRun(folder, { out: 'run', steps: 1, extra })).toMatchObject({ status: 'finished' })
    expect(closes.length).toBeGreaterThan(50)
    allOnce(closes)
  })
})

test("what a plugin reports in stepEnd is on that step's line", async () => {
  const folder = tinyProject(scratch())
  await tinyRun(folder, { out: 'run', steps: 3 }, (ctx) => ctx.on('stepEnd', ({ step }) => ctx.report({ mine: step })))
  expect(readLines(folder, 'run/metrics.jsonl').map(({ mine }) => mine)).toEqual([1, 2, 3])
})
