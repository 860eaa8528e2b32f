// A database's tables and views.
import type { Database } from '@sqlite.org/sqlite-wasm'

export interface TableInfo {
  name: string
  columns: { name: string; type: string }[]
  /** The statement that makes it, if it is a view. */
  view?: string | undefined
}

export const quote = (name: string): string => `"${name.replaceAll('"', '""')}"`

export function tablesOf(db: Database): TableInfo[] {
  const listed = db.selectArrays(
    `SELECT s.name, iif(s.type = 'view', s.sql, NULL) FROM sqlite_schema s JOIN pragma_table_list l USING (name)
     WHERE l.type != 'shadow' AND s.type IN ('table', 'view') AND s.name NOT GLOB 'sqlite_*' ORDER BY s.rowid`,
  ) as [string, string | null][]
  return listed.flatMap(([name, view]) => {
    try {
      const columns = db.selectObjects('SELECT name, type FROM pragma_table_xinfo(?) WHERE hidden != 1', [name])
      return { name, columns: columns as TableInfo['columns'], view: view ?? undefined }
    } catch {
      // A view of a table that is gone, or a table of an extension. No query can read it either.
      return []
    }
  })
}

/** Such as `people(id, name, city)`, one a line. A name is quoted only where a query must quote it too. */
export function describeTables(db: Database, tables: TableInfo[]): string {
  function spell(name: string): string {
    if (!/^[\p{L}_][\p{L}\p{N}_]*$/u.test(name)) return quote(name)
    try {
      return db.selectValue(`SELECT ${name} FROM (SELECT 7 AS ${quote(name)})`) === 7 ? name : quote(name)
    } catch {
      return quote(name)
    }
  }
  return tables
    .map(({ name, columns }) => `${spell(name)}(${columns.map(({ name }) => spell(name)).join(', ')})`)
    .join('\n')
}
