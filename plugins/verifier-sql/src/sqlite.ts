// Loads SQLite's own WebAssembly build. Its file system is in memory, so no query can reach a real file.
import type { Sqlite3Static } from '@sqlite.org/sqlite-wasm'

const MAX_HEAP = 256 * 2 ** 20
/** In milliseconds of Julian days, as SQLite counts time. */
const UNIX_EPOCH = 210_866_760_000_000

let loading: Promise<Sqlite3Static> | undefined

/** A query and its reference run at different moments, and must see the same 'now'. */
function stopClock({ capi, wasm }: Sqlite3Static): void {
  const now = BigInt(Date.now() + UNIX_EPOCH)
  new capi.sqlite3_vfs(capi.sqlite3_vfs_find(null)).installMethod('xCurrentTimeInt64', (_: number, out: number) => {
    wasm.poke64(out, now)
    return capi.SQLITE_OK
  })
}

export function loadSqlite(): Promise<Sqlite3Static> {
  loading ??= import('@sqlite.org/sqlite-wasm').then(async ({ default: init }) => {
    const sqlite = await init()
    // It would print each failed step, and a failed query is an ordinary result here.
    sqlite.config.warn = () => {}
    stopClock(sqlite)
    const db = new sqlite.oo1.DB(':memory:')
    db.exec(`PRAGMA hard_heap_limit = ${MAX_HEAP}`)
    db.close()
    return sqlite
  })
  return loading
}
