// One spelling for each value, so that results compare as text.

export type Cell = null | number | bigint | string | Uint8Array
/** Rows of keys. */
export type Table = string[][]

const PLAIN_NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?$/
const DIGITS = 10
const NEAR_ZERO = 1e-12

function numberKey(value: number): string {
  if (Math.abs(value) < NEAR_ZERO) return '#0'
  if (!Number.isFinite(value)) return `#${value}`
  // Large amounts keep their cents.
  const digits = Math.min(15, Math.max(DIGITS, Math.ceil(Math.log10(Math.abs(value))) + 3))
  // Rounding twice moves the boundaries off round numbers, which is where noise lands on both sides.
  const rounded = Number.isInteger(value) ? value : Number(Number(value.toPrecision(digits + 2)).toPrecision(digits))
  return `#${Number.isInteger(rounded) ? BigInt(rounded) : rounded}`
}

/** 1, 1.0 and '1' are one value, since a column's affinity or a CSV file may turn each into another. */
export function keyOf(cell: Cell): string {
  if (cell === null) return 'null'
  if (typeof cell === 'bigint') return `#${cell}`
  if (typeof cell === 'number') return numberKey(cell)
  if (typeof cell !== 'string') return `x${Buffer.from(cell).toString('hex')}`
  if (!PLAIN_NUMBER.test(cell)) return `'${cell.normalize('NFC')}`
  return cell.includes('.') ? numberKey(Number(cell)) : `#${cell}`
}

const LONGEST_SHOWN = 80

/** A key as SQL writes its value, for people. */
export function shown(key: string): string {
  const text = key.length > LONGEST_SHOWN ? `${key.slice(1, LONGEST_SHOWN)}…` : key.slice(1)
  return key === NULL ? 'NULL' : key[0] === '#' ? text : `${key[0] === 'x' ? 'x' : ''}'${text}'`
}

export const NULL = keyOf(null)
export const ZERO = keyOf(0)

/** What a query gives when it finds nothing: no rows, or the count and sum of none. */
export const isVacant = (rows: Table): boolean => rows.every((row) => row.every((key) => key === NULL || key === ZERO))

export const lineOf = (row: string[]): string => JSON.stringify(row)
