// What Parquet and Arrow share: typed cells, and the class names that Python's `datasets` stores beside them.
import { BadRow, composed, MAX_DEPTH, mapValues, Numeral, orBadRow, type Value, type Values } from './rows.js'

/** Changes a column's cells, other than nulls, before they become values. */
export type Conversions = Map<string, (cell: never) => unknown>

export function decimal(unscaled: bigint, scale: number): Numeral {
  const digits = (unscaled < 0n ? -unscaled : unscaled).toString().padStart(scale + 1, '0')
  return new Numeral(
    (unscaled < 0n ? '-' : '') + (scale > 0 ? `${digits.slice(0, -scale)}.${digits.slice(-scale)}` : digits),
  )
}

/** The shortest number that gives this 32-bit float: 0.1, not 0.10000000149. */
export function shortestFloat(float: number): number {
  for (let digits = 1; digits <= 9; digits++) {
    const short = Number(float.toPrecision(digits))
    if (Math.fround(short) === float) return short
  }
  return float
}

/** A `ClassLabel` column holds numbers, and the names that they stand for are in the `huggingface` metadata. */
export function classNames(metadata: string | undefined): Conversions {
  const features: Record<string, { _type?: string; names?: string[] }> =
    JSON.parse(metadata ?? '{}').info?.features ?? {}
  const labels = Object.entries(features).filter(([, feature]) => feature?._type === 'ClassLabel' && feature.names)
  return new Map(labels.map(([column, { names }]) => [column, (cell: bigint) => names![Number(cell)] ?? null]))
}

function toValue(cell: unknown, depth: number): Value {
  if (depth > MAX_DEPTH) throw new BadRow(`it nests more than ${MAX_DEPTH} deep`)
  if (typeof cell === 'string') return composed(cell)
  if (typeof cell === 'bigint') return Number.isSafeInteger(Number(cell)) ? Number(cell) : new Numeral(String(cell))
  if (typeof cell === 'number')
    return Number.isFinite(cell) ? cell : Number.isNaN(cell) ? null : new Numeral(String(cell))
  if (typeof cell === 'boolean' || cell instanceof Numeral) return cell
  if (cell === null || cell === undefined) return null
  if (cell instanceof Date) return cell.toJSON()?.replace('T00:00:00.000Z', '') ?? null
  const convert = (item: unknown): Value => toValue(item, depth + 1)
  if (cell instanceof Map) return mapValues(Object.fromEntries(cell), convert)
  if (Array.isArray(cell) || ArrayBuffer.isView(cell)) return Array.from(cell as unknown[], convert)
  return mapValues(cell as Record<string, unknown>, convert)
}

export function toValues(record: Record<string, unknown>, conversions: Conversions): Values | BadRow {
  for (const [column, convert] of conversions) {
    if (record[column] !== null && record[column] !== undefined) record[column] = convert(record[column] as never)
  }
  return orBadRow(() => toValue(record, 0) as Values)
}
