import type { Json } from '@rlvr/core'

export interface Finding {
  /** What was looked at, such as `length-cap`. Scripts can rely on these names. */
  check: string
  /** `error`: the run would not learn what it should. `warning`: it may not. `info`: a measurement. */
  severity: 'error' | 'warning' | 'info'
  message: string
  /** The setting to change. Every error and warning has one. */
  cure?: string
  details?: Record<string, Json>
  /** Set in a run of several stages. */
  stage?: string
}

export const percent = (share: number): string =>
  `${share > 0 && share < 0.01 ? (100 * share).toPrecision(1) : Math.round(100 * share)}%`

export const count = (number: number, noun: string, plural = `${noun}s`): string =>
  `${number.toLocaleString('en')} ${number === 1 ? noun : plural}`

/** One line of at most `length` characters, in quotes. */
export const brief = (text: string, length = 60): string =>
  `"${(text.length > length ? `${text.slice(0, length - 1)}…` : text).replace(/\s+/g, ' ')}"`

export const shareOf = <T>(items: readonly T[], test: (item: T) => boolean): number =>
  items.length === 0 ? 0 : items.filter(test).length / items.length

export function quantile(values: readonly number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.round(share * (values.length - 1))] ?? 0
}
