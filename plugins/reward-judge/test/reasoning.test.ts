import type { ServerResponse } from 'node:http'
import { expect, test } from 'vitest'
import { type Behaviour, type Call, fair, judgeWith, withLogprobs } from '../../../test/support/judge.js'

const refuse = (response: ServerResponse, message: string, param: string | null = null, status = 400) =>
  response.writeHead(status).end(JSON.stringify({ error: { message, param } }))
const cutOff = (content: string | null) => ({ choices: [{ message: { content }, finish_reason: 'length' }] })
const roomOf = ({ body }: Call) => Number(body.max_completion_tokens ?? body.max_tokens ?? Infinity)

/** Refuses fields as OpenAI's reasoning models do, and needs 2,000 tokens to think. */
const reasoner =
  (outOfRoom: Behaviour = () => cutOff('')): Behaviour =>
  (call, response) => {
    const { body } = call
    if ('max_tokens' in body) return refuse(response, "Use 'max_completion_tokens' instead.", 'max_tokens')
    if ('temperature' in body) return refuse(response, "Unsupported value: 'temperature' does not support 0")
    if (body.logprobs) return refuse(response, 'You are not allowed to request logprobs from this model', null, 403)
    if (roomOf(call) < (call.data.Response === 'Hard' ? 1e6 : 2000)) return outOfRoom(call, response)
    return call.data.Response ? fair(call, response) : '1. It names Paris.'
  }

test.for<[string, Behaviour]>([
  ['an empty reply', () => cutOff('')],
  ['an open think block', () => cutOff('<think>YES')],
  ['an error', (_, response) => refuse(response, 'max_tokens or model output limit was reached')],
])('a reasoning model that runs out of room with %s needs no options', async ([, outOfRoom]) => {
  const { verify, calls } = await judgeWith(reasoner(outOfRoom))
  const verdicts = await Promise.all(['Paris', 'Lyon'].map((answer) => verify(answer)))
  expect(verdicts.map(({ reason }) => reason)).toEqual(['match', 'mismatch'])
  const known = calls.length
  await verify('Nice')
  expect(calls.slice(known).map(({ body }) => body)).toEqual([
    { model: 'test', messages: expect.any(Array), max_completion_tokens: 16_392 },
  ])
  expect(await verify('Hard')).toMatchObject({ verdict: 'unscorable', reason: expect.stringMatching(/"maxTokens"/) })
})

test('it writes a rubric too', async () => {
  const { verify } = await judgeWith(reasoner(), {}, { mode: 'rubric' })
  expect((await verify('Paris')).details).toMatchObject({ criteria: [{ criterion: 'It names Paris.' }] })
})

test('without logprobs its soft scores are 1 or 0, and it says so once', async () => {
  const { verify, warnings } = await judgeWith(reasoner(), {}, { score: 'soft' })
  expect([(await verify('Paris')).score, (await verify('Lyon')).score]).toEqual([1, 0])
  expect(warnings.filter((text) => text.includes('logprobs'))).toHaveLength(1)
})

test('a server that refuses only the alternatives still gives a soft score', async () => {
  const behave: Behaviour = ({ body }, response) =>
    body.top_logprobs ? refuse(response, 'At most 5 logprobs', 'logprobs') : withLogprobs(['YES', 0.8])
  expect((await (await judgeWith(behave, {}, { score: 'soft' })).verify('Paris')).score).toBeCloseTo(0.8)
})

test('thinking that the template opened is never read as a verdict', async () => {
  const { verify } = await judgeWith((call) =>
    roomOf(call) < 2000 || call.data.Response === 'Hard' ? cutOff('No, wait. Is it') : 'No, wait. It is.</think>YES',
  )
  expect([(await verify('Paris')).verdict, (await verify('Hard')).verdict]).toEqual(['accepted', 'unscorable'])
})

test('a server with a short context thinks within it', async () => {
  const { verify } = await judgeWith((call, response) => {
    if (roomOf(call) === Infinity) return 'YES'
    return roomOf(call) > 4096 ? refuse(response, "'max_tokens' is too large") : cutOff(null)
  })
  expect((await verify('Paris')).verdict).toBe('accepted')
})

test('a model that explains its verdict is not asked to go on', async () => {
  const { verify, calls } = await judgeWith(() => cutOff('YES. The response'))
  expect((await verify('Paris')).verdict).toBe('accepted')
  expect(calls).toHaveLength(1)
})

test('an error that only quotes a field changes no later request', async () => {
  const { verify, calls } = await judgeWith((call, response) =>
    call.data.Response === 'temperature' ? refuse(response, 'Bad input: temperature') : fair(call, response),
  )
  expect((await verify('temperature')).reason).toBe('judge-refused')
  await verify('Paris')
  expect(calls.at(-1)!.body.temperature).toBe(0)
})

test("the user's own limit and fields are kept", async () => {
  const limited = await judgeWith(reasoner(), { maxTokens: 50 })
  expect((await limited.verify('Paris')).verdict).toBe('unscorable')
  expect(Math.max(...limited.calls.map(roomOf))).toBe(50)
  const warm = await judgeWith(reasoner(), { body: { temperature: 0.2 } })
  expect((await warm.verify('Paris')).reason).toMatch(/^judge-failed.*'temperature'/)
})
