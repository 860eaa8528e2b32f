import { createRandom, resolvePlan, type SampleRequest } from '@rlvr/core'
import { byteTokenizer as tokenizer } from '@rlvr/core/testing'
import { describe, expect, test } from 'vitest'
import { atTemperature, fitsOlder } from '../src/gap.js'
import vllm from '../src/index.js'
import { addressesOf } from '../src/options.js'
import { drawReply } from '../src/reply.js'

/** Draws from a server that gives each of `answers` in turn, and then the last again. */
async function draw(request: Partial<SampleRequest>, ...answers: object[]) {
  const sent: Record<string, unknown>[] = []
  const whole = { promptIds: [1], seeds: [], maxTokens: 9, temperature: 1, ...request }
  const reply = await drawReply({ request: whole, seed: 7, tokenizer, contextLength: 99 }, async (fields) => {
    sent.push({ ...fields })
    return { choices: [answers[sent.length - 1] ?? answers.at(-1)] }
  })
  return { ...reply, sent }
}

const answer = (token_ids: number[], finish_reason = 'stop') => ({
  token_ids,
  finish_reason,
  logprobs: { token_logprobs: token_ids.map((id) => -id) },
})

describe('a reply', () => {
  test('leaves no sampling field to the server', async () => {
    const { sent, stop } = await draw({}, answer([5, 256]))
    const penalties = { repetition_penalty: 1, presence_penalty: 0, frequency_penalty: 0 }
    const cuts = { top_p: 1, top_k: 0, min_p: 0 }
    expect(sent).toMatchObject([{ ...penalties, ...cuts, temperature: 1, seed: 7, n: 1, stop_token_ids: [256] }])
    expect(stop).toBe('end')
  })

  test('ends at its first stop string, also one that the server was not sent', async () => {
    const strings = ['1', '2', '3', '4', 'bc']
    const { tokens, logprobs, stop, sent } = await draw({ stop: strings }, answer(tokenizer.encode('abcd1')))
    expect([tokenizer.decode(tokens), logprobs.length, stop, sent[0].stop]).toEqual([
      'abc',
      3,
      'stop',
      strings.slice(0, 4),
    ])
  })

  test('goes on from before an id that the tokenizer lacks, with that id banned', async () => {
    const { tokens, logprobs, sent } = await draw({}, answer([5, 300, 6, 256]), answer([8, 256]))
    expect([tokens, logprobs]).toEqual([
      [5, 8, 256],
      [-5, -8, -256],
    ])
    expect(sent[1]).toMatchObject({ prompt: [1, 5], max_tokens: 8, logit_bias: { 300: -100 } })
    expect(sent[1].seed).not.toBe(7)
  })

  test.for([
    [answer([300]), /keeps drawing ids that the tokenizer lacks/],
    [answer([5], 'length'), /truncates a completion at 1 of 9 tokens/],
    [answer([5], 'repetition'), /before it is finished/],
    [{ ...answer([5]), token_ids: null }, /no token ids/],
    [{ ...answer([5]), prompt_token_ids: [0, 1] }, /changes the prompt/],
    [{ ...answer([5]), logprobs: { token_logprobs: [null] } }, /malformed/],
  ] as const)('is refused as %j', ([given, message]) => expect(draw({}, given)).rejects.toThrow(message))
})

test('noise never looks like old weights, and old weights show through smaller noise', () => {
  const random = createRandom('gap')
  // Heavy tails, as bf16's errors have.
  const jitter = (values: number[], size: number) => values.map((value) => value + size * (2 * random.next() - 1) ** 5)
  const older = Array.from({ length: 256 }, () => -3 * random.next())
  for (let trial = 0; trial < 200; trial++) {
    const given = jitter(older, 10 ** -random.int(0, 4))
    expect(fitsOlder(jitter(given, 0.05), jitter(given, 0.05), jitter(older, 0.05))).toBe(false)
  }
  expect(fitsOlder(jitter(older, 0.001), jitter(older, 0.02), older)).toBe(true)
})

test("a raw logprob's error is scaled by the temperature", () => {
  expect(atTemperature([-1.2, -0.1], [-1, -0.5], [-2, -0.1], 2)).toEqual([-2.1, 0])
})

test.for([
  [{}, /"servers" is missing/],
  [{ servers: 'gpu-1:8000' }, /must be an address/],
  [{ servers: 'http://a.invalid,http://b.invalid' }, /or a list of them/],
  [{ servers: 'http://me:hunter2@a.invalid' }, /no password/],
  [{ servers: 'http://a.invalid', apiKeyEnv: 'hunter2' }, /not the key itself/],
  [{ servers: 'http://a.invalid', serverFolder: '/x' }, /needs "folder"/],
] as const)('the options %j are refused', async ([options, message]) => {
  const error = await resolvePlan({ plugins: [{ use: vllm, options }] }).catch((error) => error)
  expect(error.message).toMatch(message)
  expect(error.message).not.toContain('hunter2')
})

test('an address may end in /v1', () => {
  const servers = ['http://a.invalid/v1/', 'http://a.invalid', 'http://b.invalid/x/']
  expect(addressesOf({ servers } as never)).toEqual(['http://a.invalid', 'http://b.invalid/x'])
})
