// Waits that always end: at a deadline, or on a stop signal.
import { setMaxListeners } from 'node:events'
import { setImmediate } from 'node:timers/promises'
import type { Awaitable } from '@rlvr/contracts'
import { faultOf, type Outcome, timedOut } from './fault.js'
import { interruptible } from './interruptible.js'
import { watch } from './watch.js'

export interface Limit {
  /** `Infinity` for code that keeps a deadline of its own. */
  seconds: number
  signal?: AbortSignal | undefined
  /** The code promises to have no busy loop, which spares the cost of watching for one. */
  bounded?: boolean | undefined
  /** Calls that name the same object may be queued behind each other, so each one that ends restarts the others' time. */
  queue?: object
  /** What the call is given, for `faultOf`. */
  input?: unknown
  /** Called once, if the wait grows long enough to look like a hang. */
  onSlow?(): void
}

interface Wait extends Limit {
  waited: number
  end(outcome: Outcome<never> | 'stopped'): void
}

const TICK_MS = 50
const BLOCKED_MS = 500
const SLOW_SECONDS = 10
const GRACE_SECONDS = 3

const waits = new Set<Wait>()
let ticker: NodeJS.Timeout | undefined
let lastTick = 0
let abandoned = 0

/** True if a call has outlasted its deadline. It may still hold a timer or a socket that keeps the process alive. */
export const hasAbandonedCalls = (): boolean => abandoned > 0

function expire(wait: Wait): void {
  abandoned++
  wait.end({ fault: timedOut(wait.seconds) })
}

function tick(): void {
  // While other code blocks the thread, or the machine sleeps, a call cannot finish. That is not held against it.
  const passed = Math.min(performance.now() - lastTick, BLOCKED_MS) / 1000
  lastTick = performance.now()
  for (const wait of waits) {
    wait.waited += passed
    if (wait.signal?.aborted) wait.end('stopped')
    else if (wait.waited >= wait.seconds) expire(wait)
    else if (wait.waited >= SLOW_SECONDS) {
      wait.onSlow?.()
      wait.onSlow = undefined
    }
  }
  if (waits.size > 0) ticker!.refresh()
  else ticker = undefined
}

/**
 * A call starts from the event loop, so a busy loop that is broken off takes none of its callers' frames or microtasks
 * with it. Calls that are made together start together, unless one has blocked: then signals get through first.
 */
async function ownTurn(): Promise<void> {
  do await setImmediate()
  while (ticker && performance.now() - lastTick > BLOCKED_MS)
}

/** Gives the result of `work`, or how it failed. It rejects only with the signal's reason. */
export function withDeadline<T>(work: () => Awaitable<T>, limit: Limit): Promise<Outcome<T>> {
  const { seconds, signal, bounded, queue, input } = limit
  return new Promise((resolve, reject) => {
    const wait: Wait = { ...limit, waited: 0, end }
    let unwatch: () => void
    function end(outcome: Outcome<T> | 'stopped'): void {
      if (!waits.delete(wait)) return
      unwatch()
      if (outcome === 'stopped') reject(signal!.reason)
      else resolve(outcome)
    }
    async function call(): Promise<void> {
      try {
        signal?.throwIfAborted()
        const value = await work()
        if (queue && waits.has(wait)) for (const other of waits) if (other.queue === queue) other.waited = 0
        end({ value })
      } catch (error) {
        end(signal?.aborted ? 'stopped' : { fault: faultOf(error, input) })
      }
    }
    function start(): void {
      unwatch = watch(bounded ? Infinity : seconds)
      waits.add(wait)
      if (!ticker) [ticker, lastTick] = [setTimeout(tick, TICK_MS), performance.now()]
      if (bounded || seconds === Infinity) void call()
      else interruptible<unknown>(call, seconds, () => expire(wait))
    }
    if (bounded) start()
    else void ownTurn().then(start)
  })
}

/** Runs `work` to its end. After a stop signal it gets a moment more, and then `giveUp` stands in for it. */
export async function unlessStopped<T>(work: () => Awaitable<T>, signal: AbortSignal, giveUp: () => T): Promise<T> {
  const unwatch = watch()
  let timer: NodeJS.Timeout | undefined
  let hurry = (): void => {}
  const late = new Promise((resolve) => {
    hurry = () => {
      timer = setTimeout(resolve, GRACE_SECONDS * 1000)
    }
  })
  setMaxListeners(0, signal)
  if (signal.aborted) hurry()
  else signal.addEventListener('abort', hurry)
  try {
    return await Promise.race([ownTurn().then(work), late.then(giveUp)])
  } finally {
    unwatch()
    clearTimeout(timer)
    signal.removeEventListener('abort', hurry)
  }
}
