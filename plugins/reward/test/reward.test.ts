import { accepted, definePlugin, defineVerifier, rejected, unscorable } from '@rlvr/core'
import extract from '@rlvr/plugin-extract'
import { combine, route } from '@rlvr/plugin-reward'
import { describe, expect, test } from 'vitest'
import { boot, box, episodeOf, exact, task } from './support.js'

const accuracy = { type: 'verification' }
const [right, wrong, bare] = [box('42'), box('41'), 'It is 42']

describe('the sum', () => {
  test('is accuracy alone by default', async () => {
    const { score } = await boot()
    expect(await score([right, wrong])).toEqual([
      { total: 1, parts: { accuracy: 1 }, confidence: 1 },
      { total: 0, parts: { accuracy: 0 }, confidence: 1 },
    ])
  })

  test('weighs parts, and still shows one of weight 0', async () => {
    const { totals } = await boot({ parts: { accuracy, format: { weight: 0.2 } } })
    expect(await totals([right, wrong, bare, '', box('')])).toEqual([1.2, 0.2, 0, 0, 0])
    const { score } = await boot({ parts: { accuracy, format: { weight: 0 } } })
    expect((await score([wrong]))[0]).toMatchObject({ total: 0, parts: { format: 1 } })
  })

  test('never turns an unscorable verdict into 0', async () => {
    const { totals } = await boot()
    expect(await totals([right], { id: 'x', prompt: '' })).toEqual([null])
  })

  test('grades leniently on request', async () => {
    const { grader } = await boot()
    expect((await grader.grade(task, episodeOf(bare))).verdict?.verdict).toBe('rejected')
    expect((await grader.grade(task, episodeOf(bare), { lenient: true })).verdict?.verdict).toBe('accepted')
  })

  test('takes functions of an episode or of the group, with no verifier or extractor', async () => {
    const parts = {
      long: async ({ text }) => text.length > 2,
      place: { weight: 10, scoreGroup: ({ episodes }) => episodes.map((_, at) => at) },
      absent: () => null,
      noted: () => ({ value: 0, confidence: 0.4, metadata: 'why' }),
    }
    const { score } = await boot({ parts }, [])
    expect((await score(['a', 'abc']))[1]).toEqual({
      total: 11,
      parts: { long: 1, place: 1, noted: 0 },
      confidence: (1 + 10 + 0.4) / 12,
      metadata: { noted: { confidence: 0.4, details: 'why' } },
    })
  })

  test('takes another reward plugin and another verifier as parts', async () => {
    const other = definePlugin({
      name: 'other',
      kernel: '^1',
      provides: ['reward'],
      setup: (ctx) =>
        ctx.provide('reward', {
          score: ({ episodes }) => episodes.map(() => ({ total: 3, parts: {}, confidence: 1 })),
        }),
    })
    const even = defineVerifier({ name: 'even', verify: ({ answer }) => (+answer % 2 ? rejected('odd') : accepted()) })
    const parts = {
      accuracy,
      even: { ...accuracy, verifier: 'even', weight: 0.5 },
      more: { type: 'reward', reward: 'other' },
    }
    const { totals } = await boot({ parts }, [extract, exact, even, other])
    expect(await totals([right, wrong, box('2')])).toEqual([4.5, 3, 3.5])
  })
})

describe('gates, shaping and confidence', () => {
  test('a shut gate pays 0 and skips the call, down a chain', async () => {
    const seen: string[] = []
    const last = { gate: ['bonus'], score: ({ text }) => seen.push(text) }
    const { score } = await boot({ parts: { last, bonus: { gate: 'accuracy', score: () => 2 }, accuracy } })
    const [paid, shut] = await score([right, wrong])
    expect([paid?.total, shut?.total, seen]).toEqual([4, 0, [right]])
    expect(shut?.metadata).toEqual({ bonus: { shutBy: 'accuracy' }, last: { shutBy: 'bonus' } })
  })

  test('a gate can have a threshold, and `binary` drops partial credit', async () => {
    const parts = { accuracy: { ...accuracy, weight: 0 }, bonus: { gate: { accuracy: 0.5 }, score: () => 1 } }
    expect(await (await boot({ parts })).totals([box('half'), wrong])).toEqual([1, 0])
    expect(await (await boot({ parts: { a: { ...accuracy, binary: true } } })).totals([box('half')])).toEqual([0])
  })

  test.each([
    [{ scale: 2, offset: -1 }, [1, 3, 13]],
    [{ scale: 2, clip: [3, 5] }, [3, 4, 5]],
    [{ normalize: 'minmax' }, [0, 0.166667, 1]],
    [{ normalize: 'rank' }, [0, 0.5, 1]],
    [{ normalize: 'zscore' }, [-0.889001, -0.508001, 1.397001]],
  ])('shapes a part or the total with %j', async (shaping, expected) => {
    const score = ({ text }) => Number(text)
    expect(await (await boot({ parts: { n: { score, ...shaping } } }, [])).totals(['1', '2', '7'])).toEqual(expected)
    expect(await (await boot({ parts: { n: score }, total: shaping }, [])).totals(['1', '2', '7'])).toEqual(expected)
  })

  test.each(['zscore', 'minmax', 'rank'])('%s gives ties exactly 0', async (normalize) => {
    const { totals } = await boot({ parts: { n: { score: ({ text }) => Number(text), normalize } } }, [])
    expect(await totals(['0.3', String(0.1 + 0.2), '0.3'])).toEqual([0, 0, 0])
    expect(await totals(['5'])).toEqual([0])
  })

  test('confidence scales a value, or leaves the episode out before shaping', async () => {
    const scaled = await boot({ parts: { a: { ...accuracy, scaleByConfidence: true } } })
    expect((await scaled.score([box('unsure')]))[0]).toMatchObject({ total: 0.5, confidence: 0.5 })
    const picky = await boot({ parts: { a: { ...accuracy, minConfidence: 0.9, normalize: 'zscore' } } })
    expect(await picky.totals([box('unsure'), right, wrong])).toEqual([null, 1, -1])
  })

  test.each([
    ['grade', 1.2],
    ['reject', 0],
    ['exclude', null],
  ])('cutOff: %s', async (cutOff, expected) => {
    const { totals } = await boot({
      cutOff,
      parts: { accuracy, format: { weight: 0.2, rubric: { pattern: 'boxed' } } },
    })
    expect(await totals([{ text: `${right} and so`, stop: 'length' }, right])).toEqual([expected, 1.2])
  })
})

describe('wrappers', () => {
  const fixed = (name: string, verdict) => defineVerifier({ name, bounded: true, verify: () => verdict })
  const pool = [
    extract,
    fixed('yes', accepted()),
    fixed('no', rejected('no', { score: 0.2 })),
    fixed('broken', unscorable('broken')),
  ]
  const only = (names: string[]) => pool.filter(({ name }) => name === extract.name || names.includes(name))

  test('route picks by domain', async () => {
    const { grade } = await boot({}, [
      ...only(['yes', 'no']),
      { use: route, id: 'v', options: { domains: { math: 'yes', law: 'no' } } },
    ])
    const verdictOn = async (domain?: string) => (await grade(right, { ...task, domain })).verdict
    expect((await verdictOn('math'))?.verdict).toBe('accepted')
    expect((await verdictOn('law'))?.verdict).toBe('rejected')
    expect(await verdictOn('maths')).toMatchObject({
      verdict: 'unscorable',
      reason: expect.stringContaining('"math"?'),
    })
    expect((await verdictOn('constructor'))?.verdict).toBe('unscorable')
  })

  test('route has a fallback', async () => {
    const entry = { use: route, id: 'v', options: { domains: { law: 'no' }, fallback: 'yes' } }
    expect(await (await boot({}, [...only(['yes', 'no']), entry])).totals([right])).toEqual([1])
  })

  test.each([
    ['all', ['yes', 'no'], 'rejected', 0.2],
    ['all', ['no', 'broken'], 'unscorable', null],
    ['any', ['no', 'yes', 'broken'], 'accepted', 1],
    ['any', ['no', 'broken'], 'unscorable', null],
    ['mean', ['yes', 'no'], 'rejected', 0.6],
    ['first', ['broken', 'no', 'yes'], 'rejected', 0.2],
  ])('combine: %s of %j', async (mode, verifiers, verdict, score) => {
    const { grade } = await boot({}, [...only(verifiers), { use: combine, id: 'v', options: { mode, verifiers } }])
    expect((await grade(right)).verdict).toMatchObject({ verdict, score })
  })

  test('combine gives the whole reply to a verifier that asks for it', async () => {
    const polite = defineVerifier({
      name: 'polite',
      answerKind: 'reply',
      verify: ({ answer }) => (answer.includes('Thanks') ? accepted() : rejected('rude')),
    })
    const { totals } = await boot({}, [
      extract,
      exact,
      polite,
      { use: combine, id: 'v', options: { verifiers: ['polite', 'exact'] } },
    ])
    const replies = [`Thanks. ${right}`, `<think>Thanks</think>${right}`, `Thanks. ${wrong}`]
    expect(await totals(replies)).toEqual([1, 0, 0])
    const apart = await boot({ parts: { accuracy, tone: { ...accuracy, verifier: 'polite', weight: 0.1 } } }, [
      extract,
      exact,
      polite,
    ])
    expect(await apart.totals(replies)).toEqual([1.1, 1, 0.1])
  })
})

describe('wrong options', () => {
  test.each([
    [{}, /"parts" is empty/],
    [{ a: 1 }, /must be a function or an object/],
    [{ formt: {} }, /needs a "type".*Did you mean "format"/],
    [{ a: { score: 'x' } }, /needs a function/],
    [{ format: { wieght: 1 } }, /Did you mean "weight"/],
    [{ format: { ngram: 2 } }, /"ngram", which a format part does not read/],
    [{ format: { gate: 'acuracy' }, accuracy }, /Did you mean "accuracy"/],
    [{ format: { gate: 'a' }, a: { ...accuracy, gate: 'format' } }, /cycle: format → a → format/],
    [{ format: { clip: [1, 0] } }, /wrong way round/],
    [{ format: { rubric: { pattern: '(' } } }, /invalid "pattern"/],
    [{ format: { rubric: {} } }, /checks nothing/],
    [{ quality: { scripts: ['English'] } }, /not a Unicode script/],
  ])('%j', (parts, message) => expect(boot({ parts })).rejects.toThrow(message))

  test('a part that has nothing to measure is refused', async () => {
    await expect(boot({}, [extract])).rejects.toThrow(/"accuracy" needs a verifier/)
    await expect(boot({ parts: { format: {} } }, [])).rejects.toThrow(/"format" needs an extractor/)
  })

  test('a reward that ignores the verifier gets a warning', async () => {
    expect((await boot({ parts: { format: {} } })).warnings).toEqual([expect.stringContaining('No part rewards')])
  })
})
