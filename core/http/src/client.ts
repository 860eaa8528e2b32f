// One exchange with a server, within a deadline and a size limit.
import { text as textOf } from 'node:stream/consumers'
import { isInputError, messageOf, printable } from '@rlvr/contracts'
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

type Streamed = Reply & { body: AsyncIterable<Buffer> }

/** Its methods throw the signal's reason, or an `HttpError` if no whole reply comes. Any status is a reply. */
export class HttpClient {
  readonly #options: ClientOptions
  #routes: Promise<Routes> | undefined

  constructor(options: ClientOptions = {}) {
    this.#options = options
  }

  /** `seconds` covers the whole exchange, so a server cannot hold it open by dripping bytes. */
  send(url: URL | string, options: RequestOptions): Promise<Reply> {
    return this.#exchange(new URL(url), options, false)
  }

  /** Leaves a 2xx reply's bytes in `body`, which the caller must read. `seconds` covers each silence. */
  stream(url: URL | string, options: RequestOptions): Promise<Streamed> {
    return this.#exchange(new URL(url), options, true)
  }

  async close(): Promise<void> {
    await (await this.#routes)?.close()
  }

  async #exchange(url: URL, options: RequestOptions, isStreamed: boolean): Promise<Streamed> {
    this.#routes ??= import('./routes.js').then(({ Routes }) => new Routes(this.#options.proxied ?? 'remote'))
    const routes = await this.#routes
    options.signal?.throwIfAborted()
    const { seconds } = options
    const late = new AbortController()
    const timer = setTimeout(() => late.abort(timeout(seconds)), 1000 * seconds)
    const signal = AbortSignal.any(options.signal ? [options.signal, late.signal] : [late.signal])
    let abandon = (): void => {}
    try {
      // A request that is still connecting ignores its signal, so the promise does not wait for it.
      return await new Promise((resolve, reject) => {
        abandon = () => reject(signal.reason)
        signal.addEventListener('abort', abandon)
        this.#ask(routes, url, { ...options, signal }, isStreamed).then(resolve, reject)
      })
    } finally {
      clearTimeout(timer)
      signal.removeEventListener('abort', abandon)
    }
  }

  async #ask({ dispatcher }: Routes, url: URL, options: RequestOptions, isStreamed: boolean): Promise<Streamed> {
    const { json, method = json ? 'POST' : 'GET', seconds, maxBytes = Infinity, followRedirects, signal } = options
    const own = { 'user-agent': 'rlvr', 'content-type': json && 'application/json' }
    const response = await dispatcher
      .request({
        origin: url.origin,
        path: url.pathname + url.search,
        method,
        headers: { ...own, ...this.#options.headers, ...options.headers },
        body: JSON.stringify(json),
        maxRedirections: followRedirects ? MAX_REDIRECTS : 0,
        headersTimeout: 0,
        bodyTimeout: isStreamed ? Math.ceil(1000 * seconds) : 0,
        signal,
      })
      .catch((error: unknown) => Promise.reject(explain(error, options)))
    const { statusCode: status, context } = response
    const headers = Object.fromEntries(Object.entries(response.headers).map(([name, all]) => [name, [all].flat()[0]]))
    const isOk = status < 300
    const body = chunksOf(response.body, isOk ? maxBytes : MAX_ERROR_BYTES, options)
    const text = isStreamed && isOk ? '' : await textOf(body)
    const visited = (context as { history?: URL[] } | undefined)?.history ?? [url]
    const reply = { status, headers, visited, text, json: parsed(text), body }
    return isOk ? reply : { ...reply, error: this.#refusal(reply) }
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
  new HttpError('timeout', `gives no reply within ${Number(seconds.toPrecision(3))} s`)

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
      if (size > limit) throw new HttpError('bad-reply', `sends a reply of over ${limit / 2 ** 20} MiB`)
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
