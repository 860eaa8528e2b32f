// log.jsonl: what a run said and did, for people and programs to read afterwards.
import { appendFileSync } from 'node:fs'
import { messageOf, type Plan, printable } from '@rlvr/core'
import { Run, redact } from '@rlvr/run'
import type { Logger } from 'pino'

export const LEVELS = ['debug', 'info', 'warn', 'error'] as const
export type Level = (typeof LEVELS)[number]

type Entry = [level: Level, fields: object, text: string]

/** Entries kept while there is no folder. A command such as `rlvr eval` never gets one. */
const MAX_WAITING = 1000
/** To hide a shorter value would garble the text, and give it away besides. */
const MIN_SECRET = 6

/** The texts among the plan's options that the run folder must not hold. */
export function secretsOf({ stages }: Plan): string[] {
  function hidden(value: unknown, shown: unknown): string[] {
    if (typeof value === 'string') return value !== shown && value.length >= MIN_SECRET ? [value] : []
    if (typeof value !== 'object' || value === null) return []
    const inner = (key: string) => (typeof shown === 'object' ? (shown as Record<string, unknown>)[key] : shown)
    return Object.entries(value).flatMap(([key, item]) => hidden(item, inner(key)))
  }
  const instances = stages.flatMap((stage) => stage.instances)
  return [...new Set(instances.flatMap(({ options, plugin }) => hidden(options, redact(options, plugin.schema))))]
}

export class Journal {
  private logger: Logger | undefined
  private waiting: Entry[] = []

  constructor(
    private readonly level: Level,
    private readonly secrets: readonly string[],
  ) {}

  /** Appends, so a resumed run carries on in the same file. `onFault` hears once of a write that failed. */
  async open(folder: string, onFault: (text: string) => void): Promise<void> {
    const { pino } = await import('pino')
    const path = new Run(folder).paths.log
    let hasFailed = false
    // Each line is written at once, so that a kill loses none.
    const write = (line: string): void => {
      try {
        appendFileSync(path, printable(line))
      } catch (error) {
        if (!hasFailed) onFault(`${path} could not be written: ${messageOf(error)}`)
        hasFailed = true
      }
    }
    const formatters = { level: (level: string) => ({ level }) }
    this.logger = pino({ level: this.level, base: null, timestamp: false, formatters }, { write })
    for (const [level, fields, text] of this.waiting.splice(0)) this.logger[level](fields, text)
  }

  add(level: Level, fields: object, text: string): void {
    const hidden = this.secrets.reduce((rest, secret) => rest.replaceAll(secret, '[secret]'), text)
    const entry: Entry = [level, { time: new Date().toISOString(), ...fields }, String(redact(hidden))]
    if (this.logger) this.logger[level](entry[1], entry[2])
    else if (this.waiting.length < MAX_WAITING) this.waiting.push(entry)
  }
}
