// What a row's reference demands: the result of its query, or the rows that it lists.
import { BadTask, parseJson } from '@rlvr/answers'
import type { Json } from '@rlvr/core'
import { isObject } from '@rlvr/core/helpers'
import { inOrder, type Run, unordered } from './compare.js'
import type { Limits, Result } from './connection.js'
import type { Database } from './database.js'
import { runsOf } from './order.js'
import { field, type Row } from './row.js'
import { sqlIn } from './tokens.js'
import { keyOf, type Table } from './values.js'

export interface Expected {
  /** Each way to read the reference. A flat list may be one column or one row. */
  readings: { rows: Table; runs: Run[] }[]
  query?: Result
}

const STRING_OR_LONG_INTEGER = /"[^"\\]*(?:\\.[^"\\]*)*"|(?<![\d.])(-?\d{16,})(?![\d.eE])/g

/** As text, an integer past 2^53 keeps its digits. */
export const parseRows = (text: string): Json | undefined =>
  parseJson(text.replace(STRING_OR_LONG_INTEGER, (all, long) => (long ? `"${long}"` : all)))

function cellKey(value: Json): string {
  if (typeof value === 'object' && value !== null) return keyOf(JSON.stringify(value))
  return keyOf(typeof value === 'boolean' ? Number(value) : value)
}

function tablesIn(value: Json): Table[] {
  if (isObject(value)) return tablesIn(Array.isArray(value.rows) ? value.rows : [value])
  if (!Array.isArray(value)) return [[[cellKey(value)]]]
  if (value.length > 0 && value.every((item) => typeof item !== 'object' || item === null)) {
    return [value.map((item) => [cellKey(item)]), [value.map(cellKey)]]
  }
  const names = [...new Set(value.flatMap((item) => (isObject(item) ? Object.keys(item) : [])))]
  const rows = value.map((item) =>
    Array.isArray(item) ? item : isObject(item) ? names.map((name) => item[name] ?? null) : [],
  )
  if (rows.some((row) => row.length === 0 || row.length !== rows[0]!.length)) {
    throw new BadTask(
      'bad-reference',
      'The expected rows differ in length, or one is empty. Give each row the same columns.',
    )
  }
  return [rows.map((row) => row.map(cellKey))]
}

const isOrdered = (row: Row): boolean => /^(?:true|yes|1)$/i.test(String(field(row, 'ordered')))

/** In a file with no queries, the data plugin unwraps a list of one item, and keeps the list in the row's fields. */
function listOf(row: Row): Json[] | undefined {
  const list = field(row, 'answer', 'answers', 'expected', 'expected_output', 'expected_answer', 'ground_truth')
  const hasQuery =
    field(row, 'query', 'sql', 'sql_query', 'gold_sql') !== undefined || /^\s*select\b/i.test(row.reference ?? '')
  return Array.isArray(list) && list.length <= 1 && !hasQuery ? list : undefined
}

export const identityOf = (row: Row): string => JSON.stringify([row.reference, listOf(row), isOrdered(row)])

export function expectedOf(row: Row, database: Database, limits: Limits): Expected {
  const text = row.reference?.trim() ?? ''
  const listed = (value: Json): Expected => ({
    readings: tablesIn(value).map((rows) => ({ rows, runs: (isOrdered(row) ? inOrder : unordered)(rows) })),
  })
  const value = listOf(row) ?? parseRows(text)
  if (value !== undefined) return listed(value)
  if (!text) throw new BadTask('no-reference', 'The row needs a query, or the expected rows.')

  const query = database.connection.query(sqlIn(text) ?? text, limits)
  if (!query.failure)
    return { query, readings: [{ rows: query.rows, runs: runsOf(query, database.connection, limits) }] }
  // A bare text is the expected value only if the database has it, so that a mistyped query never passes for one.
  if (database.holds(text)) return listed(text)
  const fix =
    query.failure === 'sql-error' ? ' Fix the query, or write the expected rows as JSON, such as [["Ann", 3]].' : ''
  throw new BadTask('bad-reference', `The reference fails: ${query.problem.replace(/\.?$/, '.')}${fix}`)
}
