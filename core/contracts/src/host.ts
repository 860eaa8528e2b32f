// Between a plugin and the program that runs it.
import type { Json } from './records.js'

export interface LogMessage {
  level: 'debug' | 'info' | 'warn'
  /** The id of the entry. */
  from: string
  text: string
}

export interface Progress {
  label: string
  done: number
  total: number
  unit?: 'bytes'
}

/** Where messages go. A plugin such as `log` can take over by replacing `host.reporter`. */
export interface Reporter {
  message(message: LogMessage): void
  progress(progress: Progress): void
}

/** How another process can rebuild this plan: `(await import(module)).loadPlan(request)`. */
export interface PlanSource {
  module: string
  request: Json
}

/** What the program that boots the kernel gives to plugins. */
export interface Host {
  signal: AbortSignal
  reporter: Reporter
  /** Gives a result to the user: `record` as a JSON line under `--json`, and `text` otherwise. */
  print(record: object, text: string): void
}

/** A host that prints nothing but warnings. */
export const quietHost = (): Host => ({
  signal: new AbortController().signal,
  reporter: {
    message: ({ level, from, text }) => level === 'warn' && process.emitWarning(`${from}: ${text}`),
    progress: () => {},
  },
  print: () => {},
})
