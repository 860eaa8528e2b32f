import type { Task } from '@rlvr/core'
import { expect, test } from 'vitest'
import { readKind, refuseQueries } from '../src/kinds.js'

const rows = (row: (n: number) => Partial<Task> | string): Task[] =>
  Array.from({ length: 60 }, (_, n) => {
    const own = row(n)
    return { id: `${n}`, prompt: 'Some words.', ...(typeof own === 'string' ? { reference: own } : own) }
  })

test.for<[string, (n: number) => Partial<Task> | string, string, string?]>([
  ['integers', (n) => `${7 * n}`, 'number'],
  ['money and percentages', (n) => (n % 2 ? `$1,${100 + n}.50` : `-${n}.5%`), 'number'],
  ['numbers with a few odd rows', (n) => (n < 3 ? 'none' : `${n}`), 'number'],
  ['LaTeX', (n) => (n % 2 ? `\\frac{${n}}{7}` : `${n}`), 'expression'],
  ['plain algebra', (n) => `x^2 + ${n}x - sqrt(2)`, 'expression'],
  ['intents', (n) => ['refund', 'late delivery', 'other'][n % 3]!, 'label'],
  ['yes and no', (n) => (n % 2 ? 'yes' : 'no'), 'label'],
  ['grades with no options in the prompt', (n) => 'ABC'[n % 3]!, 'label'],
  ['ratings', (n) => `${n % 5}`, 'label', 'number'],
  ['remainders', (n) => ({ prompt: `What is ${n} mod 5?`, reference: `${n % 5}` }), 'number', 'label'],
  ['lettered options', (n) => ({ prompt: 'Which?\nA) one\nB) two', reference: 'AB'[n % 2] }), 'choice'],
  ['a column of options', () => ({ reference: 'A', fields: { options: { A: 'one', B: 'two' } } }), 'choice'],
  ['names', (n) => `Town ${n} on Sea`, 'text'],
  ['dates', (n) => `2024-01-${10 + n}`, 'text'],
  ['times', (n) => `10:${10 + n}`, 'text'],
  ['postcodes', (n) => `0${2100 + n}`, 'text'],
  ['phone numbers', (n) => `+1 555 01${n}`, 'text'],
  ['order codes', (n) => `AB-${1000 + n}`, 'text'],
  ['numbers and words in equal parts', (n) => (n % 2 ? `${n}` : `Town ${n}`), 'text', 'expression'],
  ['objects', (n) => `{"n": ${n}}`, 'json'],
  ['lists of numbers', (n) => `[${n}, 99]`, 'json', 'expression'],
  ['lists of texts', (n) => `["${n}", "no. ${n}"]`, 'json', 'text'],
  ['a schema', () => ({ fields: { schema: { type: 'object' } } }), 'json'],
  ['tests', () => ({ fields: { test_list: ['assert f()'] } }), 'code'],
  ['premises', () => ({ reference: 'True', fields: { premises: ['P'], conclusion: 'P' } }), 'logic'],
  ['a database in each row', () => ({ reference: 'SELECT a FROM b', fields: { database: 'x.db' } }), 'sql'],
])('%s', ([, row, kind, rival]) => {
  const reading = readKind(rows(row), false)
  expect([reading?.kind, reading?.rival]).toEqual([kind, rival])
})

test('a named database makes expected rows SQL, and rows with nothing to check have no kind', () => {
  expect(
    readKind(
      rows((n) => `[[${n}]]`),
      true,
    )?.kind,
  ).toBe('sql')
  expect(
    readKind(
      rows(() => ({})),
      false,
    ),
  ).toBeUndefined()
})

test('queries with no database are refused, but not prose that starts with "select"', () => {
  expect(() => refuseQueries(rows((n) => (n < 5 ? 'select a\nfrom b' : '[[1]]')))).toThrow('verifier.database=FILE')
  expect(() => refuseQueries(rows((n) => (n < 5 ? 'Select one from the menu' : 'Press OK')))).not.toThrow()
})
