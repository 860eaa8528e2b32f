// One exchange with a server, within a deadline and a size limit.
import { once } from 'node:events'
import { text as textOf } from 'node:stream/consumers'
import { isInputError, messageOf, printable } from '@rlvr/contracts'
import type { Dispatcher } from 'undici'
import { codeOf, type Headers, HttpError, retryAfterOf } from './errors.js'
import type { Proxied, Routes } from './routes.js'

const MAX_REDIRECTS = 10
const MAX_DETAIL = 300
const MAX_ERROR_BYTES = 2 ** 20

export interface ClientOptions {
  /** By default `remote`. */
  proxied?: Proxied
  /** Sent with every request. Names are in lower case. */
  headers?: Headers
  /** Kept out of messages, since servers quote the key that they refuse. */
  secrets?: (string | undefined)[]
}

export interface RequestOptions {
  /** By default POST if there is `json`, and otherwise GET. */
  method?: 'GET' | 'HEAD' | 'POST'
  json?: object | undefined
  headers?: Headers
  seconds: number
  maxBytes?: number
  /** Of the headers, only `authorization` and `cookie` are withheld from another origin. */
  followRedirects?: boolean
  signal?: AbortSignal | undefined
}

export interface Reply {
  status: number
  headers: Headers
  /** The addresses that redirects led through, with the first and the last. */
  visited: URL[]
  /** Set unless the status is 2xx. */
  error?: HttpError
  text: string
  /** Undefined unless the text is JSON. */
  json: unknown
}

export type BodyReader = (body: AsyncIterable<Buffer>, reply: Pick<Reply, 'status' | 'headers'>) => Promise<unknown>

/** Its methods throw the signal's reason, or an `HttpError` if no whole reply comes. Any status is a reply. */
export class HttpClient {
  readonly #options: ClientOptions
  #routes: Promise<Routes> | undefined

  constructor(options: ClientOptions = {}) {
    this.#options = options
  }

  /**
   * `seconds` covers the whole exchange, so a server cannot hold it open by dripping bytes.
   * With `read`, that gets the bytes of a 2xx reply as they come, and `seconds` covers each silence.
   */
  async send(address: URL | string, options: RequestOptions, read?: BodyReader): Promise<Reply> {
    const routes = await this.#connect()
    const url = new URL(address)
    const { seconds, maxBytes = Infinity, signal } = options
    signal?.throwIfAborted()
    // Not `AbortSignal.any`, which in Node 20 leaks memory for as long as `signal` lives.
    const attempt = new AbortController()
    const interrupt = (): void => attempt.abort(signal?.reason)
    signal?.addEventListener('abort', interrupt)
    const timer = setTimeout(() => attempt.abort(timeout(seconds)), 1000 * seconds)
    const own = { ...options, signal: attempt.signal }
    try {
      // A request that is still connecting ignores its signal, hence the race.
      const abandoned = once(attempt.signal, 'abort').then(() => Promise.reject(attempt.signal.reason))
      const response = await Promise.race([this.#ask(routes, url, own, read ? seconds : 0), abandoned])
      const { statusCode: status, context } = response
      const headers = Object.fromEntries(Object.entries(response.headers).map(([name, all]) => [name, [all].flat()[0]]))
      const isOk = status < 300
      const body = chunksOf(response.body, isOk ? maxBytes : MAX_ERROR_BYTES, own)
      let text = ''
      if (isOk && read) {
        clearTimeout(timer)
        await read(body, { status, headers })
      } else text = await textOf(body)
      const visited = (context as { history?: URL[] } | undefined)?.history ?? [url]
      const reply = { status, headers, visited, text, json: parsed(text) }
      return isOk ? reply : { ...reply, error: this.#refusal(reply) }
    } finally {
      clearTimeout(timer)
      signal?.removeEventListener('abort', interrupt)
      attempt.abort()
    }
  }

  /** For a library that makes its own requests. It gets the proxies, and none of this client's headers or limits. */
  async fetch(address: URL | string, init: RequestInit = {}): Promise<Response> {
    return (await this.#connect()).fetch(String(address), init) as Promise<Response>
  }

  async close(): Promise<void> {
    await (await this.#routes)?.close()
  }

  #connect(): Promise<Routes> {
    this.#routes ??= import('./routes.js').then(({ Routes }) => new Routes(this.#options.proxied ?? 'remote'))
    return this.#routes
  }

  async #ask(routes: Routes, url: URL, options: RequestOptions, silence: number): Promise<Dispatcher.ResponseData> {
    const { json, method = json ? 'POST' : 'GET', followRedirects, signal } = options
    const own = { 'user-agent': 'rlvr', 'content-type': json && 'application/json' }
    return routes.dispatcher
      .request({
        origin: url.origin,
        path: url.pathname + url.search,
        method,
        headers: { ...own, ...this.#options.headers, ...options.headers },
        body: JSON.stringify(json),
        maxRedirections: followRedirects ? MAX_REDIRECTS : 0,
        headersTimeout: 0,
        bodyTimeout: Math.ceil(1000 * silence),
        signal,
      })
      .catch((error: unknown) => Promise.reject(explain(error, options)))
  }

  #refusal({ status, headers, text, json }: Reply): HttpError {
    const { error, message, detail } = Object(json)
    let said = [error?.message, error, message, detail].find((one) => typeof one === 'string') ?? text
    for (const secret of this.#options.secrets ?? []) if (secret) said = said.replaceAll(secret, '[secret]')
    const line = printable(said.slice(0, MAX_DETAIL).replace(/\s+/g, ' ').trim())
    return new HttpError(codeOf(status), `answers ${status}${line && ` (${line})`}`, retryAfterOf(headers))
  }
}

const timeout = (seconds: number): HttpError =>
  new HttpError('timeout', `does not respond within ${Number(seconds.toPrecision(3))} s`)

function explain(error: unknown, { signal, seconds }: RequestOptions): unknown {
  if (signal?.aborted) return signal.reason
  if (error instanceof HttpError || isInputError(error)) return error
  // A connection that failed on several addresses gives a list of errors, with no message of its own.
  const cause = error instanceof AggregateError ? error.errors[0] : error
  const { code } = Object(cause)
  if (code === 'UND_ERR_BODY_TIMEOUT') return timeout(seconds)
  // A bad header, or a redirect to an address that is not HTTP, would be the same the next time.
  const isLasting = code === 'UND_ERR_INVALID_ARG'
  return new HttpError(isLasting ? 'refused' : 'unreachable', `cannot be reached (${messageOf(cause)})`)
}

async function* chunksOf(body: AsyncIterable<Buffer>, limit: number, options: RequestOptions): AsyncIterable<Buffer> {
  let size = 0
  try {
    for await (const chunk of body) {
      size += chunk.length
      if (size > limit) throw new HttpError('bad-reply', `sends a response of over ${limit / 2 ** 20} MiB`)
      yield chunk
    }
  } catch (error) {
    throw explain(error, options)
  }
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}
