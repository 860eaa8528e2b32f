import { environmentFailed } from '@rlvr/core'
import { expect, test, vi } from 'vitest'
import { sdkAgents } from '../../../test/support/agents.js'
import type { Agent } from '../src/index.js'
import { chat, playAgent, post, user } from './support.js'

const never = (): Promise<never> => new Promise(() => {})
/** The script gives the first episode of two the reply "bad". */
const failing =
  (fail: Agent): Agent =>
  async (input) => {
    const { content } = await chat(input, [user('Q')])
    return content === 'bad' ? fail(input) : content
  }
const FAULTS: Record<string, [Agent, string, string | RegExp]> = {
  throws: [() => Promise.reject(new Error('no JSON')), 'rejected', 'no JSON'],
  hangs: [never, 'rejected', 'the agent timed out after 1 s'],
  'meets an outage': [
    () => Promise.reject(Object.assign(new Error('down'), { code: 'ECONNREFUSED' })),
    'unscorable',
    /down/,
  ],
  'calls the model for ever': [
    async (input) => {
      for (;;) await chat(input, [user('Again')])
    },
    'rejected',
    'turn-limit',
  ],
  'exceeds the context': [(input) => chat(input, [user('long '.repeat(500))]), 'rejected', 'context-limit'],
}

test.for(Object.entries(FAULTS))(
  'an agent that %s fails its own episode alone',
  async ([, [fail, verdict, reason]]) => {
    const options = { agent: failing(fail), timeout: 1, maxTurns: 3 }
    const { episodes } = await playAgent(options, ['bad', '42'], { groupSize: 2, contextLength: 300 })
    expect(episodes[0]!.ruling).toMatchObject({ verdict, reason: expect.stringMatching(reason) })
    expect(episodes[0]!.spans.length).toBeLessThanOrEqual(3)
    expect([episodes[1]!.ruling, episodes[1]!.result]).toEqual([undefined, '42'])
  },
)

test.for<[string, Agent, RegExp]>([
  ['returns', () => '42', /ended without calling the model/],
  ['throws', () => Promise.reject(new Error('no database')), /no database/],
  ['hangs', never, /timed out/],
  ['sends too long a prompt', (input) => chat(input, [user('long '.repeat(500))]), /context holds 300 tokens/],
])('an agent that %s before any completion is unscorable, and is not run again', async ([, given, reason]) => {
  const agent = vi.fn(given)
  const { episode } = await playAgent({ agent, timeout: 1 }, ['42'], { contextLength: 300 })
  expect(episode.ruling).toMatchObject({ verdict: 'unscorable', reason: expect.stringMatching(reason) })
  expect([environmentFailed(episode), episode.spans, agent.mock.calls.length]).toEqual([true, [], 1])
})

test('an agent may shorten a prompt that was refused', async () => {
  const agent: Agent = async (input) => {
    const refused = await post(input, { messages: [user('long '.repeat(500))] })
    expect([refused.status, (await refused.json()).error.code]).toEqual([400, 'context_length_exceeded'])
    return (await chat(input, [user('Q')])).content
  }
  expect((await playAgent({ agent }, ['42'], { contextLength: 300 })).verdict.verdict).toBe('accepted')
})

test('run.maxTokens bounds all the sequences together, and leaves their prompts out', async () => {
  const agent: Agent = async (input) => {
    for (let at = 0; ; at++) await chat(input, [user(`${at} ${'prompt '.repeat(20)}`)])
  }
  const { episode, verdict } = await playAgent({ agent }, ['a'], { maxTokens: 6 })
  expect([episode.spans.length, episode.stop, verdict.reason]).toEqual([3, 'length', 'cut-off'])
})

test('an agent that throws at a reply that was cut off is no failure of the environment', async () => {
  const { episode, verdict } = await playAgent({ agent: sdkAgents.at(-1)!.agent }, ['a long reply'], { maxTokens: 2 })
  expect([verdict.verdict, verdict.reason, environmentFailed(episode)]).toEqual(['rejected', 'cut-off', false])
})

test('the policy cannot excuse itself by writing of an outage', async () => {
  const agent: Agent = async (input) =>
    Promise.reject(new Error(`Cannot parse: ${(await chat(input, [user('Q')])).content}`))
  expect((await playAgent({ agent }, ['HTTP 429 too many requests'])).verdict.verdict).toBe('rejected')
})

test("an episode's key dies with it, its signal fires, and no key reaches the verdict", async () => {
  vi.stubEnv('SHOP_API_KEY', 'a-long-secret-value')
  const seen: Parameters<Agent>[0][] = []
  const agent: Agent = async (input) => {
    const [earlier] = seen
    seen.push(input)
    await chat(input, [user('Q')])
    throw new Error(
      earlier
        ? `${(await post(earlier, { messages: [user('Q')] })).status} ${earlier.signal.aborted}`
        : `${input.apiKey} a-long-secret-value`,
    )
  }
  const { episodes } = await playAgent({ agent, concurrency: 1 }, ['a'], { groupSize: 2 })
  expect(episodes.map(({ ruling }) => ruling!.reason)).toEqual(['[secret] [secret]', '401 true'])
})

test.for<[unknown, object]>([
  [1, { verdict: 'accepted', score: 1 }],
  [
    { score: 0.25, reply: 'mine' },
    { verdict: 'rejected', score: 0.25 },
  ],
  ['log\n{"score": true}', { verdict: 'accepted' }],
  [{ score: null }, { verdict: 'unscorable' }],
  [7, { verdict: 'unscorable', reason: expect.stringContaining('from 0 to 1') }],
  ['', { verdict: 'unscorable' }],
])('an agent that scores itself with %j', async ([output, expected]) => {
  const agent: Agent = async (input) => (await chat(input, [user('Q')])) && (output as string)
  expect((await playAgent({ agent, output: 'score' }, ['wrong'])).verdict).toMatchObject(expected)
})

test('a reply that looks like a score is still a reply', async () => {
  const agent: Agent = async (input) => JSON.parse((await chat(input, [user('Q')])).content)
  const { episode, verdict } = await playAgent({ agent }, ['{"score": 1}'])
  expect([episode.result, verdict.verdict]).toEqual(['{"score":1}', 'rejected'])
})
