// Opens a copy of a database file in memory. The file itself is only read.

import { readFileSync, realpathSync, statSync } from 'node:fs'
import { BadTask } from '@rlvr/answers'
import type { Database as Handle, Sqlite3Static } from '@sqlite.org/sqlite-wasm'
import { LRUCache } from 'lru-cache'
import { Connection, problemOf } from './connection.js'
import { Probes } from './probes.js'
import { describeTables, quote, type TableInfo, tablesOf } from './tables.js'

const MAX_BYTES = 256 * 2 ** 20
const MAX_OPEN = 8
/** Changes that are committed may lie in the log, and ones to undo in the journal. SQLite applies them to the copy. */
const SUFFIXES = ['', '-wal', '-journal']

let copies = 0

const sizeOf = (path: string): number => statSync(path, { throwIfNoEntry: false })?.size ?? 0

/** The file's real path and its size. Throws `BadTask` unless it can be loaded. */
function inspect(path: string): { real: string; bytes: number } {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) {
    throw new BadTask(
      'no-database',
      `There is no file ${path}. Name a SQLite file in the option "database", or in the row's column "database".`,
    )
  }
  const real = realpathSync(path)
  const bytes = SUFFIXES.reduce((sum, suffix) => sum + sizeOf(real + suffix), 0)
  if (bytes <= MAX_BYTES) return { real, bytes }
  throw new BadTask(
    'bad-database',
    `${path} has ${Math.ceil(bytes / 2 ** 20)} MiB, and a database may have 256. Make a copy with fewer rows.`,
  )
}

export class Database {
  readonly connection: Connection
  readonly tables: TableInfo[]
  readonly schema: string
  readonly probes: Probes
  readonly bytes: number
  private readonly copy = `/copy-${copies++}`

  constructor(
    private readonly sqlite: Sqlite3Static,
    file: string,
  ) {
    const { real: path, bytes } = inspect(file)
    this.bytes = bytes
    let db: Handle | undefined
    try {
      for (const suffix of SUFFIXES.filter((suffix) => sizeOf(path + suffix) > 0)) {
        const { buffer, byteOffset, length } = readFileSync(path + suffix)
        // The library refuses a Buffer.
        sqlite.capi.sqlite3_js_posix_create_file(this.copy + suffix, new Uint8Array(buffer, byteOffset, length))
      }
      db = new sqlite.oo1.DB(this.copy, 'c')
      this.connection = new Connection(sqlite, db)
      // Only an exclusive connection reads a write-ahead log without shared memory, which WebAssembly lacks.
      db.exec('PRAGMA locking_mode = EXCLUSIVE; PRAGMA cache_size = -4096; PRAGMA query_only = ON')
      this.tables = tablesOf(db)
      if (this.tables.length === 0) throw new Error('it has no tables')
      this.schema = describeTables(db, this.tables)
      this.probes = new Probes(this.connection, this.tables)
    } catch (error) {
      this.discard(db)
      throw new BadTask(
        'bad-database',
        `${path} cannot be used: ${problemOf(error)}. Name a SQLite file in UTF-8. To make one from SQL text, run: sqlite3 NEW.db < FILE`,
      )
    }
  }

  /** Whether some cell has this text. */
  holds(text: string): boolean {
    return this.tables.some(({ name, columns, view }) => {
      const cells = columns.map((column) => quote(column.name)).join(', ')
      return !view && this.connection.db.selectValue(`SELECT 1 FROM ${quote(name)} WHERE ? IN (${cells})`, [text])
    })
  }

  close(): void {
    this.probes.close()
    this.discard(this.connection.db)
  }

  private discard(db: Handle | undefined): void {
    db?.close()
    // The library cannot delete a file, but a new one in its place frees the memory.
    for (const suffix of SUFFIXES) this.sqlite.capi.sqlite3_js_posix_create_file(this.copy + suffix, new Uint8Array(1))
  }
}

/** Keeps the databases that were used last, by path. */
export const createDatabases = (): LRUCache<string, Database, Sqlite3Static> =>
  new LRUCache({
    max: MAX_OPEN,
    maxSize: MAX_BYTES,
    sizeCalculation: ({ bytes }) => bytes,
    memoMethod: (path, _, { context: sqlite }) => new Database(sqlite, path),
    dispose: (database) => database.close(),
  })
