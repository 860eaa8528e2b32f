import { expect, test } from 'vitest'
import { read, readRows, write } from './support.js'

const query = 'SELECT name FROM people'
const shapes = [[['Ann']], [[3]], [['Ann', 3]], [{ n: 3 }], ['Ann'], [], [[null]], 0, 'Ann', '007']
const COLUMNS = ['rows', 'expected', 'expected_rows', 'result', 'answer', 'reference']

test.each<[object, string, string]>([
  [{ question: 'Q', query }, 'Q', query],
  [{ Question: 'Q', SQL: query, db_id: 'shop' }, 'Q', query],
  [{ question: 'Q', query: 'SELEC 1' }, 'Q', 'SELEC 1'],
  [{ question: 'Q', query: 'select name from people', answer: 'Ann' }, 'Q', 'select name from people'],
  [{ query: 'Q', sql: query }, 'Q', query],
  [{ prompt: 'Q', reference: query }, 'Q', query],
  [{ question: 'Q', rows: [['Ann']] }, 'Q', '[["Ann"]]'],
  // These are no SQL tasks, and read as any other row does.
  [{ query: 'Q', answer: ['Ann'] }, 'Q', 'Ann'],
  [{ query, answer: 'Ann' }, query, 'Ann'],
  [{ question: 'Q', query: 'oldest person', answer: 'Ann' }, 'Q', 'Ann'],
  [{ question: 'Q', query: 'Select the best one from these people.', answer: 'Ann' }, 'Q', 'Ann'],
])('%j', async (row, prompt, reference) => {
  expect((await readRows([row])).pairs).toEqual([[prompt, reference]])
})

const expected = Array.from({ length: 150 }, (_, at) => shapes[at % shapes.length])

function expectMixed(pairs: unknown[][]) {
  expect(pairs.slice(0, -1).map(([, reference]) => JSON.parse(reference as string))).toEqual(expected)
  expect(pairs.at(-1)).toEqual(['Last', query])
}

test.each(COLUMNS)('a JSONL file whose one query comes last keeps the shape of "%s"', async (column) => {
  for (const blank of [undefined, null, '']) {
    const rows = expected.map((value, at) => ({ question: `Q${at}`, query: blank, [column]: value }))
    expectMixed((await readRows([...rows, { question: 'Last', query, [column]: [[1]] }])).pairs)
  }
})

test.each(COLUMNS)('so does a CSV file with blank cells, for "%s"', async (column) => {
  const cell = (value: unknown) =>
    typeof value === 'string' ? value : `"${JSON.stringify(value).replaceAll('"', '""')}"`
  const lines = [`question,query,${column}`, ...expected.map((value, at) => `Q${at},,${cell(value)}`), `Last,${query},`]
  expectMixed((await read(write('rows.csv', lines.join('\n')))).pairs)
})

test('other columns stay with the task', async () => {
  const { tasks } = await readRows([{ question: 'Q', query, database: 'shop.db' }])
  expect(tasks[0].fields).toEqual({ database: 'shop.db', query })
  const promptOnly = await readRows([{ prompt: 'Q', query: 'oldest person', rows: 3, result: [1] }])
  expect(promptOnly.pairs).toEqual([['Q', undefined]])
})
