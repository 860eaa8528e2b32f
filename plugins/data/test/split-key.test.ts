import { expect, test } from 'vitest'
import data, { type DataOptions } from '../src/index.js'
import { bootRows } from './support.js'

const rows = Array.from({ length: 300 }, (_, at) => ({
  question: `What is ${at} + 1?`,
  topic: 'sums',
  answer: `${at + 1}`,
}))

async function heldOut(options: Partial<DataOptions>, from: object[] = rows) {
  const { dataset } = await bootRows(from, options)
  const splits = await Promise.all((['test', 'validation'] as const).map((split) => dataset.heldOut(split, 999)))
  return splits.map((tasks) => tasks.map(({ reference }) => reference))
}

test('a template around the question splits as the bare question does', async () => {
  const bare = await heldOut({})
  expect(bare[0].length).toBeGreaterThan(15)
  expect(await heldOut({ prompt: 'Solve: {question}' })).toEqual(bare)
  expect(await heldOut({ prompt: '{{Question}} Again, please: {question}' })).toEqual(bare)
})

test('the wording and order of several slots, and of the context, move no row', async () => {
  expect(await heldOut({ prompt: '{topic}: {question}' })).toEqual(await heldOut({ prompt: '{question} (on {topic})' }))
  expect(await heldOut({ context: 'Topic: {topic}' })).toEqual(await heldOut({ context: 'This is about {topic}.' }))
})

test('rows with one question stay together, whatever their other columns', async () => {
  const twice = [...rows, ...rows.map((row) => ({ ...row, topic: 'other', answer: `${row.answer}.0` }))]
  const [once] = await heldOut({ prompt: 'Solve: {question}' })
  const [both] = await heldOut({ prompt: 'Solve: {question}' }, twice)
  expect(both.toSorted()).toEqual(once.flatMap((answer) => [answer, `${answer}.0`]).sort())
})

test('a stored run keeps the split of its whole prompts', async () => {
  const worded = rows.map((row) => ({ ...row, question: `Solve: ${row.question}` }))
  const stored = await heldOut({ prompt: 'Solve: {question}', ...data.storedDefaults })
  expect(stored).toEqual(await heldOut({}, worded))
  expect(stored).not.toEqual(await heldOut({}))
})
