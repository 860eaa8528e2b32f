// Repeats a failed call with backoff, so that a passing fault is blamed on nobody.
import { setMaxListeners } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Fault, Outcome } from './fault.js'

export interface Patience {
  /** How long an outage is waited out. With 0, nothing is tried again. */
  seconds: number
  signal?: AbortSignal | undefined
  /** Hears of a failure that has lasted long enough to be worth a message. */
  onWait?(fault: Fault): void
}

/** A time-out takes long, and a crash has already had a second try, in a worker to itself. */
const TRIES: Record<Fault['kind'], number> = { error: 5, timeout: 2, crash: 1, infrastructure: 1 }
const FLAKY_TRIES = 2
/** Calls that may use up their tries before a service that has never worked counts as broken. */
const MAX_IN_VAIN = 3
const [FIRST_PAUSE_MS, MAX_PAUSE_MS, NOTICE_MS] = [40, 8000, 2000]
/** A call that starts this long after the last failure finds the past forgotten. */
const MEMORY_MS = 2000

/** The calls of one service, such as a verifier. They share what is known of its health. */
export class Retries {
  /** A call has failed and then worked, so several failures in a row may be chance. */
  private isFlaky = false
  private hasWorked = false
  private inVain = 0
  /** The failures since any call last worked. */
  private streak: { since: number; last: number; isKnown?: boolean } | undefined

  /** Gives the first outcome without a fault, or the last one. */
  async run<T>(call: () => Promise<Outcome<T>>, { seconds, signal, onWait }: Patience): Promise<Outcome<T>> {
    if (this.streak && performance.now() - this.streak.last > MEMORY_MS) this.streak = undefined
    let since = Infinity
    for (let tries = 1; ; tries++) {
      const [started, outcome] = [performance.now(), await call()]
      const { fault } = outcome
      if (!fault) {
        this.isFlaky ||= tries > 1
        this.hasWorked = true
        this.streak = undefined
        return outcome
      }
      const now = performance.now()
      this.streak ??= { since: now, last: now }
      const { streak } = this
      streak.last = now
      const isOutage = fault.kind === 'infrastructure' && fault.external
      // Once a service has been down for the whole wait, no further call waits for it.
      since = Math.min(since, streak.since)
      const until = since + 1000 * seconds
      if (Math.max(started, since) >= until) return outcome
      if (!isOutage && tries >= this.triesFor(fault)) {
        this.inVain++
        return outcome
      }
      if (!streak.isKnown && now - Math.min(since, started) >= NOTICE_MS) {
        streak.isKnown = true
        onWait?.(fault)
      }
      // Jitter keeps calls that failed together from coming back together.
      const pause = Math.min(FIRST_PAUSE_MS * 2 ** (tries - 1), MAX_PAUSE_MS) * (1 + Math.random() / 2)
      if (signal) setMaxListeners(0, signal)
      await sleep(Math.max(0, Math.min(pause, until - now)), undefined, { signal })
    }
  }

  private triesFor({ kind }: Fault): number {
    if (!this.hasWorked && this.inVain >= MAX_IN_VAIN) return 1
    return TRIES[kind] + (this.isFlaky ? FLAKY_TRIES : 0)
  }
}
