// The memory that the main thread shares with the watchdog.

/** Changes whenever the main thread gets on. */
export const BEAT = 0
/** The longest deadline of the calls in flight, in seconds, or 0 if there are none. */
export const LIMIT = 1
/** How many calls in flight may be broken off on a stop signal. */
export const STOPPABLE = 2

export const TICK_MS = 100

export interface WatchdogSetup {
  slots: Int32Array
  signals: readonly NodeJS.Signals[]
}
