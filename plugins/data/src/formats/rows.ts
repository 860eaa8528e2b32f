// What every format gives: rows of values, with numbers as they were typed.
import type { Json } from '@rlvr/core'

export const MAX_ROW_BYTES = 128 * 2 ** 20
export const MAX_DEPTH = 64

/** A number that a double would spell another way, such as `1.50` or an integer past 2^53. */
export class Numeral {
  constructor(readonly text: string) {}
}

export type Value = null | boolean | number | string | Numeral | Value[] | Values
export type Values = { [column: string]: Value }

/** A fault of one row. The rest of the file can still be read. */
export class BadRow extends Error {}

/** What `read` gives, or the `BadRow` that it throws. */
export function orBadRow<T>(read: () => T): T | BadRow {
  try {
    return read()
  } catch (error) {
    if (error instanceof BadRow) return error
    throw error
  }
}

export const withoutBad = <T>(items: (T | BadRow)[]): T[] =>
  items.filter((item): item is T => !(item instanceof BadRow))

export interface Row {
  /** Counts from 1: lines in a text file, and rows where the format has no lines. */
  line: number
  unit: 'line' | 'row'
  values: Values | BadRow
  /** Set where it comes from a table, whose cells are all text. */
  delimiter?: string
  /** The split that the file puts it in. */
  split?: string
  /** Where its JSON lies in the file, if it can be read again from there. */
  span?: { offset: number; length: number } | undefined
}

export const placeOf = (label: string, { unit, line }: Pick<Row, 'unit' | 'line'>): string =>
  `${label}, ${unit} ${line}`

export interface FormatOptions {
  /** What to call the file in messages. */
  label: string
  encoding?: string | undefined
  ambiguous?: 'refuse' | 'guess' | undefined
  delimiter?: string | undefined
  sheet?: string | undefined
  /** True for a column name that a layout or the mapping uses. Headers are found by it. */
  isKnown(column: string): boolean
  /** Says something once per file and topic. */
  warn(topic: string, text: string): void
}

export const isValues = (value: unknown): value is Values =>
  typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Numeral)

export const mapValues = <From, To>(record: Record<string, From>, change: (value: From) => To): Record<string, To> =>
  Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value)]))

/** Anything but Latin letters, punctuation, mathematical signs and Han, which composing leaves alone. */
const MAY_COMPOSE = /[\u0300-\u2001\u20d0-\u218f\u2300-\u4dff\ua000-\uffff]/

/** One spelling for accents, whichever system wrote the file. */
export const composed = (text: string): string => (MAY_COMPOSE.test(text) ? text.normalize('NFC') : text)

/** Plain JSON. A number with more digits than a double holds becomes a string. */
export function toJson(value: Value): Json {
  if (typeof value !== 'object' || value === null) return value
  if (Array.isArray(value)) return value.map(toJson)
  if (!(value instanceof Numeral)) return mapValues(value, toJson)
  const number = Number(value.text)
  const isLossy = /^-?\d+$/.test(value.text) && !Number.isSafeInteger(number)
  return isLossy || !Number.isFinite(number) ? value.text : number
}

/** A single value as it was typed, and anything larger as JSON. */
export const toText = (value: Value): string => (typeof value === 'string' ? value : spell(value))

function spell(value: Value): string {
  if (value instanceof Numeral) return value.text
  if (Array.isArray(value)) return `[${value.map(spell).join(', ')}]`
  if (!isValues(value)) return JSON.stringify(value)
  const pairs = Object.entries(value).map(([key, item]) => `${JSON.stringify(key)}: ${spell(item)}`)
  return `{${pairs.join(', ')}}`
}

/** Takes up to `count` items for a look, and gives the whole sequence back beside them. Its `return` closes the source. */
export async function peek<T>(source: AsyncGenerator<T>, count = 1): Promise<[T[], AsyncGenerator<T>]> {
  const head: T[] = []
  while (head.length < count) {
    const next = await source.next()
    if (next.done) break
    head.push(next.value)
  }
  let at = 0
  const all: AsyncGenerator<T> = {
    next: () => (at < head.length ? Promise.resolve({ value: head[at++]! }) : source.next()),
    return: (value) => source.return(value),
    throw: (error) => source.throw(error),
    [Symbol.asyncIterator]: () => all,
  }
  return [head, all]
}
