// Small databases with the real one's tables and made-up rows. What a query returns on them shows what it depends on.
import { createRandom, type Random } from '@rlvr/core'
import { withBounds } from './bounds.js'
import { Connection, type Limits, type Result } from './connection.js'
import type { Literal } from './literals.js'
import { type Column, cellsOf, type Mix, mixOf, PROBES, profileOf } from './made-up.js'
import { quote, type TableInfo } from './tables.js'
import { tokenize } from './tokens.js'
import type { Cell, Table } from './values.js'

const SAMPLE = 40
const ROWS = { least: 12, most: 36, large: 400 }
const LIMITS: Limits = { maxSteps: 500_000, maxRows: 5000 }

/** The tables and views that a query uses. The authorizer does not report one that is only joined by USING. */
export function tablesUsedBy(queries: Result[], tables: TableInfo[]): TableInfo[] {
  const named = queries.flatMap(({ sql, reads }) => [...reads, ...tokenize(sql).map(({ text }) => text.toLowerCase())])
  return tables.filter(({ name }) => named.includes(name.toLowerCase()))
}

export class Probes {
  private scratch: Connection | undefined
  private readonly columns = new Map<TableInfo, Column[]>()

  constructor(
    private readonly real: Connection,
    private readonly tables: TableInfo[],
  ) {}

  /** Each query's rows on one database after another, which depend only on the arguments. A failure is undefined. */
  *run(queries: Result[], literals: Literal[]): Generator<(Table | undefined)[]> {
    const tables = tablesUsedBy(queries, this.tables).filter(({ view }) => !view)
    const scratch = this.open()
    for (let index = 0; index < PROBES; index++) {
      const mix = mixOf(index)
      // Neighbouring bounds stay neighbours, so `> 1000` still agrees with `>= 1001`.
      const shrink = (bound: number): number => (bound < ROWS.large / 2 ? bound : (bound + 7 * index) % ROWS.most)
      try {
        for (const table of tables) this.fill(table, mix, literals, createRandom('probe', index, table.name))
        yield queries.map(({ sql }) => {
          const result = scratch.query(withBounds(sql, shrink), LIMITS)
          return result.failure ? undefined : result.rows
        })
      } finally {
        for (const { name } of tables) scratch.db.exec(`DELETE FROM ${quote(name)}`)
      }
    }
  }

  close(): void {
    this.scratch?.db.close()
  }

  /** The tables have no constraints, so that any rows fit. */
  private open(): Connection {
    if (this.scratch) return this.scratch
    const { sqlite } = this.real
    this.scratch = new Connection(sqlite, new sqlite.oo1.DB(':memory:'))
    for (const { name, columns, view } of this.tables) {
      const list = columns.map((column) => `${quote(column.name)} ${column.type && quote(column.type)}`).join(', ')
      // Preparing takes only the first statement of a text that came from the file.
      this.scratch.db.prepare(view ?? `CREATE TABLE ${quote(name)} (${list})`).stepFinalize()
    }
    return this.scratch
  }

  private fill(table: TableInfo, mix: Mix, literals: Literal[], random: Random): void {
    const rows = mix.isLarge ? ROWS.large : random.int(ROWS.least, ROWS.most)
    const columns = this.columnsOf(table).map((column) => cellsOf(column, rows, mix, literals, random))
    const insert = this.open().db.prepare(`INSERT INTO ${quote(table.name)} VALUES (${columns.map(() => '?')})`)
    try {
      for (let at = 0; at < rows; at++) insert.bind(columns.map((cells) => cells[at]!)).stepReset()
    } finally {
      insert.finalize()
    }
  }

  private columnsOf(table: TableInfo): Column[] {
    if (!this.columns.has(table)) {
      const columns = table.columns.map(({ name, type }): Column => {
        const sample = this.real.db.selectValues(
          `SELECT value FROM (SELECT ${quote(name)} AS value FROM ${quote(table.name)} LIMIT 1000)
           WHERE octet_length(value) < 1000 LIMIT ${SAMPLE}`,
        ) as Cell[]
        return profileOf(name, type, sample)
      })
      this.columns.set(table, columns)
    }
    return this.columns.get(table)!
  }
}
