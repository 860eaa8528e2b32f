// The server's refusals and limits, over a backend whose replies the test controls.
import { once } from 'node:events'
import { type IncomingMessage, request } from 'node:http'
import { connect } from 'node:net'
import { text } from 'node:stream/consumers'
import { setImmediate } from 'node:timers/promises'
import { createOpenAI } from '@ai-sdk/openai'
import { type Backend, type Caller, onlyKey, type Question, type ServerOptions } from '@rlvr/server'
import { streamText } from 'ai'
import { describe, expect, test, vi } from 'vitest'
import { all, clientOf, hosting, post, user } from './support/serve.js'

const END = { type: 'end', isCutOff: false, promptTokens: 1, completionTokens: 1 } as const
const chat = (content = 'hi', more = {}) => ({ model: 'm', messages: [user(content)], ...more })

/** It echoes the last message, which may ask it to "wait" for its signal, "fail" or "flood". */
async function start(options?: Partial<ServerOptions>) {
  const running = new Set<Caller>()
  const begun: (Question & Caller)[] = []
  const backend: Backend = {
    model: 'echo',
    contextLength: 100,
    async *reply(question, caller) {
      const said = question.messages.at(-1)!.content
      begun.push({ ...question, ...caller })
      running.add(caller)
      try {
        yield { type: 'text', text: said }
        if (said === 'fail') throw new Error('a private cause')
        if (said === 'wait') await once(caller.signal, 'abort')
        for (let at = 0; said === 'flood' && at < 400; at++)
          yield setImmediate({ type: 'text', text: 'x'.repeat(1e5) } as const)
        if (said === 'flood') await once(caller.signal, 'abort')
        yield END
      } finally {
        running.delete(caller)
      }
    },
  }
  const server = await hosting(backend, options)
  const until = (count: number) => vi.waitUntil(() => running.size === count, { timeout: 60_000, interval: 5 })
  return { ...server, begun, until, completions: `${server.url}/chat/completions` }
}

async function refusal(asked: Promise<Response>) {
  const response = await asked
  const { error } = (await response.json()) as { error: { code: string; param: string | null } }
  expect(Object.keys(error)).toEqual(['message', 'type', 'param', 'code'])
  return [response.status, error.code, ...(error.param ? [error.param] : [])].join(' ')
}

/** Sends the server bytes that no client would, and does not read yet. */
function sendRaw(url: string, head: string, body = '') {
  const socket = connect(Number(new URL(url).port), '127.0.0.1')
  socket.write(`${head}\r\n\r\n${body}`)
  return socket
}
const headOf = (length: number) =>
  `POST /v1/chat/completions HTTP/1.1\r\nhost: localhost\r\ncontent-type: application/json\r\ncontent-length: ${length}`

test('a wrong request is refused in the error form', async () => {
  const { url, completions, begun } = await start()
  const huge = JSON.stringify(chat('x'.repeat(5 * 2 ** 20)))
  const cases: [() => Promise<Response>, string][] = [
    [() => post(`${url}/completions`, {}), '404 unknown_url'],
    [() => fetch(completions), '405 method_not_allowed'],
    [() => post(completions, '{"messages": '), '400 invalid_json'],
    [() => post(completions, '', { body: new Uint8Array([34, 255, 34]) }), '400 invalid_json'],
    [() => post(completions, 'null'), '400 invalid_json'],
    [() => post(completions, `{"metadata": ${'['.repeat(1e5)}${']'.repeat(1e5)}}`), '400 invalid_json'],
    [() => post(completions, { messages: Array(300_000).fill(0) }), '413 request_too_large'],
    [() => post(completions, huge), '413 request_too_large'],
    [() => post(completions, '', { body: new Blob([huge]).stream(), duplex: 'half' }), '413 request_too_large'],
    [() => post(completions, chat(), { headers: { 'content-type': 'text/plain' } }), '415 unsupported_media_type'],
    [() => post(completions, chat(), { headers: { long: 'x'.repeat(20_000) } }), '431 request_too_large'],
  ]
  for (const [ask, expected] of cases) expect(await refusal(ask())).toBe(expected)
  for (const head of ['nonsense', 'GET /v1/models HTTP/1.1\r\nconnection: close'])
    expect(await text(sendRaw(url, head))).toMatch(/^HTTP\/1.1 400 .*"code":"invalid_request"/s)
  expect(begun).toEqual([])
})

const call = { role: 'assistant', tool_calls: [{ id: 'a', function: { name: 'f', arguments: '{}' } }] }
const tool = { type: 'function', function: { name: 'f' } }

test('a parameter that is wrong or not supported is refused by name', async () => {
  const { url, completions } = await start()
  const ofChat: [object, string][] = [
    [{ frequency_penalty: 0.5 }, 'unsupported_parameter frequency_penalty'],
    [{ logit_bias: { 5: -100 } }, 'unsupported_parameter logit_bias'],
    [{ functions: [] }, 'unsupported_parameter functions'],
    [{ temprature: 1 }, 'unsupported_parameter temprature'],
    [{ temperature: '1' }, 'invalid_value temperature'],
    [{ max_tokens: 0 }, 'invalid_value max_tokens'],
    [{ n: 17 }, 'invalid_value n'],
    [{ top_logprobs: 2 }, 'invalid_value top_logprobs'],
    [{ messages: [] }, 'invalid_value messages'],
    [{ messages: [{ role: 'robot', content: '' }] }, 'invalid_value messages[0].role'],
    [{ messages: [{ role: 'user', content: [{ type: 'image_url' }] }] }, 'invalid_value messages[0].content[0].type'],
    [{ messages: [call, user('hi')] }, 'invalid_value messages'],
    [{ messages: [user('hi'), { role: 'tool', tool_call_id: 'a', content: '' }] }, 'invalid_value messages'],
    [{ tools: [tool, tool] }, 'invalid_value tools'],
    [{ tools: [{ ...tool, function: { name: 'a|b' } }] }, 'invalid_value tools[0].function.name'],
    [{ tool_choice: tool }, 'invalid_value tool_choice'],
    [{ tool_choice: 'required' }, 'invalid_value tool_choice'],
  ]
  for (const [more, expected] of ofChat)
    expect(await refusal(post(completions, chat('hi', more)))).toBe(`400 ${expected}`)
  const ofResponses: [object, string][] = [
    [{ background: true }, '400 unsupported_parameter background'],
    [{ conversation: 'c' }, '400 unsupported_parameter conversation'],
    [{ reasoning: { effort: 'high' } }, '400 unsupported_parameter reasoning.effort'],
    [{ tools: [{ type: 'web_search' }] }, '400 invalid_value tools[0].type'],
    [{ input: [null] }, '400 invalid_value input[0]'],
    [{ input: [{ id: 'msg_0' }] }, '404 item_not_found input'],
    [{ previous_response_id: 'resp_0' }, '404 response_not_found previous_response_id'],
  ]
  for (const [more, expected] of ofResponses)
    expect(await refusal(post(`${url}/responses`, { input: 'hi', ...more }))).toBe(expected)
})

test('neutral values and harmless parameters are accepted', async () => {
  const { completions, begun } = await start()
  const more = {
    frequency_penalty: 0,
    logit_bias: {},
    user: 'u',
    store: false,
    tools: [],
    audio: null,
    stop: 'x',
    top_k: -1,
  }
  expect((await post(completions, chat('hi', more))).status).toBe(200)
  expect(begun[0]!.settings).toEqual({ stop: ['x'], topK: 0 })
})

describe('who may ask', () => {
  async function statusAs(url: string, headers: Record<string, string>) {
    const [response] = (await once(request(`${url}/models`, { headers }).end(), 'response')) as [IncomingMessage]
    return response.resume().statusCode
  }

  test("another site's page may not, by its origin or by its name for this machine", async () => {
    const { url } = await start()
    const refused = [{ origin: 'https://a.example' }, { origin: 'null' }, { 'sec-fetch-site': 'cross-site' }]
    for (const headers of [...refused, { host: 'a.example' }, { host: 'localhost.a.example:80' }])
      expect(await statusAs(url, headers as never)).toBe(403)
    for (const host of ['localhost:1', '[::1]:1', '127.0.0.1']) expect(await statusAs(url, { host })).toBe(200)
  })

  test('a named origin may, and can read streams and errors', async () => {
    const origin = 'http://localhost:5173'
    const { url, completions } = await start({ origins: [origin], acceptsKey: onlyKey('k') })
    const headers = { origin, authorization: 'Bearer k' }
    const preflight = {
      origin,
      'access-control-request-method': 'POST',
      'access-control-request-headers': 'authorization',
    }
    const answers = [
      await fetch(completions, { method: 'OPTIONS', headers: preflight }),
      await post(completions, chat('hi', { stream: true }), { headers }),
      await post(completions, chat(), { headers: { origin } }),
    ]
    expect(answers.map(({ status, headers }) => [status, headers.get('access-control-allow-origin')])).toEqual(
      [204, 200, 401].map((status) => [status, origin]),
    )
    expect(await statusAs(url, { ...headers, origin: 'http://localhost:5174' })).toBe(403)
  })

  test('a key reaches the backend, and only it reads its responses', async () => {
    const { url, begun } = await start({ acceptsKey: (key) => key.startsWith('good') })
    for (const authorization of ['', 'Bearer bad', 'good'])
      expect(await refusal(fetch(`${url}/models`, { headers: { authorization } }))).toBe('401 invalid_api_key')
    const [one, other] = [clientOf(url, 'good-1'), clientOf(url, 'good-2')]
    const { id } = await one.responses.create({ input: 'hi' })
    expect([begun[0]!.key, (await one.responses.retrieve(id)).output_text]).toEqual(['good-1', 'hi'])
    await expect(other.responses.retrieve(id)).rejects.toMatchObject({ status: 404 })
    await one.responses.delete(id)
    await expect(one.responses.retrieve(id)).rejects.toMatchObject({ status: 404 })
  })
})

test('the store lets go of its oldest, and references cannot outgrow a body', async () => {
  const { client } = await start({ limits: { storeBytes: 50_000, bodyBytes: 10_000 } })
  const made = []
  for (let at = 0; at < 20; at++) made.push(await client.responses.create({ input: 'x'.repeat(1000), store: at < 19 }))
  const kept = await Promise.allSettled([0, 18, 19].map((at) => client.responses.retrieve(made[at]!.id)))
  expect(kept.map(({ status }) => status)).toEqual(['rejected', 'fulfilled', 'rejected'])
  const input = Array(20).fill({ id: made[18]!.output[0]!.id })
  await expect(client.responses.create({ input })).rejects.toMatchObject({ code: 'context_length_exceeded' })
})

describe('work', () => {
  test.for([false, true])('a dropped connection frees its place, running or queued (stream: %s)', async (stream) => {
    const { completions, begun, until } = await start({ limits: { concurrency: 1, queue: 1 } })
    function hold() {
      const body = JSON.stringify(chat('wait', { stream }))
      return sendRaw(completions, headOf(body.length), body)
    }
    const first = hold()
    await until(1)
    // Of two more, one waits and one finds no room.
    const later = [hold(), hold()]
    const said = later.map(async (socket) => {
      for await (const chunk of socket.iterator({ destroyOnReturn: false }))
        if (/ 429 /.test(chunk)) return String(chunk)
      return ''
    })
    expect(await Promise.any(said)).toMatch(/retry-after: 1\r.*"rate_limit_error"/s)
    for (const socket of later) socket.destroy()
    // The place in the queue comes free while the first still runs.
    const leaving = new AbortController()
    const probe = () => post(completions, chat('next', { stream: true }), { signal: leaving.signal })
    const next = await vi.waitUntil(async () => probe().then((one) => one.ok && one), { timeout: 60_000 })
    first.destroy()
    expect(await next.text()).toContain('[DONE]')
    expect(begun.map(({ messages }) => messages[0]!.content)).toEqual(['wait', 'next'])
  })

  test('a client that stops reading is dropped, and one that only waits is kept', async () => {
    const { completions, begun, until } = await start({ limits: { stallSeconds: 0.1 } })
    const waiting = (await post(completions, chat('wait', { stream: true }))).body!.getReader()
    const body = JSON.stringify(chat('flood', { stream: true }))
    const stalled = sendRaw(completions, headOf(body.length), body).on('error', () => {})
    await vi.waitUntil(() => begun[1]?.signal.aborted, { timeout: 60_000 })
    await until(1)
    let heard = ''
    while (!heard.includes(': waiting\n\n')) heard += Buffer.from((await waiting.read()).value)
    expect(begun[0]!.signal.aborted).toBe(false)
    stalled.destroy()
  })

  test('a body that never arrives is given up on', async () => {
    const { url, failures } = await start({ limits: { requestSeconds: 0.1 } })
    expect(await text(sendRaw(url, headOf(100), '{'))).toMatch(/^HTTP\/1.1 408 .*"request_timeout"/s)
    expect(failures).toEqual([])
  })

  test('a failure reaches every client as an error, in mid-stream too, and its cause only the log', async () => {
    const { url, client, failures } = await start()
    const failed = { code: 'server_error', message: expect.not.stringContaining('private') }
    await expect(client.chat.completions.create(chat('fail'))).rejects.toMatchObject({ ...failed, status: 500 })
    await expect(all(await client.chat.completions.create({ ...chat('fail'), stream: true }))).rejects.toMatchObject(
      failed,
    )
    await expect(all(await client.responses.create({ input: 'fail', stream: true }))).rejects.toMatchObject(failed)
    const openai = createOpenAI({ baseURL: url, apiKey: 'unused' })
    for (const model of [openai('m'), openai.chat('m')]) {
      const parts = await all(streamText({ model, prompt: 'fail', maxRetries: 0, onError() {} }).fullStream)
      expect(JSON.stringify(parts.find(({ type }) => type === 'error'))).toContain('server_error')
    }
    expect(failures.map(String)).toEqual(Array(5).fill('Error: a private cause'))
  })

  test('a server that stops tells its clients', async () => {
    const { client, close, until, failures } = await start({ limits: { concurrency: 2 } })
    const plain = () => client.chat.completions.create(chat('wait')).catch((error) => error.code)
    const streamed = async () =>
      all(await client.responses.create({ input: 'wait', stream: true })).catch((error) => error.code)
    const asked = [plain(), streamed()]
    await until(2)
    await close()
    expect([await Promise.all(asked), failures]).toEqual([['server_stopping', 'server_stopping'], []])
  })
})
