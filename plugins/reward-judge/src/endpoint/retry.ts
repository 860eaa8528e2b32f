// When requests go out: a bounded number at once, again after a setback, and never while the server asked for a pause.
import { setTimeout as sleep } from 'node:timers/promises'
import pLimit from 'p-limit'
import { type Failure, isFailure } from '../judge.js'
import type { Setback } from './http.js'

/** After this many questions in a row have failed, each gets one attempt, so that a dead server shows soon. */
const OUTAGE = 16
const MAX_BACKOFF = 30_000

export interface Patience {
  concurrency: number
  retries: number
  /** Seconds before the first retry, for one attempt, and for all of a question's attempts. */
  backoff: number
  timeout: number
  deadline: number
}

/** `attempt` gets the seconds that it may take. */
export type Persist = <T extends object>(attempt: (seconds: number) => Promise<T | Setback>) => Promise<T | Failure>

export function createPersist(
  { concurrency, retries, backoff, timeout, deadline }: Patience,
  signal: AbortSignal,
): Persist {
  const limit = pLimit(concurrency)
  let pausedUntil = 0
  let failedInARow = 0

  async function persist<T extends object>(attempt: (seconds: number) => Promise<T | Setback>): Promise<T | Failure> {
    const end = performance.now() + 1000 * deadline
    const giveUp = (problem: string): Failure => {
      failedInARow++
      return { failure: 'unavailable', problem }
    }
    let [due, problem] = [0, 'it is busy']
    for (let tries = 1; ; tries++) {
      // Another question may lengthen the pause during the wait.
      for (let start = Math.max(due, pausedUntil); start > performance.now(); start = Math.max(due, pausedUntil)) {
        if (start >= end) {
          const why = start === pausedUntil ? 'asks for a pause beyond' : 'has used up'
          return giveUp(`${problem}, and ${why} the deadline of ${deadline} s`)
        }
        await sleep(Math.ceil(start - performance.now()), undefined, { signal })
      }
      const left = (end - performance.now()) / 1000
      if (left <= 0) return giveUp(`${problem}, and has used up the deadline of ${deadline} s`)
      const result = await attempt(Math.min(timeout, left))
      if (!isFailure(result) || !result.transient) {
        failedInARow = 0
        return isFailure(result) ? { failure: result.failure, problem: result.problem } : result
      }
      ;({ problem } = result)
      if (result.retryAfter) pausedUntil = Math.max(pausedUntil, performance.now() + result.retryAfter)
      if (tries > retries || failedInARow >= OUTAGE) return giveUp(problem)
      // Jitter keeps the questions that failed together from coming back together.
      due = performance.now() + Math.min(MAX_BACKOFF, 1000 * backoff * 2 ** (tries - 1)) * (1 - Math.random() / 2)
    }
  }
  return (attempt) => limit(() => persist(attempt))
}
