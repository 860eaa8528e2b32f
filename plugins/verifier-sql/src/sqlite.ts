// Loads SQLite's own WebAssembly build. Its file system is in memory, so no query can reach a real file.
import type { Sqlite3Static } from '@sqlite.org/sqlite-wasm'

const MAX_HEAP = 256 * 2 ** 20

let loading: Promise<Sqlite3Static> | undefined

export function loadSqlite(): Promise<Sqlite3Static> {
  loading ??= import('@sqlite.org/sqlite-wasm').then(async ({ default: init }) => {
    const sqlite = await init()
    // It would print each failed step, and a failed query is an ordinary result here.
    sqlite.config.warn = () => {}
    const db = new sqlite.oo1.DB(':memory:')
    db.exec(`PRAGMA hard_heap_limit = ${MAX_HEAP}`)
    db.close()
    return sqlite
  })
  return loading
}
