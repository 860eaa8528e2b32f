// A thread that breaks off the main thread's busy loops, through V8's inspector.
import { writeSync } from 'node:fs'
import { Session } from 'node:inspector'
import { createRequire } from 'node:module'
import { workerData } from 'node:worker_threads'
import { BEAT, LIMIT, STOPPABLE, TICK_MS, type WatchdogSetup } from './slots.js'

/** Seconds past the deadline, so that `interruptible`, which ends just the one call, gets there first. */
const MARGIN = 2
/** Seconds of blocking after a stop signal: until the loop is broken off, and until the process is killed. */
const [BREAK_AFTER, KILL_AFTER] = [1, 6]

const { slots, signals } = workerData as WatchdogSetup
let isStopping = false
let isBreaking = false
let lastBeat = 0
/** Ticks are counted, not read off a clock, so a laptop that slept does not look like a hang. */
let blocked = 0

function say(text: string): void {
  try {
    writeSync(2, `\n${text}\n`)
  } catch {
    // The terminal has closed.
  }
}

function breakOff(): void {
  const session = new Session()
  session.connectToMainThread()
  isBreaking = true
  session.post('Runtime.terminateExecution', () => {
    session.disconnect()
    isBreaking = false
    if (!isStopping) blocked = 0
  })
}

function tick(): void {
  const [beat, limit] = [Atomics.load(slots, BEAT), Atomics.load(slots, LIMIT)]
  blocked = beat === lastBeat ? blocked + 1 : 0
  lastBeat = beat
  const seconds = (blocked * TICK_MS) / 1000
  if (isStopping && seconds >= KILL_AFTER) {
    say(
      'A plugin is blocking the process in a call that cannot be interrupted. A resume starts from the last checkpoint.',
    )
    process.kill(process.pid, 'SIGKILL')
  }
  if (isBreaking) return
  if (isStopping && seconds >= BREAK_AFTER && Atomics.load(slots, STOPPABLE) > 0) breakOff()
  else if (limit > 0 && seconds >= limit + MARGIN) {
    say(
      `Warning: an environment, a tool or a verifier has blocked the process for ${seconds} s, and is being interrupted.`,
    )
    breakOff()
  }
}

setInterval(tick, TICK_MS)
// Node offers signals to the main thread alone. This is the hook through which it does so there.
process.on('newListener', createRequire(import.meta.url)('internal/process/signal').startListeningIfSignal)
for (const signal of signals) {
  process.on(signal, () => {
    if (!isStopping) blocked = Math.min(blocked, (BREAK_AFTER * 1000) / TICK_MS)
    isStopping = true
  })
}
