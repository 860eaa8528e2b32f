import { configure, episodesOf, type HookName, mapEpisodes, mean, rollOut, type Sample } from '@rlvr/core'
import { byteTokenizer, scriptedSampler } from '@rlvr/core/testing'
import buffer from '@rlvr/plugin-buffer'
import critic, { klPenalty } from '@rlvr/plugin-ppo'
import { describe, expect, test } from 'vitest'
import { inline, trainToy } from './support/toy.js'

const quiet = { reporter: { message() {}, progress() {} } }

test('hooks fire in the order of a run', async () => {
  const names =
    'runStart stageStart tasks rollout verification reward selectGroups refill advantages update stepEnd report stop commit stageEnd runEnd'.split(
      ' ',
    )
  const seen: string[] = []
  const listener = inline('listener', (ctx) => {
    for (const name of names.toReversed()) ctx.on(name as HookName, () => void seen.push(name))
  })
  await trainToy([listener, configure('run', { steps: 1 })])
  expect(seen).toEqual(names)
})

test('a plugin stops the run, with its reason', async () => {
  const stopper = inline('stopper', (ctx) => ctx.on('stop', ({ step }) => (step === 2 ? 'enough' : undefined)))
  expect(await trainToy([stopper])).toMatchObject({ status: 'finished', steps: 2, reason: 'enough' })
})

test('an interrupt still ends the run and closes its plugins', async () => {
  const [controller, seen] = [new AbortController(), [] as string[]]
  const presser = inline('presser', (ctx) => {
    ctx.on('tasks', (_, { step }) => void (step === 1 && controller.abort()))
    ctx.on('runEnd', ({ status }) => seen.push(status))
    ctx.onDispose(() => seen.push('closed'))
  })
  expect(await trainToy([presser], { signal: controller.signal })).toMatchObject({ status: 'interrupted', steps: 1 })
  expect(seen).toEqual(['interrupted', 'closed'])
})

test('unscorable episodes stay out of the baseline', async () => {
  const spoil = inline('spoil', (ctx) =>
    ctx.on('reward', (groups) =>
      mapEpisodes(groups, (one) => ({ ...one, reward: one.index < 14 ? null : { ...one.reward!, total: one.index } })),
    ),
  )
  const { reports } = await trainToy([spoil, configure('advantage', { method: 'dr-grpo' })])
  expect(reports[0].batch[0].episodes.map(({ advantage }) => advantage)).toEqual([-0.5, 0.5])
  expect(reports[0].groups[0].episodes).toHaveLength(16)
})

test('a step of tied groups makes no update, and the run goes on', async () => {
  const tie = inline('tie', (ctx) =>
    ctx.on('reward', (groups) => mapEpisodes(groups, (one) => ({ ...one, reward: { ...one.reward!, total: 0.1 } }))),
  )
  expect((await trainToy([tie])).reports.map(({ updates }) => updates)).toEqual([[], [], []])
})

const poison = (when: (step: number) => boolean) =>
  inline('poison', (ctx) =>
    ctx.on('advantages', (groups, { step }) =>
      when(step) ? mapEpisodes(groups, (one) => ({ ...one, advantage: Number.NaN })) : groups,
    ),
  )

test('a non-finite update is skipped, and several in a row end the run', async () => {
  const { reports } = await trainToy([poison((step) => step === 1)], quiet)
  expect(reports.map(({ updates }) => updates[0].applied)).toEqual([true, false, true])
  await expect(trainToy([poison(() => true)], quiet)).rejects.toThrow(/3 updates in a row were not finite/)
})

test('the critic never steps ahead of the policy', async () => {
  const { reports } = await trainToy([{ use: critic, id: 'advantage' }, poison((step) => step === 1)], quiet)
  expect(reports.map(({ metrics }) => 'valueLoss' in metrics)).toEqual([true, false, true])
})

test('the learner trains on the ids as sampled, at the same temperature, and replies differ', async () => {
  const { reports } = await trainToy([configure('run', { temperature: 0.7, maxTokens: 12 })])
  for (const { updates, groups } of reports) {
    expect(updates[0].metrics.samplerGap).toBeLessThan(1e-4)
    // Groups 0 and 2 hold the same task. Shared seeds would make them, or a group's replies, copies.
    const replies = episodesOf([groups[0], groups[2]]).map(({ tokens }) => String(tokens))
    expect(new Set(replies).size).toBeGreaterThan(replies.length / 2)
  }
})

describe('the buffer', () => {
  const watch = (batches: Sample[][]) => inline('watch', (ctx) => ctx.on('update', ({ batch }) => batches.push(batch)))
  const once = configure('run', { steps: 1 })

  test('shows every sample once an epoch, against the logprobs that it had when fresh', async () => {
    const batches: Sample[][] = []
    const { reports } = await trainToy([{ use: buffer, options: { epochs: 2, minibatches: 3 } }, watch(batches), once])
    expect([batches.length, batches.slice(0, 3).flat().length, new Set(batches.slice(0, 3).flat()).size]).toEqual([
      6, 64, 64,
    ])
    expect(reports[0].updates.every(({ metrics }) => metrics.samplerGap < 1e-4)).toBe(true)
    expect(reports[0].updates.at(-1)?.metrics.clipShare).toBeGreaterThan(0)
    expect(reports[0].metrics).toMatchObject({ staleness: 5, staleShare: 0 })
  })

  test('drops what is too stale, and counts it', async () => {
    const { reports } = await trainToy([{ use: buffer, options: { epochs: 4, maxStaleness: 1 } }, once], quiet)
    expect(reports[0].updates).toHaveLength(2)
    expect(reports[0].metrics).toMatchObject({ staleness: 1, staleShare: 0.5 })
  })
})

test('the KL penalty starts at 0, charges drift, and adapts its weight', async () => {
  const { reports } = await trainToy([
    { use: klPenalty, options: { weight: 0.1, target: 100, horizon: 64 } },
    configure('run', { steps: 6 }),
  ])
  const charge = (step: number) => mean(episodesOf(reports[step].batch).flatMap(({ tokenRewards }) => tokenRewards!))
  expect(charge(0)).toBeCloseTo(0, 9)
  expect(charge(5)).toBeLessThan(0)
  expect(reports[2].metrics.klWeight).toBeCloseTo(0.1 * 0.8 ** 2)
})

test.for([
  ['that adapts carries on from its saved weight', { target: 100 }, { klPenalty: { weight: 0.3 } }, 0.3],
  ['that is fixed takes its option', {}, { klPenalty: { weight: 0.3 } }, 0.1],
  ['that was not there before starts at its option', { target: 100 }, {}, 0.1],
] as const)('on resume, a KL penalty %s', async ([, options, state, weight]) => {
  const position = { stage: 0, step: 2, stageStep: 2, version: 0 }
  const saved = inline('saved', (ctx) => ctx.on('resume', () => ({ position, state })), { lifetime: 'run' })
  const { reports } = await trainToy([saved, { use: klPenalty, options: { weight: 0.1, ...options } }])
  expect(reports[0].metrics.klWeight).toBe(weight)
})

describe('episodes of several turns', () => {
  const observation = { ids: byteTokenizer.encode('[ok]'), text: '[ok]' }
  const environment = {
    reset: () => ({
      promptIds: [1],
      demonstrate: () => [33, 256],
      step: ({ text }: { text: string }) =>
        text === 'done' ? { done: true as const, outcome: { won: true } } : { done: false as const, observation },
    }),
  }
  const play = async (script: string[], maxTokens: number) => {
    const sampler = scriptedSampler(script)
    const [{ episodes }] = await rollOut(
      [{ id: 't', prompt: '' }],
      { environment, sampler, tokenizer: byteTokenizer },
      { groupSize: 1, seed: 0, temperature: 1, maxTokens },
    )
    return { episode: episodes[0], requests: sampler.requests }
  }

  test("keep the environment's tokens outside the spans", async () => {
    const { episode, requests } = await play(['go', 'done'], 99)
    expect(episode).toMatchObject({ text: 'go\ndone', stop: 'end', outcome: { won: true } })
    expect(episode.turns).toEqual([{ text: 'go', observation: '[ok]' }, { text: 'done' }])
    expect(episode.spans.map(({ start, end }) => [start, end])).toEqual([
      [0, 3],
      [7, 12],
    ])
    expect(episode.logprobs).toHaveLength(8)
    expect(requests[1].promptIds).toEqual([1, ...episode.tokens.slice(0, 7)])
    expect(requests[1].seeds).not.toEqual(requests[0].seeds)
  })

  test('advance in one batch a turn, and no reply is encoded again', async () => {
    const sampler = scriptedSampler(({ index, prompt }) => (prompt.includes('[ok]') || index < 2 ? 'done' : `${index}`))
    const sizes: number[] = []
    const sample: typeof sampler.sample = (requests) => {
      sizes.push(requests.flatMap(({ seeds }) => seeds).length)
      return sampler.sample(requests)
    }
    const tokenizer = { ...byteTokenizer, encode: () => expect.unreachable('a reply was encoded again') }
    const tasks = ['a', 'b'].map((id) => ({ id, prompt: '' }))
    const options = { groupSize: 3, seed: 0, temperature: 1, maxTokens: 99 }
    await rollOut(tasks, { environment, sampler: { ...sampler, sample }, tokenizer }, options)
    expect(sizes).toEqual([6, 4])
  })

  test('name an environment that breaks its contract', async () => {
    const using = (attempt: object) =>
      rollOut(
        [{ id: 't', prompt: '' }],
        { environment: { reset: () => attempt as never }, sampler: scriptedSampler(['a']), tokenizer: byteTokenizer },
        { groupSize: 1, seed: 0, temperature: 1, maxTokens: 9 },
      )
    await expect(using({ prompt: 'Q' })).rejects.toThrow(/reset on the task "t" must return/)
    const [{ episodes }] = await using({ promptIds: [1], step: () => ({ observation: 'ok' }) })
    expect(episodes[0].ruling).toMatchObject({
      verdict: 'unscorable',
      reason: expect.stringMatching(/^malformed transition/),
    })
  })

  test('end at the length cap', async () => {
    for (let cap = 1; cap < 20; cap++) {
      const { episode } = await play(['go'], cap)
      expect(episode.stop).toBe('length')
      expect(episode.tokens.length).toBeLessThanOrEqual(cap)
      expect(episode.tokens).toHaveLength(episode.spans.at(-1)!.end)
    }
  })
})
