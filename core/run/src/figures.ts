// How a run's figures are written for people, the same in training and in `rlvr eval`.
import { type Metrics, printable } from '@rlvr/contracts'
import type { Scores } from './records.js'

export const ACCURACIES = ['strict', 'lenient'] as const
export type Accuracy = (typeof ACCURACIES)[number]

type Figure = number | null | undefined

const or = (value: Figure, show: (value: number) => string): string => (typeof value === 'number' ? show(value) : '–')

export const percent = (value: Figure, digits = 1): string => or(value, (share) => `${(share * 100).toFixed(digits)}%`)

const points = (value: Figure): string => or(value, (share) => `${share >= 0 ? '+' : ''}${(share * 100).toFixed(1)}`)

export const decimal = (value: Figure): string =>
  or(value, (number) => (number !== 0 && Math.abs(number) < 0.001 ? number.toExponential(0) : number.toFixed(3)))

const change = (value: Figure): string => or(value, (number) => `${number >= 0 ? '+' : ''}${number.toFixed(3)}`)

/** How to write a figure of each kind, and a gain in it. */
export const STYLES = { share: { show: percent, gain: points }, mean: { show: decimal, gain: change } }

/** One safe line. A long text loses its middle, since a reply's answer is at its end. */
export function excerpt(text: string, width: number): string {
  const chars = [...printable(text.replace(/\s+/g, ' ').trim())]
  if (chars.length <= width) return chars.join('')
  const half = Math.floor((width - 3) / 2)
  return `${chars.slice(0, half).join('')} … ${chars.slice(-half).join('')}`
}

export const withInterval = (value: Figure, low: Figure, high: Figure, show = percent): string =>
  low === undefined ? show(value) : `${show(value)} (${show(low)} to ${show(high)})`.replace(/%(?= to|\))/g, '')

/** An accuracy or one of the metrics, with its interval if it has one. */
export function figure(scores: Scores | undefined, name: string, show = percent): string {
  const metrics = scores?.metrics ?? {}
  const value = name === 'strict' || name === 'lenient' ? scores?.[name] : metrics[name]
  return withInterval(value, metrics[`${name}Low`], metrics[`${name}High`], show)
}

/** The names of the strict pass@k and maj@k. */
export const votedIn = (metrics: Metrics): string[] =>
  Object.keys(metrics).filter((name) => /^(pass|maj)@\d+$/.test(name))

export const constantLines = ({ constant }: Scores): string[] =>
  constant ? [`The best constant answer, "${excerpt(constant.answer, 40)}", scores ${percent(constant.score)}.`] : []

export function table(rows: string[][]): string[] {
  const widths = (rows[0] ?? []).map(
    (_, column) => rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0) + 3,
  )
  return rows.map((row) => `  ${row.map((cell, column) => cell.padEnd(widths[column]!)).join('')}`.trimEnd())
}
