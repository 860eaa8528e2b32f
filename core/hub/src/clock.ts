// A clock that stands still while this process waits for the Hub, so that a time limit buys work alone.

let requests = 0
let stoppedAt = 0
let stoodFor = 0

export const isWaitingForHub = (): boolean => requests > 0

/** Seconds since the process began, less those spent on downloads, retries and rate limits. */
export const workingSeconds = (): number => ((isWaitingForHub() ? stoppedAt : performance.now()) - stoodFor) / 1000

export async function offTheClock<T>(wait: () => Promise<T>): Promise<T> {
  if (requests++ === 0) stoppedAt = performance.now()
  try {
    return await wait()
  } finally {
    if (--requests === 0) stoodFor += performance.now() - stoppedAt
  }
}
