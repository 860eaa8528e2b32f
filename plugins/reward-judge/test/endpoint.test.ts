import { setTimeout as sleep } from 'node:timers/promises'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { type Behaviour, endpointAt, fair, judgeWith, openJudge, serve } from '../../../test/support/judge.js'

const status =
  (code: number, headers = {}, body = ''): Behaviour =>
  (_, response) =>
    response.writeHead(code, headers).end(body)

const faults: Record<string, Behaviour> = {
  '429': status(429),
  '500': status(500),
  '503 with a page': status(503, {}, '<html>Busy</html>'),
  'a page in place of JSON': status(200, {}, '<html>Sign in</html>'),
  'half of the JSON': status(200, {}, '{"choices": [{"message": {"content": "YES'),
  'an empty body': status(200),
  null: status(200, {}, 'null'),
  'no choices': () => ({ choices: [] }),
  'a null choice': () => ({ choices: [null] }),
  'an error with status 200': () => ({ error: { message: 'overloaded' } }),
  'a number for content': () => ({ choices: [{ message: { content: 1 } }] }),
  'a body of 9 MiB': () => `YES${' '.repeat(9 * 2 ** 20)}`,
  'a dropped connection': (_, response) => void response.destroy(),
  silence: () => undefined,
  'a body that never ends': (_, response) => {
    const timer = setInterval(() => response.write(' '), 20)
    response.on('close', () => clearInterval(timer))
  },
}
const patienceFor = (name: string) => ({ timeout: /silence|never/.test(name) ? 0.5 : 60 })

describe.for(Object.keys(faults))('%s', (name) => {
  test('is retried', async () => {
    const flaky: Behaviour = (call, response) => (call.index === 0 ? faults[name] : fair)(call, response)
    const { verify } = await judgeWith(flaky, patienceFor(name))
    expect(await verify('Paris')).toMatchObject({ verdict: 'accepted', score: 1 })
  })

  test('is unscorable if it lasts, and is not cached', async () => {
    let behave = faults[name]
    const { verify } = await judgeWith((...call) => behave(...call), { ...patienceFor(name), retries: 1 })
    const reason = expect.stringMatching(/^judge-failed: http:\/\/127/)
    expect(await verify('Paris')).toMatchObject({
      verdict: 'unscorable',
      score: null,
      reason,
      details: { failure: 'unavailable' },
    })
    behave = fair
    expect((await verify('Paris')).verdict).toBe('accepted')
  })
})

test('the request is a chat completion at temperature 0, with no key unless one is named', async () => {
  vi.stubEnv('OPENAI_API_KEY', 'not-for-this-server')
  onTestFinished(() => void vi.unstubAllEnvs())
  const { verify, calls } = await judgeWith()
  await verify('Paris')
  expect(calls[0].body).toEqual({ model: 'test', messages: expect.any(Array), temperature: 0, max_tokens: 8 })
  expect(calls[0].headers.authorization).toBeUndefined()
})

test.for([
  ['', '/v1/chat/completions'],
  ['/v1/', '/v1/chat/completions'],
  ['/v1/chat/completions', '/v1/chat/completions'],
  ['/chat/completions', '/chat/completions'],
  ['/openai/judge?api-version=1', '/openai/judge/chat/completions?api-version=1'],
])('the path "%s" leads to %s', async ([given, path]) => {
  const { url, calls } = await serve()
  await (await openJudge(endpointAt(url.replace('/v1', given)))).verify('Paris')
  expect(calls[0].path).toBe(path)
})

test('fields can be added and left out', async () => {
  const options = {
    body: { max_completion_tokens: 500 },
    omit: ['max_tokens', 'temperature'],
    headers: { 'X-Team': 'a' },
  }
  const { verify, calls } = await judgeWith(fair, options)
  await verify('Paris')
  expect(Object.keys(calls[0].body)).toEqual(['model', 'messages', 'max_completion_tokens'])
  expect(calls[0].headers['x-team']).toBe('a')
})

test('a refused key is not retried, and not repeated in the reason', async () => {
  vi.stubEnv('JUDGE_KEY', 'made-up-key-123\n')
  onTestFinished(() => void vi.unstubAllEnvs())
  const refuse = status(401, {}, '{"error": {"message": "Wrong key made-up-key-123"}}')
  const { verify, calls } = await judgeWith(refuse, { apiKeyEnv: 'JUDGE_KEY' })
  expect((await verify('Paris')).reason).toMatch(/answers 401 \(Wrong key \[secret\]\)\. Check the option "apiKeyEnv"/)
  expect(calls.map(({ headers }) => headers.authorization)).toEqual(['Bearer made-up-key-123'])
})

test('a redirect is not followed', async () => {
  const other = await serve()
  const { verify } = await judgeWith(status(307, { location: `${other.url}/chat/completions` }))
  expect((await verify('Paris')).reason).toMatch(/307.*"url"/)
  expect(other.calls).toEqual([])
})

test('a proxy is chosen for a remote server, but not for loopback', async () => {
  const [proxy, direct] = [await serve(), await serve()]
  for (const name of ['http_proxy', 'npm_config_http_proxy']) vi.stubEnv(name, new URL(proxy.url).origin)
  for (const name of ['no_proxy', 'NO_PROXY', 'npm_config_no_proxy']) vi.stubEnv(name, '')
  onTestFinished(() => void vi.unstubAllEnvs())
  await (await openJudge(endpointAt(direct.url))).verify('Paris')
  expect([proxy.calls.length, direct.calls.length]).toEqual([0, 1])
  // The same server, under a name that is not taken for loopback.
  await (await openJudge(endpointAt(direct.url.replace('127.0.0.1', '0.0.0.0')))).verify('Paris')
  expect([proxy.calls.length, direct.calls.length]).toEqual([1, 1])
})

test('no more than `concurrency` requests are in flight', async () => {
  let [open, most] = [0, 0]
  const { verify } = await judgeWith(
    async () => {
      most = Math.max(most, ++open)
      while (most < 3) await sleep(1)
      await sleep(5)
      open--
      return 'NO'
    },
    { concurrency: 3 },
  )
  await Promise.all(Array.from({ length: 30 }, (_, at) => verify(`Town ${at}`)))
  expect(most).toBe(3)
})

test('Retry-After holds back every question, not only the one that got it', async () => {
  const busy: Behaviour = (call, response) =>
    (call.index === 0 ? status(429, { 'retry-after': '1' }) : fair)(call, response)
  const { verify, calls } = await judgeWith(busy, { concurrency: 1, retries: 0 })
  const verdicts = await Promise.all([verify('Lyon'), verify('Paris')])
  expect(verdicts.map(({ verdict }) => verdict)).toEqual(['unscorable', 'accepted'])
  expect(calls[1].at - calls[0].at).toBeGreaterThanOrEqual(1000)
})

test('a retry waits for Retry-After', async () => {
  const busy: Behaviour = (call, response) =>
    (call.index === 0 ? status(503, { 'retry-after': '0.3' }) : fair)(call, response)
  const { verify, calls } = await judgeWith(busy)
  expect((await verify('Paris')).verdict).toBe('accepted')
  expect(calls[1].at - calls[0].at).toBeGreaterThanOrEqual(300)
})

test('a pause beyond the deadline is neither waited for nor ignored', async () => {
  const { verify, calls } = await judgeWith(status(429, { 'retry-after': '99999999999' }))
  expect((await verify('Paris')).reason).toMatch(/429, and asks for a pause beyond the deadline of 300 s/)
  expect((await verify('Lyon')).verdict).toBe('unscorable')
  expect(calls).toHaveLength(1)
})

test('the deadline ends a question whose attempts may each take longer', async () => {
  const { verify } = await judgeWith(faults.silence, { timeout: 3600, deadline: 0.2, retries: 100 })
  expect((await verify('Paris')).reason).toMatch(
    /does not respond within [\d.]+ s, and has used up the deadline of 0.2 s/,
  )
})

test('in an outage each question gets one attempt, until one succeeds', async () => {
  let isDown = true
  const behave: Behaviour = (call, response) => (isDown ? status(500) : fair)(call, response)
  const { verify, calls } = await judgeWith(behave, { concurrency: 1, retries: 2 })
  await Promise.all(Array.from({ length: 20 }, (_, at) => verify(`Town ${at}`)))
  expect(calls).toHaveLength(16 * 3 + 4)
  isDown = false
  await verify('Paris')
  isDown = true
  await verify('Lyon')
  expect(calls).toHaveLength(16 * 3 + 4 + 1 + 3)
})

test.for([faults.silence, status(429, { 'retry-after': '250' })])('Ctrl-C ends every wait %#', async (behave) => {
  const { url, calls } = await serve(behave)
  const interrupt = new AbortController()
  const { verify } = await openJudge(
    endpointAt(url, { concurrency: 1, timeout: 3600 }),
    {},
    { signal: interrupt.signal },
  )
  const waiting = Promise.allSettled([verify('Paris'), verify('Lyon')])
  await vi.waitUntil(() => calls.length > 0, { timeout: 60_000 })
  interrupt.abort()
  expect((await waiting).map(({ status }) => status)).toEqual(['rejected', 'rejected'])
})

test.for([
  [{ url: 'localhost:8080' }, /"url" must be an address/],
  [{ url: 'http://me:word@127.0.0.1/v1' }, /holds a login/],
  [{ model: null }, /"model".* is missing/],
  [{ body: { stream: true } }, /cannot set "stream"/],
  [{ apiKeyEnv: 'RLVR_UNSET_VARIABLE' }, /"apiKeyEnv" names is not set/],
  [{ headers: { key: 'one\ntwo' } }, /line break/],
] as const)('%j is refused', async ([options, message]) => {
  await expect(judgeWith(fair, options)).rejects.toThrow(message)
})
