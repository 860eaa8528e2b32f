// Compares result sets. The names and the order of columns never count.
import { lineOf, type Table } from './values.js'

/** The next `count` rows of a result must come from `pool`, in any order. An unordered result is one such run. */
export interface Run {
  count: number
  pool: Table
}

/** Columns that hold the same values can be paired in very many ways. */
const MAX_PAIRINGS = 500

export const unordered = (rows: Table): Run[] => [{ count: rows.length, pool: rows }]
export const inOrder = (rows: Table): Run[] => rows.map((row) => ({ count: 1, pool: [row] }))

/** Says of each item in turn whether `pool` still has one like it. */
function drawFrom(pool: string[]): (item: string) => boolean {
  const left = new Map<string, number>()
  for (const item of pool) left.set(item, (left.get(item) ?? 0) + 1)
  return (item) => !!left.get(item) && !!left.set(item, left.get(item)! - 1)
}

/** The size of the multisets' intersection. */
export const overlap = (items: string[], pool: string[]): number => items.filter(drawFrom(pool)).length

const inAnyOrder = (row: string[]): string => lineOf(row.toSorted())

/** The rows that `others` has no match for. */
export function unmatched(rows: Table, others: Table): Table {
  const isMatched = drawFrom(others.map(inAnyOrder))
  return rows.filter((row) => !isMatched(inAnyOrder(row)))
}

export function matches(rows: Table, runs: Run[]): boolean {
  if (rows.length !== runs.reduce((sum, { count }) => sum + count, 0)) return false
  const width = rows[0]?.length ?? 0
  if (width !== (runs[0]?.pool[0]?.length ?? 0)) return false

  /** Whether the given columns of `rows` can be the first ones of the expected rows. */
  function fits(columns: number[]): boolean {
    let at = 0
    return runs.every(({ count, pool }) => {
      const given = rows.slice(at, at + count).map((row) => lineOf(columns.map((column) => row[column]!)))
      at += count
      const wanted = pool.map((row) => lineOf(row.slice(0, columns.length)))
      return overlap(given, wanted) === count
    })
  }
  const all = [...Array(width).keys()]
  let tries = MAX_PAIRINGS
  const extend = (columns: number[]): boolean =>
    columns.length === width ||
    all.some((next) => !columns.includes(next) && tries-- > 0 && fits([...columns, next]) && extend([...columns, next]))
  return fits(all) || extend([])
}

const distinct = (rows: Table): Table => [...new Map(rows.map((row) => [lineOf(row), row])).values()]

export const isSameSet = (a: Table, b: Table): boolean => matches(distinct(a), unordered(distinct(b)))

/** In 0..1: the mean of how far the rows and the single values overlap. Whatever is in excess lowers it. */
export function similarity(rows: Table, expected: Table): number {
  const jaccard = (a: string[], b: string[]): number => {
    const common = overlap(a, b)
    return common && common / (a.length + b.length - common)
  }
  return (jaccard(rows.map(inAnyOrder), expected.map(inAnyOrder)) + jaccard(rows.flat(), expected.flat())) / 2
}
