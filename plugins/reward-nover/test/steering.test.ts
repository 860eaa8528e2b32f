import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import {
  accepted,
  configure,
  defineVerifier,
  type Reward,
  rejected,
  sequenceOf,
  sum,
  unscorable,
  use,
} from '@rlvr/core'
import { expect, test } from 'vitest'
import { scratch } from '../../../test/support/scratch.js'
import { open, reply, task } from './support.js'

const steer = (steering: object, more: object = {}) =>
  configure('reward', { weights: { rank: 0, efficiency: 0 }, steering, ...more })
const totals = (rewards: (Reward | null)[]) => rewards.map((reward) => reward?.total ?? null)

test('a tag structure is paid at the weight of the step, behind the format gate', async () => {
  const { score } = await open(steer({ plan: { tags: ['plan', 'check'], weight: { 0: 2, 10: 0 } } }))
  const good = 'So: <plan>a</plan> then <check>b</check>'
  const bad = [
    '<check>b</check><plan>a</plan>',
    '<plan></plan><check>b</check>',
    '<plan>a<check>b</check></plan>',
    good + good,
  ]
  const texts = [reply(good), ...bad.map((text) => reply(text)), reply('a', good), `<think>${good}`]
  expect(totals(await score(texts))).toEqual([3, 1, 1, 1, 1, 1, 0])
  expect(totals(await score(texts, task, 5))).toEqual([2, 1, 1, 1, 1, 1, 0])
  expect((await score(texts, task, 10))[0]).toMatchObject({ total: 1, parts: { 'steering/plan': 1 } })
})

test('phrases match whole words in any case, and a penalty does not make a broken format pay', async () => {
  const { score } = await open(steer({ doubt: { phrases: ['wait', 'let me check', '(?)', '等等'], weight: -5 } }))
  const texts = ['WAIT, no.', 'Let me\ncheck.', 'two(?)', '我等等看', 'The waiter came.'].map((text) => reply(text))
  expect(totals(await score([...texts, 'wait']))).toEqual([1, 1, 1, 1, 6, 0])
})

test('a verifier judges the reasoning, and not the answer', async () => {
  const options = { guidelines: { sentences: 2, required: ['because'] }, partial: true }
  const { score, warnings } = await open([
    { use: '@rlvr/plugin-verifier-text', id: 'style', options },
    steer({ style: { verifier: 'style' } }),
  ])
  const good = 'It is blue. That is because of air.'
  expect(totals(await score([reply(good), reply('Blue because of air.'), reply('Blue.', good)]))).toEqual([2, 1.5, 1])
  expect(warnings).toEqual([])
})

test("a verifier's failure is the reply's only if it works without the reply", async () => {
  const fragile = defineVerifier({
    name: 'fragile',
    verify({ answer, task }) {
      if (answer === 'hang') return new Promise(() => {})
      if (answer === 'throw' || task.id === 'broken') throw new Error('no good')
      if (answer === 'nan') return accepted('match', { score: Number.NaN })
      return answer === 'outage' ? unscorable('server down') : rejected('mismatch')
    },
  })
  const { score, warnings } = await open([
    use(fragile),
    steer({ odd: { verifier: 'fragile', weight: -1 } }, { timeout: 0.05, weights: {} }),
  ])
  const rewards = await score(['outage', 'hang', 'throw', 'nan', 'fine'].map((text) => reply(text)))
  const paid = rewards.map((reward) => reward && reward.total - sum(Object.values(reward.parts)))
  expect(paid).toEqual([null, ...[0, 0, 0, 1].map((value) => expect.closeTo(value, 9))])
  expect(rewards.flatMap((reward) => reward?.parts.rank ?? []).sort()).toEqual([0.25, 0.5, 0.75, 1])
  expect(rewards[2]!.metadata!['steering/odd']).toEqual({ error: 'no good' })
  expect(totals(await score([reply('fine'), 'x'], { ...task, id: 'broken' }))).toEqual([null, 0])
  expect(warnings).toEqual([expect.stringContaining('server down')])
})

test('a verifier that loops on some reasoning costs only that reply', async () => {
  const file = join(scratch(), 'loop.mjs')
  writeFileSync(
    file,
    `import { accepted, defineVerifier } from '@rlvr/core'
     export default defineVerifier({ name: 'loop', async verify({ answer }) { await null; while (answer === 'loop'); return accepted() } })`,
  )
  const { score, warnings } = await open([
    { use: file, id: 'loop' },
    steer({ ok: { verifier: 'loop' } }, { timeout: 1 }),
  ])
  const rewards = await score([reply('fine'), reply('loop')])
  expect(totals(rewards)).toEqual([2, 1])
  expect(rewards[1]!.metadata!['steering/ok']).toHaveProperty('error')
  expect(warnings).toEqual([])
})

test('an instruction is paid by how much likelier it makes the reasoning, and is asked for while its weight is above 0', async () => {
  const instruction = 'Count on your fingers.'
  const { kernel, score, tokenizer } = await open(steer({ count: { instruction, weight: { 0: 1, 4: 0 } } }))
  const tokens = tokenizer.encode('One, two.')
  const sequences = [`${task.prompt}\n\n${instruction}`, `${task.prompt}`].map((content) =>
    sequenceOf(tokenizer.encode(tokenizer.chat!([{ role: 'user', content }])), tokens),
  )
  const scores = await (await kernel.get('learner')).score(sequences, { weights: 'base' })
  const [asked, unasked] = scores.map(({ logprobs }) => sum(logprobs))
  const value = 1 / (1 + Math.exp((unasked! - asked!) / Math.sqrt(tokens.length)))

  const [drawn] = await kernel.emit('tasks', [task])
  expect(drawn).toEqual({ ...task, prompt: `${task.prompt}\n\n${instruction}` })
  expect(Math.abs(value - 0.5)).toBeGreaterThan(0.01)
  for (const one of [task, drawn]) {
    expect(totals(await score([reply('One, two.'), reply('')], one))).toEqual([expect.closeTo(1 + value, 5), 1])
  }
  const quoting = ['Count on your fingers.', 'count on  your FINGERS: One, two.'].map((text) => reply(text))
  expect(totals(await score(quoting))).toEqual([1, expect.closeTo(1 + value, 5)])
  kernel.position.stageStep = 4
  expect(await kernel.emit('tasks', [task])).toEqual([task])
})

test('held-out replies get the frequency of each pattern, and an NLL even if they are malformed', async () => {
  const { kernel, groupOf } = await open(steer({ doubt: { phrases: ['wait'] } }))
  const measures = await (await kernel.get('meter')).measure([
    await groupOf([reply('wait'), reply('so'), '<think>wait']),
  ])
  expect(measures.map((one) => [one.formatRate, one['steering/doubt']])).toEqual([
    [true, true],
    [true, false],
    [false, undefined],
  ])
  expect(measures[2]!.referenceNll).toBeCloseTo(measures[0]!.referenceNll as number, 5)
  expect(measures[1]!.referenceNll).not.toBeCloseTo(measures[0]!.referenceNll as number, 3)
})
