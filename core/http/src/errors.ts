// What kind of failure a request met, and trying again where that can help.
import { setTimeout as sleep } from 'node:timers/promises'
import pRetry from 'p-retry'

const RETRYABLE = ['unreachable', 'timeout', 'rate-limited', 'busy', 'bad-reply'] as const
const MAX_BACKOFF = 30_000
const MAX_PAUSE = 60_000

export type HttpCode = (typeof RETRYABLE)[number] | 'unauthorized' | 'bad-request' | 'refused'

export type Headers = Record<string, string | undefined>

/** Its message has no subject, as in `answers 404 (Not Found)`, so that the caller can name the server. */
export class HttpError extends Error {
  readonly retryable: boolean

  constructor(
    readonly code: HttpCode,
    message: string,
    /** Milliseconds that the server asked to be left alone. */
    readonly retryAfter = 0,
  ) {
    super(message)
    this.retryable = RETRYABLE.some((one) => one === code)
  }
}

export function codeOf(status: number): HttpCode {
  if (status === 429) return 'rate-limited'
  if (status >= 500 || [408, 409, 425].includes(status)) return 'busy'
  if ([401, 403].includes(status)) return 'unauthorized'
  return [400, 413, 422].includes(status) ? 'bad-request' : 'refused'
}

/** Milliseconds that a reply asks its client to wait. */
export const retryAfterOf = (headers: Headers): number => Math.max(askedPause(headers), untilReset(headers))

/** From the IETF's `RateLimit: "name";r=REMAINING;t=SECONDS`, for each quota that is used up. */
function untilReset({ ratelimit = '' }: Headers): number {
  const spent = ratelimit.split(',').filter((quota) => /;\s*r\s*=\s*0+\b/.test(quota))
  const resets = spent.flatMap((quota) => /;\s*t\s*=\s*(\d+)/.exec(quota)?.[1] ?? [])
  // One more second, since the server may have rounded down.
  return Math.max(0, ...resets.map((seconds) => 1000 * (Number(seconds) + 1)))
}

/** From seconds or a date. A date is read by the server's own clock. */
function askedPause({ 'retry-after-ms': exact = '', 'retry-after': given = '', date = '' }: Headers): number {
  const isNumber = (text: string): boolean => /^\d+(\.\d+)?$/.test(text)
  if (isNumber(exact)) return Number(exact)
  if (isNumber(given)) return 1000 * Number(given)
  const wait = /[a-z]/i.test(given) ? Date.parse(given) - (Date.parse(date) || Date.now()) : 0
  return Math.max(0, wait || 0)
}

export interface RetryOptions {
  /** Attempts after the first. */
  retries: number
  /** The most seconds before the first retry. It doubles each time. */
  backoff: number
  /** Seconds after which no wait goes on. */
  deadline?: number
  /** Asked after each failure. */
  givesUp?(): boolean
  signal?: AbortSignal | undefined
}

/** Repeats `attempt` while it throws a retryable `HttpError`. It also waits as the server asks, for up to a minute. */
export function retry<T>(attempt: () => Promise<T>, options: RetryOptions): Promise<T> {
  const { retries, backoff, deadline = Infinity, givesUp, signal } = options
  return pRetry(attempt, {
    retries,
    signal,
    // Jitter, of 1 to 2 times the wait, keeps requests that failed together from coming back together.
    randomize: true,
    minTimeout: (1000 * backoff) / 2,
    maxTimeout: MAX_BACKOFF,
    maxRetryTime: 1000 * deadline,
    async shouldRetry({ error }) {
      if (!(error instanceof HttpError && error.retryable) || givesUp?.()) return false
      await sleep(Math.min(error.retryAfter, MAX_PAUSE), undefined, { signal })
      return true
    },
  })
}
