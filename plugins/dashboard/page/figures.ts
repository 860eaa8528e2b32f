// Arithmetic on the columns of a run's table.
import type { Table } from '../src/protocol.js'

export type Column = (number | null)[]

export const sum = (values: Column): number => values.reduce<number>((total, value) => total + (value ?? 0), 0)

export function mean(values: Column): number | null {
  const known = values.filter((value) => value !== null)
  return known.length > 0 ? sum(known) / known.length : null
}

/** The keys that start with `prefix`. */
export const keysUnder = ({ columns }: Table, prefix: string): string[] =>
  Object.keys(columns).filter((key) => key.startsWith(prefix))

/** A column in the last stage. An earlier stage may have had other tasks, or demonstrations. */
export function stageColumnOf({ steps, columns, stages }: Table, key: string): Column {
  const start = stages.at(-1)?.step ?? 0
  return steps.flatMap((step, at) => (step >= start ? (columns[key]?.[at] ?? null) : []))
}

export const lastStageOf = (table: Table, key: string): number[] =>
  stageColumnOf(table, key).filter((value) => value !== null)

/** The first and the last fifth of some values, with 3 to 100 in each. */
export function endsOf<Value>(values: Value[]): { first: Value[]; last: Value[] } {
  const count = Math.min(100, Math.max(3, Math.round(values.length / 5)))
  return { first: values.slice(0, count), last: values.slice(-count) }
}

/** The mean over a window around each value. It is centred, so that the curve does not lag. */
export function smoothed(values: Column, reach: number): Column {
  const [totals, counts] = [[0], [0]]
  for (const value of values) {
    totals.push(totals.at(-1)! + (value ?? 0))
    counts.push(counts.at(-1)! + (value === null ? 0 : 1))
  }
  return values.map((value, at) => {
    const [start, end] = [Math.max(0, at - reach), Math.min(values.length, at + reach + 1)]
    return value === null ? null : (totals[end]! - totals[start]!) / (counts[end]! - counts[start]!)
  })
}
