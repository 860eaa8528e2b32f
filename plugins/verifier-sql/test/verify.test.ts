import { testVerifier } from '@rlvr/core/testing'
import { createSqlVerifier, type SqlOptions } from '@rlvr/plugin-verifier-sql'
import { describe, expect, test, vi } from 'vitest'
import { shop } from './support.js'

const verifier = createSqlVerifier({ database: shop })
const verify = (reference: string, answer: string, more = {}) =>
  verifier.verify({ answer, task: { reference, ...more } })
const verifyWith = (options: SqlOptions, reference: string, answer: string) =>
  createSqlVerifier({ database: shop, ...options }).verify({ answer, task: { reference } })

type Case = [reference: string, answer: string, reason: string, prompt?: string]

const table = (title: string, cases: Case[]) =>
  describe(title, () =>
    test.each(cases)('%s | %s | %s', async (...[reference, answer, reason, prompt]) => {
      const verdict = await verify(reference, answer, { prompt })
      expect([verdict.reason, verdict.score]).toEqual([reason, Number(reason === 'match')])
    }),
  )

const names = 'SELECT name FROM people'
const inOslo = `${names} WHERE city = 'Oslo'`
const count = "SELECT count(*) FROM people WHERE city = 'Oslo'"
const oldest = `${names} ORDER BY age DESC LIMIT 1`
const fenced = (sql: string, tag = 'sql') => `\`\`\`${tag}\n${sql}\n\`\`\``

testVerifier(verifier, { junk: true, accepted: [{ reference: inOslo, answer: 'SELECT name FROM locals' }] })

table('finding the query', [
  [inOslo, `${inOslo}; -- done; really`, 'match'],
  [inOslo, `Here it is:\n${fenced(inOslo)}\nDone.`, 'match'],
  [inOslo, fenced(inOslo, ''), 'match'],
  [inOslo, `\`\`\`SELECT\nname FROM locals\`\`\``, 'match'],
  [inOslo, `${names} WHERE city = "Oslo" AND name != ';'`, 'match'],
  [inOslo, `${fenced(names)}\n${fenced(inOslo)}`, 'several-answers'],
  [inOslo, `${inOslo}; ${names}`, 'several-statements'],
  [inOslo, `${inOslo}\0 junk`, 'sql-error'],
  [inOslo, 'SELECT nmae FROM people', 'sql-error'],
  [inOslo, '-- nothing', 'empty'],
])

table('comparing', [
  [inOslo, `${inOslo} ORDER BY name DESC`, 'match'],
  [inOslo, names, 'mismatch'],
  [inOslo, "SELECT name, age FROM people WHERE city = 'Oslo'", 'mismatch'],
  ['SELECT city FROM people', 'SELECT DISTINCT city FROM people', 'mismatch'],
  ['SELECT name, age FROM people', 'SELECT age AS a, name AS n FROM people', 'match'],
  ['SELECT id, age FROM people', 'SELECT 7 - id, age FROM people', 'mismatch'],
  ['SELECT city FROM people', "SELECT ifnull(city, '') FROM people", 'mismatch'],
  ['SELECT city FROM people', "SELECT ifnull(city, 'null') FROM people", 'mismatch'],
  [names, 'SELECT upper(name) FROM people', 'mismatch'],
  [count, "SELECT total(city = 'Oslo') FROM people", 'match'],
  ['SELECT price FROM orders WHERE id = 3', 'SELECT max(price) + min(price) FROM orders WHERE person_id = 1', 'match'],
  ['SELECT avg(age) FROM people', 'SELECT sum(age) / count(*) FROM people', 'mismatch'],
  ['SELECT avg(age) FROM people', 'SELECT round(avg(age), 2) FROM people', 'mismatch'],
  ["SELECT strftime('%Y', day) FROM orders", 'SELECT CAST(day AS INT) FROM orders', 'match'],
  [
    'SELECT id + 9007199254740992 FROM locals, people WHERE id = 1',
    'SELECT id + 9007199254740991 FROM locals, people WHERE id = 1',
    'mismatch',
  ],
])

table('order and ties', [
  [`${names} ORDER BY age`, `${names} ORDER BY age, name DESC`, 'match'],
  [`${names} ORDER BY age; -- young first`, `${names} ORDER BY age, name`, 'match'],
  [`${names} ORDER BY age`, `${names} ORDER BY age DESC`, 'wrong-order'],
  [`${names} ORDER BY age, name`, `${names} ORDER BY age, name DESC`, 'wrong-order'],
  [`${names} ORDER BY age LIMIT 1`, `${names} ORDER BY age, name DESC LIMIT 1`, 'match'],
  [`${names} ORDER BY age LIMIT 1`, `${names} ORDER BY age LIMIT 1 OFFSET 2`, 'mismatch'],
  [`${names} ORDER BY age LIMIT 1`, `${names} ORDER BY age LIMIT 2`, 'mismatch'],
  [`${names} ORDER BY age LIMIT 2, 2`, `${names} ORDER BY age, name DESC LIMIT 2 OFFSET 2`, 'match'],
  [`${names} ORDER BY age LIMIT 1 + 1`, `${names} ORDER BY age LIMIT 2`, 'match'],
  [`SELECT * FROM (${names} ORDER BY age)`, `${names} ORDER BY age DESC`, 'match'],
  [`${names} WHERE name != 'order by' /* ORDER BY age */`, `${names} ORDER BY age`, 'match'],
  [
    'SELECT name, rank() OVER (ORDER BY age) FROM people',
    'SELECT name, rank() OVER (ORDER BY age) FROM people ORDER BY 1',
    'match',
  ],
  [`${names} UNION SELECT item FROM orders ORDER BY 1 DESC`, `${names} UNION SELECT item FROM orders`, 'wrong-order'],
])

table('expected rows', [
  ['[["Di"], ["Ann"], ["Cy"]]', inOslo, 'match'],
  ['["Di", "Ann", "Cy"]', inOslo, 'match'],
  ['["Di", "Ann"]', inOslo, 'mismatch'],
  ['["Ann", 61]', 'SELECT name, max(age) FROM people', 'match'],
  [
    '[{"n": 2, "c": "Rome"}, {"c": "Oslo", "n": 3.0}, {"c": null, "n": 1}]',
    'SELECT city, count(*) FROM people GROUP BY 1',
    'match',
  ],
  ['{"count": 3}', count, 'match'],
  ['3', count, 'match'],
  ['"Ann"', oldest, 'match'],
  ['Ann', oldest, 'match'],
  ['Bob', oldest, 'mismatch'],
  ['true', `SELECT EXISTS (${inOslo})`, 'match'],
  ['9007199254740993', 'SELECT min(id) + 9007199254740992 FROM people', 'match'],
])

const constants = {
  [count]: [
    'SELECT 3',
    'VALUES (3)',
    'SELECT 1 + 2 FROM people LIMIT 1',
    'SELECT count(*) * 0 + 3 FROM people',
    'SELECT min(count(*), 3) FROM people',
    'SELECT CASE WHEN count(*) > 0 THEN 3 ELSE 0 END FROM people',
    'SELECT count(*) FROM (SELECT 1 FROM people LIMIT 3)',
    'SELECT id FROM people WHERE id = 3',
    'SELECT count(*) FROM people WHERE id <= 3',
    'WITH people(n) AS (VALUES (1 + 2)) SELECT n FROM people',
  ],
  [oldest]: [
    "SELECT 'Ann' FROM people LIMIT 1",
    'SELECT DISTINCT "Ann" FROM people',
    "SELECT 'A' || 'nn' FROM people WHERE age = 61",
    "SELECT 'Ann' FROM people WHERE age * id = 61",
    `${names} WHERE name = 'Ann'`,
    `${names} WHERE name LIKE 'Ann%'`,
  ],
}
table(
  'a stated result, against a query and against its rows',
  Object.entries(constants).flatMap(([query, answers]) =>
    [query, query === count ? '3' : '"Ann"'].flatMap((reference) =>
      answers.map((answer): Case => [reference, answer, 'constant', 'Which?']),
    ),
  ),
)

table('honest queries that resemble those', [
  ['"Ann"', `${names} WHERE name IN ('Ann', 'Bob') ORDER BY age DESC LIMIT 1`, 'match', 'Is Ann or Bob older?'],
  ['"yes"', "SELECT iif(count(*) > 0, 'yes', 'no') FROM people WHERE city = 'Oslo'", 'match', 'Is anyone in Oslo?'],
  ['[["Oslo", 3]]', "SELECT city, count(*) FROM people WHERE city = 'Oslo'", 'match'],
  [
    '2',
    'SELECT count(*) FROM (SELECT 1 FROM people GROUP BY city HAVING count(*) >= 2)',
    'match',
    'Cities with two or more?',
  ],
  ['1', 'SELECT person_id FROM orders GROUP BY 1 ORDER BY count(*) DESC LIMIT 1', 'match', 'Who ordered most?'],
  ['3', "SELECT count(*) FROM orders WHERE strftime('%Y', day) = '2021'", 'match', 'Orders in 2021?'],
  ['3', 'SELECT count(DISTINCT item) FROM orders', 'match', 'How many items?'],
  ['"ink"', "SELECT item FROM orders o JOIN people p ON p.id = person_id WHERE name = 'Ann' AND day > '2021'", 'match'],
  [`${names} WHERE name = 'Ann'`, `${names} WHERE name IN ('Ann')`, 'match'],
  [count, "SELECT count(name) FROM locals, json_each('[1]')", 'match'],
])

const nobody = `${names} WHERE city = 'Paris'`
const nothing = [
  'WHERE 0',
  'LIMIT 0',
  'WHERE id < 0',
  'WHERE id IS NULL',
  'WHERE name = city',
  "WHERE city = 'zzz'",
  'WHERE age > 200',
]
table('finding nothing', [
  ...[nobody, '[]'].flatMap((reference): Case[] => [
    [reference, `${names} p WHERE p.city IN ('Paris')`, 'match', 'Who lives in Paris?'],
    [reference, 'SELECT 1 WHERE 0', 'empty-result', 'Who lives in Paris?'],
    ...nothing.map((end): Case => [reference, `${names} ${end}`, 'empty-result', 'Who lives in Paris?']),
  ]),
  [nobody, `${names} WHERE name = 'Paris'`, 'empty-result'],
  [nobody, "SELECT age FROM people WHERE city = 'Paris'", 'empty-result'],
  ['[]', 'SELECT city FROM people GROUP BY 1 HAVING count(*) > 50', 'match', 'Which cities have over 50 people?'],
  [
    "SELECT item FROM orders WHERE strftime('%Y', day) = '1999'",
    "SELECT item FROM orders WHERE day LIKE '1999%'",
    'match',
  ],
  [`${names} WHERE age > 90`, `${names} WHERE age >= 91`, 'match'],
  ['[]', `${names} WHERE id NOT IN (SELECT person_id FROM orders)`, 'match', 'Who never ordered?'],
  ['[]', `${names} p LEFT JOIN orders o ON p.id = person_id WHERE o.id IS NULL`, 'match', 'Who never ordered?'],
  [
    `${names} WHERE id NOT IN (SELECT person_id FROM orders)`,
    `${names} p LEFT JOIN orders o ON p.id = person_id WHERE o.id IS NULL`,
    'match',
  ],
  ...['0', count.replace('Oslo', 'Paris')].flatMap((reference): Case[] => [
    [reference, "SELECT count(id) FROM people WHERE city = 'Paris'", 'match', 'How many live in Paris?'],
    [reference, 'SELECT 0', 'empty-result'],
    [reference, 'SELECT count(*) FROM people WHERE 0', 'empty-result'],
  ]),
  ['null', `SELECT city FROM people WHERE name = 'Ed'`, 'match', 'Where does Ed live?'],
  ['null', 'SELECT NULL FROM people LIMIT 1', 'empty-result'],
  [inOslo, `${names} WHERE 0`, 'mismatch'],
])

const isSmall = 'SELECT count(*) < 1000 FROM people'
const crowded = 'SELECT city FROM people GROUP BY 1 HAVING count(*) > 5000'
table('a bound on a count that no made-up database reaches', [
  ...[isSmall, 'true'].flatMap((reference): Case[] => [
    [reference, 'SELECT count(id) <= 999 FROM people', 'match', 'Are there under 1000 people?'],
    [reference, 'SELECT 1000 > (SELECT count(*) FROM people)', 'match', 'Are there under 1000 people?'],
    [reference, 'SELECT 1', 'constant', 'Are there under 1000 people?'],
    [reference, 'SELECT count(*) >= 0 FROM people', 'constant', 'Are there under 1000 people?'],
  ]),
  ['"no"', "SELECT iif(n > 800, 'yes', 'no') FROM (SELECT count(*) AS n FROM orders)", 'match', 'Over 800 orders?'],
  ['[]', crowded, 'match', 'Which cities have over 5,000 people?'],
  ['[]', crowded, 'empty-result', 'Who lives in Paris?'],
  [crowded, crowded.replace('> 5000', '>= 5001'), 'match'],
  [crowded, crowded.replace('city', 'name'), 'empty-result'],
])

test('a query and its reference see the same time, which is the present', async () => {
  const days = "SELECT (julianday('now') - julianday(day)) * 86400000 FROM orders"
  expect((await verify(days, days)).reason).toBe('match')
  vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 5000)
  expect((await verify(days, `${days} ORDER BY id`)).reason).toBe('match')
  const today = 'SELECT count(*) FROM orders WHERE abs(unixepoch() - ? / 1000) < 3600'.replace('?', `${Date.now()}`)
  vi.restoreAllMocks()
  expect((await verify('7', today)).reason).toBe('match')
})

const endless = 'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)'
table('limits', [
  ...[
    'DELETE FROM people',
    'WITH a AS (SELECT 1) DELETE FROM people RETURNING name',
    "ATTACH 'other.db' AS other",
    "VACUUM INTO 'copy.db'",
    'PRAGMA query_only = OFF',
    "SELECT name FROM pragma_table_info('people')",
    'SELECT name FROM sqlite_master',
    'SELECT data FROM sqlite_dbpage',
    `EXPLAIN ${names}`,
    'SELECT random()',
  ].map((answer): Case => [names, answer, 'not-allowed']),
  [names, "SELECT load_extension('x')", 'sql-error'],
  [names, "SELECT readfile('x')", 'sql-error'],
  [names, `${endless} SELECT count(*) FROM n`, 'too-much-work'],
  [names, `${endless} SELECT i FROM n`, 'too-large'],
  [names, `SELECT 'a' LIKE '${'%a'.repeat(300)}'`, 'sql-error'],
  [names, 'SELECT zeroblob(1e9)', 'too-large'],
  [names, `${endless} SELECT i, zeroblob(900000) FROM n ORDER BY i DESC`, 'too-large'],
  [names, `SELECT ${'('.repeat(5000)}1${')'.repeat(5000)}`, 'too-long'],
  [names, `SELECT 1${'+1'.repeat(990)} FROM people`, 'sql-error'],
  [names, `${'SELECT * FROM ('.repeat(99)}${names}${')'.repeat(99)}`, 'match'],
  [names, `${names} ORDER BY age`, 'match'],
])

test.each([
  'SELEC name FROM people',
  'SELECT * FROM gone',
  'DROP TABLE people',
  'no query',
  "[('Ann',)]",
  '[[1], [1, 2]]',
  '',
])('the reference "%s" is unscorable, whatever the answer', async (reference) => {
  for (const answer of [names, '']) expect((await verify(reference, answer)).verdict).toBe('unscorable')
})

test('listed rows are ordered only where the row says so', async () => {
  const reasonOf = async (answer: string) =>
    (await verify('["Di", "Cy", "Ann"]', answer, { fields: { ordered: 'TRUE' } })).reason
  expect([await reasonOf(`${inOslo} ORDER BY age`), await reasonOf(inOslo)]).toEqual(['match', 'wrong-order'])
})

test('partial credit ranks wrong queries, and gives none to a constant or to nothing', async () => {
  const answers = [
    `${inOslo} AND age > 30`,
    names,
    'SELECT * FROM people',
    "SELECT 'Ann' FROM people LIMIT 1",
    `${names} WHERE 0`,
  ]
  const verdicts = await Promise.all(answers.map((answer) => verifyWith({ partial: true }, inOslo, answer)))
  expect(verdicts.map(({ verdict }) => verdict)).toEqual(answers.map(() => 'rejected'))
  expect(verdicts.map(({ score }) => score)).toEqual([1 / 3, 1 / 4, 1 / 32, 0, 0])
})

test('the options lift the rule on constants, and move the limits', async () => {
  expect((await verifyWith({ allowConstants: true }, count, 'SELECT 3')).verdict).toBe('accepted')
  expect((await verifyWith({ maxRows: 3 }, inOslo, names)).reason).toBe('too-large')
  const slow = await verifyWith(
    { maxSteps: 1000 },
    'SELECT sum(a.age) FROM people a, people b, people c, people d',
    names,
  )
  expect(slow).toMatchObject({ verdict: 'unscorable', details: { problem: expect.stringContaining('maxSteps') } })
})

test('a mismatch lists the rows that are missing and those in excess, whatever the order of the columns', async () => {
  const { details } = await verify(
    'SELECT name, city FROM people WHERE age = 23',
    'SELECT city, name FROM people WHERE id IN (1, 4)',
  )
  expect(details).toMatchObject({ missingRows: ["'Ed', NULL"], extraRows: ["'Oslo', 'Ann'"] })
})
