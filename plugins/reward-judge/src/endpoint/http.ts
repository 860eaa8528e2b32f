// One attempt at a request: its deadline, its size limit and what each status means.
import { messageOf } from '@rlvr/core'
import { getProxyForUrl } from 'proxy-from-env'
import { Agent, type Dispatcher, ProxyAgent, request } from 'undici'
import type { Failure } from '../judge.js'

const MAX_BODY = 8 * 2 ** 20
const MAX_DETAIL = 200

export interface Setback extends Failure {
  /** Another attempt may succeed. */
  transient?: boolean
  /** Milliseconds that the server asked for. */
  retryAfter?: number | undefined
}

export interface Target {
  url: URL
  headers: Record<string, string>
  dispatcher: Dispatcher
  /** Kept out of messages, since servers quote the key that they refuse. */
  secrets: string[]
}

export const transient = (problem: string): Setback => ({ failure: 'unavailable', problem, transient: true })

export function dispatcherFor(url: URL): Dispatcher {
  const isLoopback = /^(localhost|127(\.\d+){3}|\[::1\])$/.test(url.hostname)
  const uri = isLoopback ? '' : getProxyForUrl(url.href)
  return uri ? new ProxyAgent({ uri, proxyTunnel: false }) : new Agent()
}

/** In milliseconds, from seconds or a date. A date is read by the server's own clock. */
export function retryAfterOf(headers: Record<string, string | string[] | undefined>): number | undefined {
  const [exact, given, date] = ['retry-after-ms', 'retry-after', 'date'].map((name) =>
    String([headers[name] ?? ''].flat()[0]).trim(),
  ) as [string, string, string]
  const isNumber = (text: string): boolean => /^\d+(\.\d+)?$/.test(text)
  if (isNumber(exact)) return Number(exact)
  if (isNumber(given)) return 1000 * Number(given)
  const wait = /[a-z]/i.test(given) ? Date.parse(given) - (Date.parse(date) || Date.now()) : Number.NaN
  return Number.isNaN(wait) ? undefined : Math.max(0, wait)
}

function detailOf(text: string, secrets: string[]): string {
  let detail: unknown = text
  try {
    const { error, message } = JSON.parse(text)
    detail = error?.message ?? error ?? message
  } catch {}
  const shown = secrets.reduce(
    (rest, secret) => rest.replaceAll(secret, '[secret]'),
    typeof detail === 'string' ? detail : text,
  )
  const line = shown.slice(0, MAX_DETAIL).replace(/\s+/g, ' ').trim()
  return line && ` (${line})`
}

function setbackOf({ statusCode: status, headers }: Dispatcher.ResponseData, detail: string): Setback {
  const problem = `it answers ${status}${detail}`
  if (status >= 500 || [408, 409, 425, 429].includes(status)) {
    return { ...transient(problem), retryAfter: retryAfterOf(headers) }
  }
  if ([400, 413, 422].includes(status)) return { failure: 'refused', problem }
  const cure = status === 401 || status === 403 ? 'the option "apiKeyEnv"' : 'the options "url" and "model"'
  return { failure: 'unavailable', problem: `${problem}. Check ${cure}` }
}

async function exchange(target: Target, body: string, signal: AbortSignal): Promise<{ json: unknown } | Setback> {
  const { url, headers, dispatcher, secrets } = target
  const response = await request(url, {
    method: 'POST',
    headers,
    body,
    dispatcher,
    signal,
    headersTimeout: 0,
    bodyTimeout: 0,
  })
  const chunks: Buffer[] = []
  let size = 0
  for await (const chunk of response.body) {
    size += chunk.length
    if (size > MAX_BODY) return transient(`its reply is over ${MAX_BODY / 2 ** 20} MiB`)
    chunks.push(chunk)
  }
  const text = new TextDecoder().decode(Buffer.concat(chunks))
  // A redirect is not followed: it would take the key and the prompt somewhere that the config does not name.
  if (response.statusCode >= 300) return setbackOf(response, detailOf(text, secrets))
  try {
    return { json: JSON.parse(text) }
  } catch {
    return transient('its reply is not JSON')
  }
}

/** `seconds` covers the whole exchange, so a server cannot hold it open by dripping bytes. */
export function post(
  target: Target,
  body: string,
  seconds: number,
  signal: AbortSignal,
): Promise<{ json: unknown } | Setback> {
  signal.throwIfAborted()
  const attempt = new AbortController()
  // A request that is still connecting ignores its signal, so the promise does not wait for it.
  return new Promise((resolve, reject) => {
    function end(settle: () => void): void {
      clearTimeout(timer)
      signal.removeEventListener('abort', interrupt)
      settle()
      attempt.abort()
    }
    const interrupt = (): void => end(() => reject(signal.reason))
    const finish = (result: { json: unknown } | Setback): void => end(() => resolve(result))
    const timer = setTimeout(finish, 1000 * seconds, transient('it gives no reply in time'))
    signal.addEventListener('abort', interrupt)
    exchange(target, body, attempt.signal).then(finish, (error: unknown) =>
      finish(transient(messageOf(error instanceof AggregateError ? error.errors[0] : error))),
    )
  })
}
