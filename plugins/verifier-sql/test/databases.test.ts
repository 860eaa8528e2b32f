import { copyFileSync, readFileSync, truncateSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { createSqlVerifier } from '@rlvr/plugin-verifier-sql'
import { expect, test } from 'vitest'
import { createDatabase, folder, shop } from './support.js'

const sum = 'SELECT sum(n) FROM t'
const verify = (database: string | undefined, reference: string, fields = {}, answer = sum) =>
  createSqlVerifier({ database }, folder).verify({ answer, task: { reference, fields } })

test('a database in WAL mode is read with its log, if it has one, and stays as it was', async () => {
  // The file holds 1 and 2. The log adds 40, and changes the 1 to 5.
  const logged = fileURLToPath(new URL('fixtures/logged.db', import.meta.url))
  const bytes = () => [readFileSync(logged), readFileSync(`${logged}-wal`)]
  const before = bytes()
  expect((await verify(logged, '47')).verdict).toBe('accepted')
  expect(bytes()).toEqual(before)
  copyFileSync(logged, join(folder, 'alone.db'))
  expect((await verify('alone.db', '3')).verdict).toBe('accepted')
})

test('rows name their own databases, more of them than stay open', async () => {
  const numbers = Array.from({ length: 12 }, (_, at) => at + 2)
  for (const n of numbers) createDatabase(`n${n}.db`, `CREATE TABLE t (n); INSERT INTO t VALUES (${n})`)
  const verifier = createSqlVerifier({ database: 'n{db_id}.db' }, folder)
  for (const n of [...numbers, ...numbers]) {
    for (const fields of [{ db_id: n }, { Database: `n${n}.db` }]) {
      expect((await verifier.verify({ answer: sum, task: { reference: String(n), fields } })).verdict).toBe('accepted')
    }
  }
  expect((await verify('n{db}.db', '2', { db: 2 })).verdict).toBe('accepted')
})

test.each<[string | undefined, RegExp]>([
  [undefined, /verifier.database=FILE/],
  ['gone.db', /no file .*gone.db/],
  ['{db_id}.db', /no "db_id"/],
  ['dump.sql', /dump.sql cannot be used: file is not a database/],
  ['blank.db', /no tables/],
  ['huge.db', /257 MiB/],
])('the database %s is unscorable', async (database, problem) => {
  writeFileSync(join(folder, 'dump.sql'), 'CREATE TABLE t (n);\n'.repeat(50))
  for (const name of ['blank.db', 'huge.db']) writeFileSync(join(folder, name), '')
  truncateSync(join(folder, 'huge.db'), 257 * 2 ** 20)
  expect(await verify(database, sum)).toMatchObject({
    verdict: 'unscorable',
    details: { problem: expect.stringMatching(problem) },
  })
})

test('the schema is a line a table, with quotes only where a query needs them', async () => {
  const verifier = createSqlVerifier({ database: shop })
  expect(await verifier.schemaOf({})).toBe(
    'people(id, name, city, age)\norders(id, person_id, item, price, day)\nlocals(name, age)',
  )
  const database = createDatabase(
    'odd.db',
    `CREATE TABLE "order" ("unit price", key, "group", twice AS (key * 2)); INSERT INTO "order" VALUES (1, 2, 3);
     CREATE VIEW broken AS SELECT * FROM gone; CREATE VIRTUAL TABLE notes USING fts5(body); INSERT INTO notes VALUES ('red pen')`,
  )
  expect(await verifier.schemaOf({ fields: { database } })).toBe(
    '"order"("unit price", key, "group", twice)\nnotes(body)',
  )
  expect((await verify(database, '4', {}, 'SELECT twice FROM "order"')).reason).toBe('match')
  expect((await verify(database, '"red pen"', {}, "SELECT body FROM notes WHERE notes MATCH 'pen'")).reason).toBe(
    'match',
  )
})
