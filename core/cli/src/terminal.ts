import { type Host, printable } from '@rlvr/core'

export const say = (text: string): boolean => process.stderr.write(`${printable(text)}\n`)

/** The host of a command in a terminal. The first Ctrl-C asks the run to stop, and the second ends the process. */
export function terminalHost(json: boolean): Host {
  const controller = new AbortController()
  let askedAt = 0
  for (const signal of ['SIGINT', 'SIGTERM'] as const) {
    process.on(signal, () => {
      // npm passes on the signal that the terminal has already sent, so one key press can arrive twice.
      if (controller.signal.aborted && performance.now() - askedAt > 50) process.exit(130)
      if (controller.signal.aborted) return
      askedAt = performance.now()
      say('\nStopping. Press Ctrl-C again to leave at once.')
      controller.abort()
    })
  }
  // A reader such as `head` may close the pipe early, which is no fault.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error
    controller.abort()
  })
  const write = process.stdout.write.bind(process.stdout)
  // Whatever a plugin or a library prints must not end up among the JSON.
  if (json) process.stdout.write = process.stderr.write.bind(process.stderr)
  return {
    signal: controller.signal,
    reporter: {
      message: ({ level, text }) => level !== 'debug' && say(level === 'warn' ? `Warning: ${text}` : text),
      progress: () => {},
    },
    print(record, text) {
      // JSON escapes only some control characters; `printable` spells the rest the same way.
      if (json) write(`${printable(JSON.stringify(record))}\n`)
      else if (text) write(`${printable(text)}\n`)
    },
  }
}
