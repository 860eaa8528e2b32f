// The wording that this plugin's messages share.
import type { PluginContext, Position } from '@rlvr/core'

export type Log = Pick<PluginContext['log'], 'info' | 'warn'>

const MAX_EXAMPLES = 20

export const plural = (count: number, one: string, many = `${one}s`): string =>
  `${count.toLocaleString('en')} ${count === 1 ? one : many}`

export const quoted = (names: readonly string[]): string =>
  names
    .slice(0, 40)
    .map((name) => JSON.stringify(name.slice(0, 60)))
    .join(', ') + (names.length > 40 ? ', …' : '')

/** A count, with the first few of what it counts. */
export class Tally {
  count = 0
  readonly examples: string[] = []

  add(example: () => string): void {
    if (this.count++ < MAX_EXAMPLES) this.examples.push(example())
  }

  list(limit = MAX_EXAMPLES): string {
    const shown = this.examples.slice(0, limit)
    const more = this.count > shown.length ? [`and ${plural(this.count - shown.length, 'more', 'more')}`] : []
    return [...shown, ...more].map((line) => `\n  ${line}`).join('')
  }
}

/** What has been said, by run. A run has one position, which stands for it here. */
const said = new WeakMap<Position, Set<string>>()

/** Each stage reads the files again, and would repeat what the last one said of them. */
export function withoutRepeats({ id, position, log }: PluginContext): Log {
  const texts = said.get(position) ?? new Set()
  said.set(position, texts)
  const once = (say: (text: string) => void) => (text: string) => {
    if (!texts.has(`${id} ${text}`)) say(text)
    texts.add(`${id} ${text}`)
  }
  return { info: once(log.info), warn: once(log.warn) }
}
