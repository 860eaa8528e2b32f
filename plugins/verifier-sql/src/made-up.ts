// Makes up the cells of a probe's column, so that a query's filters and joins are met by some rows and not by others.
import type { Random } from '@rlvr/core'
import type { Literal } from './literals.js'
import type { Cell } from './values.js'

export interface Column {
  name: string
  /** Some of its real values. */
  sample: Cell[]
  kind: 'number' | 'flag' | 'text' | 'date'
  isUnique: boolean
}

export interface Mix {
  /** How many made-up values there are. All columns share them, so that joins find partners. */
  values: number
  /** The shares of cells that hold a literal of the query, a real value, and NULL. */
  planted: number
  real: number
  nulls: number
  /** It has enough rows for a condition such as `HAVING count(*) > 50`. */
  isLarge: boolean
}

export const PROBES = 24
/** Made-up numbers start here, away from the small ones that real keys and counts take. */
const FIRST = 700_000
const FIRST_YEAR = 2400
const DATE = /^\d{4}-\d\d/
const KEY = /(?:^|_)(?:id|ID)$|[a-z]I[dD]$/

/** The lists' lengths share no factor, so that their values meet in many ways. */
export const mixOf = (index: number): Mix => ({
  values: [4, 12, 2, 40][index % 4]!,
  planted: [0.9, 0, 0.5][index % 3]!,
  real: [0.5, 0, 0.9, 0, 0.5][index % 5]!,
  nulls: index % 5 === 4 ? 0.2 : 0,
  isLarge: index === PROBES - 2,
})

function kindOf(type: string, sample: Cell[]): Column['kind'] {
  const [first] = sample
  if (first === undefined) return /char|text|clob/i.test(type) ? 'text' : 'number'
  if (typeof first === 'string') return DATE.test(first) ? 'date' : 'text'
  return sample.every((cell) => cell === 0 || cell === 1) ? 'flag' : 'number'
}

export function profileOf(name: string, type: string, sample: Cell[]): Column {
  const kind = kindOf(type, sample)
  // Dates and amounts differ too, but are no keys.
  const mayBeKey = kind === 'text' || (kind === 'number' && sample.every(Number.isInteger))
  return { name, sample, kind, isUnique: mayBeKey && sample.length > 1 && new Set(sample).size === sample.length }
}

/** The value, and ones that meet a comparison or a pattern that has it. */
function variantsOf({ value, isCompared }: Literal, { kind }: Column): Cell[] {
  if (kind === 'flag') return value === 0 || value === 1 ? [value] : []
  if (kind === 'date') {
    const start = /^\d{4}[\d :T-]*/.exec(String(value))?.[0]
    return start ? [start + '0000-01-15'.slice(start.length)] : []
  }
  if (typeof value === 'number') return [value, value, value - 1, value + 1]
  if (!value.includes('%')) return [value]
  // Outside a comparison it is a format, as in strftime('%Y', day).
  return isCompared ? ['', 'q'].map((filler) => value.replaceAll('%', filler)) : []
}

function madeUp({ kind, sample }: Column, number: number, mix: Mix): Cell {
  if (kind === 'date') return `${FIRST_YEAR + number}${String(sample[0]).slice(4)}`
  // Some probes give a flag other values too, or "SELECT DISTINCT flag" would seem constant.
  if (kind === 'flag' && mix.planted > 0) return number % 2
  return kind === 'text' ? `v${number}` : FIRST + number
}

export function cellsOf(column: Column, rows: number, mix: Mix, literals: Literal[], random: Random): Cell[] {
  const { name, sample, isUnique } = column
  const own = literals.filter((literal) => literal.column === name.toLowerCase())
  const planted = own.flatMap((literal) => variantsOf(literal, column))
  // Keys stay made up, since real ones drawn at random would seldom meet.
  const real = KEY.test(name) || sample.length === 0 ? 0 : mix.real
  const used = new Set<Cell>()
  return Array.from({ length: rows }, (_, at) => {
    const literal = planted.length > 0 && random.next() < mix.planted ? random.pick(planted) : undefined
    if (literal !== undefined && !(isUnique && used.has(literal))) {
      used.add(literal)
      return literal
    }
    if (isUnique) return madeUp(column, at, mix)
    if (random.next() < mix.nulls) return null
    return random.next() < real ? random.pick(sample) : madeUp(column, random.int(0, mix.values - 1), mix)
  })
}
