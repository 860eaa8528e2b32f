// The main thread's side of the watchdog. A loop that starts after an `await` blocks every timer and signal handler,
// so only another thread can end it.
import { createRequire } from 'node:module'
import { isMainThread, Worker } from 'node:worker_threads'
import { BEAT, LIMIT, STOPPABLE, TICK_MS, type WatchdogSetup } from './slots.js'

const slots = new Int32Array(new SharedArrayBuffer(12))
let signals: readonly NodeJS.Signals[] = []
let isStarted = false
let timed = 0

/** For a program that handles these signals: lets them through to its handlers when a plugin is in a busy loop. */
export function breakLoopsOn(stopSignals: readonly NodeJS.Signals[]): void {
  signals = stopSignals
}

const beat = (): void => void Atomics.add(slots, BEAT, 1)

export function startWatchdog(): void {
  if (isStarted || !isMainThread) return
  isStarted = true
  setInterval(beat, TICK_MS).unref()
  const workerData: WatchdogSetup = { slots, signals }
  new Worker(createRequire(import.meta.url).resolve('@rlvr/faults/watchdog'), {
    workerData,
    execArgv: ['--expose-internals'],
  })
    .on('error', ({ message }) => process.emitWarning(`Busy loops cannot be interrupted: ${message}`))
    .unref()
}

/**
 * Until the returned function is called, the watchdog may break off whatever blocks the thread: after a stop signal,
 * or for longer than `seconds`. That code never resumes, so the caller must not rely on it to settle.
 */
export function watch(seconds = Infinity): () => void {
  const isTimed = seconds < Infinity
  Atomics.add(slots, STOPPABLE, 1)
  if (isTimed) {
    timed++
    Atomics.store(slots, LIMIT, Math.max(Atomics.load(slots, LIMIT), Math.ceil(seconds)))
    startWatchdog()
  }
  return () => {
    beat()
    Atomics.sub(slots, STOPPABLE, 1)
    if (isTimed && --timed === 0) Atomics.store(slots, LIMIT, 0)
  }
}
