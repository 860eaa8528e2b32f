import { closeSync } from 'node:fs'
import { type Host, printable } from '@rlvr/core'
import { breakLoopsOn, hasAbandonedCalls } from '@rlvr/faults'

export const say = (text: string): boolean => process.stderr.write(`${printable(text)}\n`)

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const
const controller = new AbortController()

/** Once the command has ended, a call that it gave up on must not keep the process alive. Output is written first. */
export function leaveSoon(): void {
  if (!controller.signal.aborted && !hasAbandonedCalls()) return
  const isWritten = (stream: NodeJS.WriteStream): boolean => stream.writableLength === 0 || !!stream.errored
  setInterval(() => isWritten(process.stdout) && isWritten(process.stderr) && process.exit(), 250).unref()
}

/** The host of a command in a terminal. A stop signal asks the run to stop, and a second Ctrl-C ends the process. */
export function terminalHost(json: boolean): Host {
  let askedAt = 0
  breakLoopsOn(STOP_SIGNALS)
  for (const signal of STOP_SIGNALS) {
    process.on(signal, () => {
      // npm passes on the signal that the terminal has already sent, so one key press can arrive twice.
      if (signal === 'SIGINT' && controller.signal.aborted && performance.now() - askedAt > 50) process.exit(130)
      if (controller.signal.aborted) return
      askedAt = performance.now()
      say('\nStopping. Press Ctrl-C again to exit immediately.')
      controller.abort()
    })
  }
  // On its way out Node restores the terminal's settings, and aborts if the terminal has gone.
  process.once('SIGHUP', () => process.on('exit', () => [0, 1, 2].map((fd) => closeSync(fd))))
  // A reader such as `head` may close the pipe early, and a terminal may close. The run must still save its step.
  for (const stream of [process.stdout, process.stderr]) {
    stream.on('error', (error: NodeJS.ErrnoException) => {
      if (error.code !== 'EPIPE' && error.code !== 'EIO') throw error
      controller.abort()
    })
  }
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
