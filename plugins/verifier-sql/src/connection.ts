// Runs queries that nobody trusts: one SELECT, within limits on work, memory and the size of the result.
import { messageOf } from '@rlvr/core'
import type { Database, PreparedStatement, Sqlite3Static } from '@sqlite.org/sqlite-wasm'
import { isEnd, tokenize } from './tokens.js'
import { type Cell, keyOf, type Table } from './values.js'

export interface Limits {
  maxSteps: number
  maxRows: number
}

export interface Result {
  sql: string
  rows: Table
  width: number
  /** The tables and columns that it read, in lower case, as `table` and `table.column`. */
  reads: Set<string>
  failure?: undefined
}

export interface Failure {
  failure: 'empty' | 'too-long' | 'several-statements' | 'not-allowed' | 'sql-error' | 'too-much-work' | 'too-large'
  problem: string
}

const MAX_SQL = 20_000
/** SQLite compiles and matches patterns by recursion, and WebAssembly's stack is small. */
const MAX_DEPTH = 200
const MAX_SELECTS = 100
const MAX_PATTERN = 500
const MAX_VALUE = 2 ** 20
const MAX_RESULT = 32 * 2 ** 20
/** What a value costs to hold, beyond its characters. */
const CELL_COST = 16
const STEPS_PER_CALL = 1000
const INTERNAL = /^(?:sqlite_|pragma_|(?:dbstat|bytecode|tables_used)$)/i
/** A reward must be the same each time. */
const BARRED_FUNCTIONS = /^(?:random|randomblob|load_extension|sqlite_\w+|(?:total_)?changes|last_insert_rowid)$/i
const OTHER_STATEMENTS =
  /^(?:alter|analyze|attach|begin|commit|create|delete|detach|drop|end|explain|insert|pragma|reindex|release|replace|rollback|savepoint|update|vacuum)$/

const ONLY_SELECT: Failure = {
  failure: 'not-allowed',
  problem: "Only a repeatable SELECT on the database's own tables is allowed.",
}

function refusalOf(sql: string): Failure | undefined {
  if (sql.length > MAX_SQL) return { failure: 'too-long', problem: `A query may have ${MAX_SQL} characters.` }
  // SQLite would stop reading there.
  if (sql.includes('\0')) return { failure: 'sql-error', problem: 'It holds a NUL character.' }
  const tokens = tokenize(sql)
  if (
    tokens.filter(({ kind, text }) => kind === 'word' && text === 'select').length > MAX_SELECTS ||
    tokens.some(({ depth }) => depth > MAX_DEPTH)
  ) {
    return { failure: 'too-long', problem: `A query may have ${MAX_SELECTS} SELECTs, and nest ${MAX_DEPTH} deep.` }
  }
  const [first, last] = [tokens.findIndex((token) => !isEnd(token)), tokens.findLastIndex((token) => !isEnd(token))]
  if (first < 0) return { failure: 'empty', problem: 'It holds no statement.' }
  if (tokens.slice(0, last).some(isEnd))
    return { failure: 'several-statements', problem: 'Only one statement is allowed.' }
  // The authorizer is never asked about EXPLAIN or VACUUM themselves.
  return OTHER_STATEMENTS.test(tokens[first]!.text) ? ONLY_SELECT : undefined
}

export class Connection {
  /** Set while an untrusted query runs. Our own statements have no limits. */
  private guard: { steps: number; reads: Set<string>; isDenied: boolean } | undefined

  constructor(
    readonly sqlite: Sqlite3Static,
    readonly db: Database,
  ) {
    const { capi } = sqlite
    // As in SQLite's usual builds, "Oslo" is a string where no column has that name. Public data sets rely on it.
    for (const flag of [capi.SQLITE_DBCONFIG_DQS_DML, capi.SQLITE_DBCONFIG_DQS_DDL])
      capi.sqlite3_db_config(db, flag, 1, 0)
    capi.sqlite3_db_config(db, capi.SQLITE_DBCONFIG_DEFENSIVE, 1, 0)
    capi.sqlite3_limit(db, capi.SQLITE_LIMIT_LENGTH, MAX_VALUE)
    capi.sqlite3_limit(db, capi.SQLITE_LIMIT_EXPR_DEPTH, MAX_DEPTH)
    capi.sqlite3_limit(db, capi.SQLITE_LIMIT_LIKE_PATTERN_LENGTH, MAX_PATTERN)
    capi.sqlite3_limit(db, capi.SQLITE_LIMIT_ATTACHED, 0)
    capi.sqlite3_progress_handler(db, STEPS_PER_CALL, () => this.tick(), 0)
    capi.sqlite3_set_authorizer(
      db,
      (_, action, first, second) =>
        this.allows(action, first || '', second || '') ? capi.SQLITE_OK : capi.SQLITE_DENY,
      0,
    )
  }

  query(sql: string, { maxSteps, maxRows }: Limits): Result | Failure {
    const refusal = refusalOf(sql)
    if (refusal) return refusal
    const guard = { steps: maxSteps, reads: new Set<string>(), isDenied: false }
    let statement: PreparedStatement | undefined
    try {
      this.guard = guard
      statement = this.db.prepare(sql)
      const rows: Table = []
      for (let size = 0; statement.step(); ) {
        const row = (statement.get([]) as Cell[]).map(keyOf)
        size = row.reduce((sum, key) => sum + key.length + CELL_COST, size)
        if (rows.push(row) > maxRows || size > MAX_RESULT) {
          return {
            failure: 'too-large',
            problem: `A result may have ${maxRows} rows (the option "maxRows") and 32 MiB.`,
          }
        }
      }
      return { sql, rows, width: statement.columnCount, reads: guard.reads }
    } catch (error) {
      if (guard.isDenied) return ONLY_SELECT
      if (guard.steps < 0)
        return { failure: 'too-much-work', problem: `A query may take ${maxSteps} steps (the option "maxSteps").` }
      const { SQLITE_NOMEM, SQLITE_TOOBIG } = this.sqlite.capi
      const code = ((error as { resultCode?: number }).resultCode ?? 0) & 0xff
      return {
        failure: code === SQLITE_NOMEM || code === SQLITE_TOOBIG ? 'too-large' : 'sql-error',
        problem: problemOf(error),
      }
    } finally {
      this.guard = undefined
      statement?.finalize()
    }
  }

  private tick(): number {
    if (!this.guard) return 0
    this.guard.steps -= STEPS_PER_CALL
    return Number(this.guard.steps < 0)
  }

  private allows(action: number, table: string, name: string): boolean {
    const { guard } = this
    if (!guard) return true
    const { SQLITE_READ, SQLITE_FUNCTION, SQLITE_SELECT, SQLITE_RECURSIVE, SQLITE_PRAGMA } = this.sqlite.capi
    const isRead = action === SQLITE_READ && !INTERNAL.test(table)
    if (isRead) guard.reads.add(table.toLowerCase()).add(`${table}.${name}`.replace(/\.$/, '').toLowerCase())
    const isAllowed =
      isRead ||
      action === SQLITE_SELECT ||
      action === SQLITE_RECURSIVE ||
      (action === SQLITE_FUNCTION && !BARRED_FUNCTIONS.test(name)) ||
      // A full-text table asks this for itself on every search.
      (action === SQLITE_PRAGMA && table === 'data_version')
    guard.isDenied ||= !isAllowed
    return isAllowed
  }
}

export const problemOf = (error: unknown): string =>
  messageOf(error)
    .replace(/^SQLITE_\w+: sqlite3 result code \d+: /, '')
    .slice(0, 300)
