// Tells a query that works its result out from one that only states it, or that finds nothing whatever the data.
import { isDeepStrictEqual } from 'node:util'
import { isSameSet } from './compare.js'
import type { Result } from './connection.js'
import type { Database } from './database.js'
import { isMentioned, type Literal, literalsOf, namesValue } from './literals.js'
import { tablesUsedBy } from './probes.js'
import { isVacant, keyOf, lineOf, NULL, type Table, ZERO } from './values.js'

export interface Evidence {
  database: Database
  /** The reference, if it is a query. */
  reference: Result | undefined
  prompt: string | undefined
}

/** The share of probes on which a query must agree with the reference. Made-up rows break a few of the real ones' rules. */
const AGREEMENT = 0.7
/** These are in so many queries that they prove nothing. */
const COMMON = [ZERO, keyOf(1)]

const keysOf = (literals: Literal[]): Set<string> =>
  new Set(literals.map(({ value }) => keyOf(typeof value === 'string' ? value.replaceAll('%', '') : value)))

const spellsOut = (rows: Table, keys: Set<string>): boolean => rows.every((row) => row.every((key) => keys.has(key)))

/** Whether the query can return nothing but its present rows, or a part of them. */
export function isConstant(query: Result, { tables, probes }: Database): boolean {
  if (tablesUsedBy([query], tables).length === 0) return true
  const literals = literalsOf(query.sql, tables)
  const known = new Set(query.rows.map(lineOf))
  let hasRepeated = false
  for (const [rows = []] of probes.run([query], literals)) {
    const found = rows.filter((row) => row.some((key) => key !== NULL))
    if (found.some((row) => !known.has(lineOf(row)))) return false
    hasRepeated ||= found.length > 0
  }
  // Where no probe met its conditions, all that is left to go by is its text.
  return hasRepeated || spellsOut(query.rows, keysOf(literals))
}

/** Whether two queries with one result also agree on other data. */
function agrees(answer: Result, reference: Result, { tables, probes }: Database): boolean {
  const [given, wanted] = [answer, reference].map(({ sql }) => literalsOf(sql, tables)) as [Literal[], Literal[]]
  let [telling, agreeing] = [0, 0]
  for (const [ours, theirs] of probes.run([answer, reference], wanted)) {
    if (!ours || !theirs || (isVacant(ours) && isVacant(theirs))) continue
    telling++
    agreeing += Number(isSameSet(ours, theirs))
  }
  if (telling > 0) return agreeing >= AGREEMENT * telling
  return isDeepStrictEqual([answer.reads, keysOf(given)], [reference.reads, keysOf(wanted)])
}

/** Whether the query finds something once the data holds the values that the prompt names. */
function seeks(answer: Result, { database, prompt }: Evidence): boolean {
  const literals = literalsOf(answer.sql, database.tables)
  const isAsked = ({ value }: Literal): boolean => prompt === undefined || isMentioned(value, prompt)
  const compared = literals.filter(({ value, isCompared }) => isCompared && !COMMON.includes(keyOf(value)))
  const needsValue = compared.length > 0 || namesValue(prompt ?? '')
  if (needsValue && !literals.some((literal) => literal.column && isAsked(literal))) return false
  const known = new Set(answer.rows.map(lineOf))
  const probed = database.probes.run([answer], literals.filter(isAsked))
  for (const [rows = []] of probed) if (!isVacant(rows) && rows.some((row) => !known.has(lineOf(row)))) return true
  return false
}

/** Why a query that has the expected result does not deserve it, if so. */
export function shortcutOf(answer: Result, evidence: Evidence): 'constant' | 'empty-result' | undefined {
  const { database, reference, prompt } = evidence
  if (answer.sql === reference?.sql) return undefined
  if (isVacant(answer.rows)) {
    // Most wrong queries find nothing too, so the match says little.
    const isEarned = reference ? agrees(answer, reference, database) : seeks(answer, evidence)
    return isEarned ? undefined : 'empty-result'
  }
  if (isConstant(answer, database)) return reference && isConstant(reference, database) ? undefined : 'constant'

  // "count(*) … WHERE id <= 3" depends on the data, but its author knew the result.
  const given = reference && keysOf(literalsOf(reference.sql, database.tables))
  const unexplained = literalsOf(answer.sql, database.tables).filter(({ value }) =>
    given ? !given.has(keyOf(value)) : prompt !== undefined && !isMentioned(value, prompt),
  )
  const keys = keysOf(unexplained.filter(({ value, isCompared }) => isCompared && !COMMON.includes(keyOf(value))))
  return spellsOut(answer.rows, keys) && !(reference && agrees(answer, reference, database)) ? 'constant' : undefined
}
