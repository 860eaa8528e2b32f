// A file that is one JSON object may hold its rows in several ways.
import { InputError } from '@rlvr/core'
import { splitNamed } from '../split-names.js'
import { asRow } from './json-value.js'
import { type FormatOptions, isValues, mapValues, type Row, toText, type Value, type Values } from './rows.js'

const LIST_OF_ROWS = /^(data|rows|records|items|tasks|questions|problems)$/i

const isTurn = (value: Value | undefined): boolean => isValues(value) && ('role' in value || 'from' in value)

const numbered = (items: Value[]): Row[] =>
  items.map((item, at) => ({ line: at + 1, unit: 'row', values: asRow(item) }))

/** The rows inside `document`, or undefined if it is a row itself. */
export function unwrap(document: Values, { label, isKnown }: FormatOptions): Row[] | undefined {
  const entries = Object.entries(document)
  const { columns, data } = document
  if (Array.isArray(columns) && Array.isArray(data) && data.every(Array.isArray)) {
    return numbered(
      data.map((cells) => Object.fromEntries(columns.map((name, at) => [toText(name), cells[at] ?? null]))),
    )
  }

  // A list for each column, or what pandas writes by default: each column keyed by row number.
  const isColumn = (value: Value): boolean =>
    Array.isArray(value) ? !isValues(value[0]) : isValues(value) && Object.keys(value).every((key) => /^\d+$/.test(key))
  if (entries.length > 0 && entries.every(([, value]) => isColumn(value))) {
    const keys = new Set(entries.flatMap(([, column]) => Object.keys(column as Values)))
    return numbered([...keys].map((key) => mapValues(document, (column) => (column as Values)[key] ?? null)))
  }

  const holdsRows = (value: Value): value is Value[] => Array.isArray(value) && isValues(value[0]) && !isTurn(value[0])
  const lists = entries.filter((entry): entry is [string, Value[]] => holdsRows(entry[1]))
  const namesColumn = (row: Value | undefined): boolean => isValues(row) && Object.keys(row).some(isKnown)
  const ofTasks = lists.filter(([, rows]) => namesColumn(rows[0]))
  // A row can hold a list too, such as its tests.
  if (namesColumn(document) && !ofTasks.some(([name]) => LIST_OF_ROWS.test(name) || splitNamed(name) === 'train'))
    return undefined
  const chosen = ofTasks.length > 0 ? ofTasks : lists
  if (chosen.length === 1) return numbered(chosen[0]![1])
  if (chosen.length > 1) {
    if (chosen.every(([name]) => splitNamed(name))) {
      return chosen.flatMap(([split, rows]) => numbered(rows).map((row) => ({ ...row, split })))
    }
    const names = chosen.map(([name]) => JSON.stringify(name)).join(', ')
    throw new InputError(`${label} holds several lists of rows: ${names}. Save the one that you want as its own file.`)
  }

  const isKeyedById = entries.length > 0 && entries.every(([, value]) => isValues(value))
  return isKeyedById ? numbered(entries.map(([id, row]) => ({ id, ...(row as Values) }))) : undefined
}
