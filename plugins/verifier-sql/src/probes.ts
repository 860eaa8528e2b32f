// Small databases with the real one's tables and made-up rows. What a query returns on them shows what it depends on.
import { createRandom, type Random } from '@rlvr/core'
import { Connection, type Limits } from './connection.js'
import type { Literal } from './literals.js'
import { quote, type TableInfo } from './tables.js'
import { tokenize } from './tokens.js'
import type { Cell, Table } from './values.js'

export interface Probed {
  sql: string
  reads: Set<string>
}

interface Column {
  name: string
  /** Some of its real values. */
  sample: Cell[]
  isUnique: boolean
  isText: boolean
}

interface Mix {
  /** How many made-up values there are. All columns share them, so that joins find partners. */
  values: number
  /** The shares of cells that hold a literal of the query, and a real value. */
  planted: number
  real: number
  nulls: number
}

const PROBES = 24
const SAMPLE = 40
/** Made-up numbers start here, away from the small ones that real keys and counts take. */
const FIRST = 700_000
const LIMITS: Limits = { maxSteps: 500_000, maxRows: 5000 }

/** The lists' lengths share no factor, so that their values meet in many ways. */
function mixOf(index: number): Mix {
  return {
    values: [4, 12, 2, 40][index % 4]!,
    planted: [0.9, 0, 0.5][index % 3]!,
    real: [0.5, 0, 0.9, 0, 0.5][index % 5]!,
    nulls: index % 5 === 4 ? 0.2 : 0,
  }
}

/** The value, and ones that meet a comparison or a pattern that has it. */
function variantsOf(value: string | number): Cell[] {
  if (typeof value === 'number') return [value, value, value - 1, value + 1]
  if (value.includes('%')) return ['', 'q'].map((filler) => value.replaceAll('%', filler))
  return /^\d{4}$/.test(value)
    ? [value, `${value}-06-15`]
    : /^\d/.test(value)
      ? [value, value, `${value}1`, '0']
      : [value]
}

function cellsOf(
  { name, sample, isUnique, isText }: Column,
  rows: number,
  mix: Mix,
  literals: Literal[],
  random: Random,
): Cell[] {
  const planted = literals
    .filter(({ column }) => column === name.toLowerCase())
    .flatMap(({ value }) => variantsOf(value))
  const madeUp = (number: number): Cell => (isText ? `v${number}` : FIRST + number)
  // Keys stay made up, since real ones drawn at random would seldom meet.
  const real = /(?:^|_)id$|[a-z]I[dD]$/.test(name) || isUnique || sample.length === 0 ? 0 : mix.real
  const used = new Set<Cell>()
  return Array.from({ length: rows }, (_, at) => {
    const literal = planted.length > 0 && random.next() < mix.planted ? random.pick(planted) : undefined
    if (literal !== undefined && !(isUnique && used.has(literal))) {
      used.add(literal)
      return literal
    }
    if (isUnique) return madeUp(at)
    if (random.next() < mix.nulls) return null
    return random.next() < real ? random.pick(sample) : madeUp(random.int(0, mix.values - 1))
  })
}

export class Probes {
  private scratch: Connection | undefined
  private readonly columns = new Map<TableInfo, Column[]>()

  constructor(
    private readonly real: Connection,
    private readonly tables: TableInfo[],
  ) {}

  /** Each query's rows on one database after another, which depend only on the arguments. A failure gives no rows. */
  *run(queries: Probed[], literals: Literal[]): Generator<Table[]> {
    // The authorizer does not report a table that is only joined by USING.
    const named = new Set(
      queries.flatMap(({ sql, reads }) => [...reads, ...tokenize(sql).map(({ text }) => text.toLowerCase())]),
    )
    const tables = this.tables.filter(({ name, view }) => !view && named.has(name.toLowerCase()))
    const scratch = this.open()
    for (let index = 0; index < PROBES; index++) {
      const mix = mixOf(index)
      try {
        for (const table of tables) this.fill(table, mix, literals, createRandom('probe', index, table.name))
        yield queries.map(({ sql }) => {
          const result = scratch.query(sql, LIMITS)
          return result.failure ? [] : result.rows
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
    const rows = random.int(12, 36)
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
        const isText = sample.length > 0 ? typeof sample[0] === 'string' : /char|text|clob/i.test(type)
        // Dates and amounts differ too, but are no keys, and a query may need them to look real.
        const isKeyLike = sample.every(
          (cell) => Number.isInteger(cell) || (typeof cell === 'string' && /^\p{L}/u.test(cell)),
        )
        return {
          name,
          sample,
          isText,
          isUnique: isKeyLike && sample.length > 1 && new Set(sample).size === sample.length,
        }
      })
      this.columns.set(table, columns)
    }
    return this.columns.get(table)!
  }
}
