import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import init from '@sqlite.org/sqlite-wasm'
import { afterAll } from 'vitest'

const sqlite = await init()

export const folder = mkdtempSync(join(tmpdir(), 'rlvr-sql-'))
afterAll(() => rmSync(folder, { recursive: true, force: true }))

export function createDatabase(name: string, sql: string): string {
  const db = new sqlite.oo1.DB(':memory:')
  db.exec(sql)
  writeFileSync(join(folder, name), sqlite.capi.sqlite3_js_db_export(db))
  db.close()
  return join(folder, name)
}

export const shop = createDatabase(
  'shop.db',
  `CREATE TABLE people (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT UNIQUE, city TEXT, age INT CHECK (age > 0));
   INSERT INTO people VALUES (1, 'Ann', 'Oslo', 61), (2, 'Bob', 'Rome', 45), (3, 'Cy', 'Oslo', 45), (4, 'Di', 'Oslo', 23),
     (5, 'Ed', NULL, 23), (6, 'Flo', 'Rome', 30);
   CREATE TABLE orders (id INTEGER PRIMARY KEY, person_id INT REFERENCES people, item TEXT, price REAL, day TEXT);
   INSERT INTO orders VALUES (1, 1, 'pen', 0.1, '2020-03-01'), (2, 1, 'ink', 0.2, '2021-04-02'), (3, 2, 'pen', 0.3, '2021-05-03'),
     (4, 3, 'cup', 4, '2021-06-04'), (5, 4, 'pen', 4, '2022-07-05'), (6, 5, 'ink', 9.5, '2022-08-06'), (7, 6, 'cup', 2, '2022-09-07');
   CREATE VIEW locals AS SELECT name, age FROM people WHERE city = 'Oslo'`,
)
