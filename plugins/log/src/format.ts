import { type Metrics, printable } from '@rlvr/core'

export const KINDS = ['strict', 'lenient'] as const

type Figure = number | null | undefined

const or = (value: Figure, show: (value: number) => string): string => (typeof value === 'number' ? show(value) : '–')

export const percent = (value: Figure, digits = 1): string => or(value, (share) => `${(share * 100).toFixed(digits)}%`)

export const points = (value: Figure): string =>
  or(value, (share) => `${share >= 0 ? '+' : ''}${(share * 100).toFixed(1)}`)

export const decimal = (value: Figure): string =>
  or(value, (number) => (number !== 0 && Math.abs(number) < 0.001 ? number.toExponential(0) : number.toFixed(3)))

export const change = (value: Figure): string => or(value, (number) => `${number >= 0 ? '+' : ''}${number.toFixed(3)}`)

export const bytes = (count: number): string =>
  count >= 1e9 ? `${(count / 1e9).toFixed(2)} GB` : `${(count / 1e6).toFixed(count >= 1e7 ? 0 : 1)} MB`

export function duration(seconds: number): string {
  const whole = Math.round(seconds)
  if (whole < 60) return `${seconds < 10 ? seconds.toFixed(1) : whole}s`
  const [large, small, units] =
    whole < 3600 ? [whole / 60, whole % 60, 'ms'] : [whole / 3600, Math.floor(whole / 60) % 60, 'hm']
  return `${Math.floor(large)}${units[0]}${String(small).padStart(2, '0')}${units[1]}`
}

/** One safe line. A long text loses its middle, since a reply's answer is at its end. */
export function excerpt(text: string, width: number): string {
  const chars = [...printable(text.replace(/\s+/g, ' ').trim())]
  if (chars.length <= width) return chars.join('')
  const half = Math.floor((width - 3) / 2)
  return `${chars.slice(0, half).join('')} … ${chars.slice(-half).join('')}`
}

export function interval(value: number | null | undefined, metrics: Metrics, name: string, show = percent): string {
  const [low, high] = [metrics[`${name}Low`], metrics[`${name}High`]]
  return low === undefined ? show(value) : `${show(value)} (${show(low)} to ${show(high)})`.replace(/%(?= to|\))/g, '')
}

export function table(rows: string[][]): string[] {
  const widths = rows[0]!.map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)) + 3)
  return rows.map((row) => `  ${row.map((cell, column) => cell.padEnd(widths[column]!)).join('')}`.trimEnd())
}
