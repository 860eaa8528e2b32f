import { accepted, rejected, type Verdict } from '@rlvr/core'
import { matches, similarity, unmatched, unordered } from './compare.js'
import { isConstant, shortcutOf } from './constants.js'
import type { Database } from './database.js'
import type { Expected } from './expected.js'
import type { Settings } from './options.js'
import { promptOf, type Row } from './row.js'
import { sqlIn } from './tokens.js'
import { isVacant, shown, type Table } from './values.js'

/** So that no wrong query comes near a correct one. */
const MAX_PARTIAL = 0.5
const MOST_LISTED = { rows: 5, columns: 12 }

const listed = (rows: Table): string[] =>
  rows.slice(0, MOST_LISTED.rows).map((row) => row.slice(0, MOST_LISTED.columns).map(shown).join(', '))

export function judge(
  answer: string,
  row: Row,
  { readings, query }: Expected,
  database: Database,
  settings: Settings,
): Verdict {
  const sql = sqlIn(answer)
  if (sql === undefined) return rejected('several-answers')
  const result = database.connection.query(sql, settings)
  if (result.failure) return rejected(result.failure, { details: { problem: result.problem } })
  const { rows, width } = result
  const wanted = readings[0]!.rows
  const details = { rows: rows.length, columns: width, expectedRows: wanted.length }

  if (readings.some(({ runs }) => matches(rows, runs)) && width === (query?.width ?? width)) {
    const shortcut =
      !settings.allowConstants && shortcutOf(result, { database, reference: query, prompt: promptOf(row) })
    if (shortcut) return rejected(shortcut, { details })
    // With no query to compare it with, finding nothing is weak evidence.
    return accepted('match', { details, confidence: !query && isVacant(rows) ? 0.5 : 1 })
  }
  const isMisordered = rows.length > 0 && readings.some((reading) => matches(rows, unordered(reading.rows)))
  const share =
    settings.partial && !isVacant(rows) ? Math.max(...readings.map((reading) => similarity(rows, reading.rows))) : 0
  const score = share > 0 && (settings.allowConstants || !isConstant(result, database)) ? MAX_PARTIAL * share : 0
  if (isMisordered) return rejected('wrong-order', { score, details })
  const [missingRows, extraRows] = [listed(unmatched(wanted, rows)), listed(unmatched(rows, wanted))]
  return rejected('mismatch', { score, details: { ...details, missingRows, extraRows } })
}
