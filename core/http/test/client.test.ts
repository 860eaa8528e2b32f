import { createServer, type IncomingMessage, type RequestListener } from 'node:http'
import type { AddressInfo } from 'node:net'
import { buffer } from 'node:stream/consumers'
import { afterEach, expect, onTestFinished, test, vi } from 'vitest'
import { type ClientOptions, HttpClient, HttpError, retry } from '../src/index.js'

async function serve(handler: RequestListener = (_, response) => response.end('{"ok": true}')) {
  const seen: IncomingMessage[] = []
  const server = createServer((request, response) => {
    seen.push(request)
    handler(request, response)
  })
  await new Promise<void>((done) => server.listen(0, '127.0.0.1', done))
  onTestFinished(() => {
    server.close()
    server.closeAllConnections()
  })
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, seen, server }
}

const answering = (status: number, headers = {}, body = '') =>
  serve((_, response) => response.writeHead(status, headers).end(body))

function open(options?: ClientOptions) {
  const client = new HttpClient(options)
  onTestFinished(() => client.close())
  return client
}

const seconds = 60

afterEach(() => void vi.unstubAllEnvs())

test.for([
  [429, 'rate-limited', true],
  [503, 'busy', true],
  [408, 'busy', true],
  [401, 'unauthorized', false],
  [422, 'bad-request', false],
  [404, 'refused', false],
  [307, 'refused', false],
] as const)('the status %i is %s', async ([status, code, retryable]) => {
  const { url, seen } = await answering(status, { location: '/other' })
  expect((await open().send(url, { seconds })).error).toMatchObject({ code, retryable, message: `answers ${status}` })
  expect(seen).toHaveLength(1)
})

test("a server's complaint is shown without secrets or control characters", async () => {
  const { url } = await answering(401, {}, JSON.stringify({ error: { message: 'Wrong\nkey made-up \u001b[2J' } }))
  const client = open({ headers: { authorization: 'Bearer made-up' }, secrets: ['made-up'] })
  expect((await client.send(url, { seconds })).error!.message).toBe('answers 401 (Wrong key [secret] \\u001b[2J)')
  const broken = client.send(url, { seconds, headers: { authorization: 'Bearer made\nup' } })
  await expect(broken).rejects.toMatchObject({ code: 'refused', message: expect.not.stringContaining('made') })
})

test('a token follows a redirect within its origin, and no further', async () => {
  const storage = await serve()
  const hub = await serve(({ url }, response) =>
    response.writeHead(302, { location: url === '/a' ? '/b' : `${storage.url}/c` }).end(),
  )
  const client = open({ headers: { authorization: 'Bearer made-up' } })
  const { json, visited } = await client.send(`${hub.url}/a`, { seconds, followRedirects: true })
  expect([json, visited.map(({ pathname }) => pathname)]).toEqual([{ ok: true }, ['/a', '/b', '/c']])
  const tokens = [...hub.seen, ...storage.seen].map(({ headers }) => headers.authorization)
  expect(tokens).toEqual(['Bearer made-up', 'Bearer made-up', undefined])
})

test('redirects end, and lead only to HTTP', async () => {
  const options = { seconds, followRedirects: true }
  const endless = await answering(302, { location: '/again' })
  expect((await open().send(endless.url, options)).error).toMatchObject({ code: 'refused' })
  const { url } = await answering(302, { location: 'data:text/plain,hello' })
  await expect(open().send(url, options)).rejects.toMatchObject({ code: 'refused' })
})

test('dripping bytes outlast the deadline of `send`, and only silence ends a stream', async () => {
  const { url } = await serve((_, response) => {
    const timer = setInterval(() => response.write(' '), 20)
    response.on('close', () => clearInterval(timer))
  })
  await expect(open().send(url, { seconds: 0.2 })).rejects.toMatchObject({ code: 'timeout', retryable: true })
  const dripping = open().send(url, { seconds: 1, maxBytes: 75 }, buffer)
  await expect(dripping).rejects.toMatchObject({ code: 'bad-reply' })
  const stalled = await serve((_, response) => response.write(' '))
  await expect(open().send(stalled.url, { seconds: 1 }, buffer)).rejects.toMatchObject({ code: 'timeout' })
})

test('a dropped connection is unreachable, and a signal gives its own reason', async () => {
  const dropping = await serve((_, response) => response.destroy())
  await expect(open().send(dropping.url, { seconds })).rejects.toMatchObject({ code: 'unreachable', retryable: true })
  const interrupt = new AbortController()
  const { url } = await serve(() => interrupt.abort(new Error('stop')))
  await expect(open().send(url, { seconds, signal: interrupt.signal })).rejects.toThrow('stop')
})

test.for([
  ['all', '127.0.0.1', 1],
  ['remote', '127.0.0.1', 0],
  // The test's own server again, under a name that is not taken for loopback.
  ['remote', '0.0.0.0', 1],
  ['none', '127.0.0.1', 0],
] as const)('with proxied: %s, the proxy sees %s %i times', async ([proxied, host, count]) => {
  const [proxy, server] = [await serve(), await serve()]
  vi.stubEnv('http_proxy', proxy.url)
  for (const name of ['no_proxy', 'NO_PROXY']) vi.stubEnv(name, '')
  await open({ proxied }).send(server.url.replace('127.0.0.1', host), { seconds })
  expect([proxy.seen.length, server.seen.length]).toEqual([count, 1 - count])
})

test('each hop of a redirect takes its own route', async () => {
  const [hub, storage] = [await serve(), await serve()]
  const proxy = await answering(302, { location: storage.url })
  vi.stubEnv('http_proxy', proxy.url)
  vi.stubEnv('no_proxy', new URL(storage.url).host)
  const client = open({ proxied: 'all', headers: { authorization: 'Bearer made-up' } })
  expect((await client.send(hub.url, { seconds, followRedirects: true })).json).toEqual({ ok: true })
  expect(proxy.seen.map(({ url }) => url)).toEqual([`${hub.url}/`])
  expect(storage.seen.map(({ headers }) => [headers.host, headers.authorization])).toEqual([
    [new URL(storage.url).host, undefined],
  ])
})

test.for([
  [{ 'retry-after': '2' }, 2000],
  [{ 'retry-after': '2', 'retry-after-ms': '1500' }, 1500],
  [{ 'retry-after': 'Wed, 21 Oct 2015 07:28:30 GMT', date: 'Wed, 21 Oct 2015 07:28:00 GMT' }, 30_000],
  [{ 'retry-after': 'Wed, 21 Oct 2015 07:28:30 GMT' }, 0],
  [{ 'retry-after': '-1' }, 0],
  [{ 'retry-after': 'soon' }, 0],
  [{ ratelimit: '"api";r=0;t=55' }, 56_000],
  [{ ratelimit: '"api";r=10;t=55' }, 0],
  [{ ratelimit: '"minute";r=0;t=5, "day";r=9;t=900', 'retry-after': '2' }, 6000],
  [{}, 0],
] as const)('%j is a pause of %s ms', async ([headers, wait]) => {
  const { url } = await answering(429, headers)
  expect((await open().send(url, { seconds })).error!.retryAfter).toBe(wait)
})

test.for([
  [new HttpError('busy', 'answers 503'), 3],
  [new HttpError('refused', 'answers 404'), 1],
  [new Error('a bug'), 1],
] as const)('`retry` makes of %s %i attempts', async ([error, count]) => {
  const attempt = vi.fn().mockRejectedValue(error)
  await expect(retry(attempt, { retries: 2, backoff: 0.001 })).rejects.toBe(error)
  expect(attempt).toHaveBeenCalledTimes(count)
})
