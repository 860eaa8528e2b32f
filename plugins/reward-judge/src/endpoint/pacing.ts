// When requests go out: a bounded number at once, again after a setback, and never while the server asked for a pause.
import { setTimeout as sleep } from 'node:timers/promises'
import { HttpError, retry } from '@rlvr/http'
import pLimit from 'p-limit'
import type { Failure } from '../judge.js'
import type { EndpointOptions } from './options.js'

/** After this many questions in a row have failed, each gets one attempt, so that a dead server shows soon. */
const OUTAGE = 16

/** `attempt` gets the seconds that it may take. */
type Pacer = <T>(attempt: (seconds: number) => Promise<T>) => Promise<T | Failure>

function lastingFailure({ code, message }: HttpError): Failure {
  if (code === 'bad-request') return { failure: 'refused', problem: `it ${message}` }
  const fix = code === 'unauthorized' ? 'the option "apiKeyEnv"' : 'the options "url" and "model"'
  return { failure: 'unavailable', problem: `it ${message}. Check ${fix}` }
}

export function createPacer(options: EndpointOptions, signal: AbortSignal): Pacer {
  const { concurrency, retries, backoff, timeout, deadline } = options
  const limit = pLimit(concurrency)
  let pausedUntil = 0
  let failedInARow = 0

  async function persist<T>(attempt: (seconds: number) => Promise<T>): Promise<T | Failure> {
    const end = performance.now() + 1000 * deadline
    const isLate = (): boolean => Math.max(pausedUntil, performance.now()) >= end
    let last = new HttpError('busy', 'is busy')
    async function afterPause(): Promise<T> {
      // Another question may lengthen the pause during the wait.
      while (pausedUntil > performance.now() && !isLate())
        await sleep(pausedUntil - performance.now(), null, { signal })
      if (isLate()) throw last
      return attempt(Math.min(timeout, (end - performance.now()) / 1000)).catch((error: unknown) => {
        if (error instanceof HttpError && error.retryable) {
          last = error
          pausedUntil = Math.max(pausedUntil, performance.now() + error.retryAfter)
        }
        throw error
      })
    }
    try {
      const givesUp = (): boolean => isLate() || failedInARow >= OUTAGE
      const result = await retry(afterPause, { retries, backoff, deadline, givesUp, signal })
      failedInARow = 0
      return result
    } catch (error) {
      if (!(error instanceof HttpError)) throw error
      failedInARow = error.retryable ? failedInARow + 1 : 0
      if (!error.retryable) return lastingFailure(error)
      const why = pausedUntil > performance.now() ? 'asks for a pause beyond' : 'has used up'
      const late = isLate() ? `, and ${why} the deadline of ${deadline} s` : ''
      return { failure: 'unavailable', problem: `it ${error.message}${late}` }
    }
  }
  return (attempt) => limit(() => persist(attempt))
}
