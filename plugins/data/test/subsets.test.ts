// Python's `datasets` 5.2 gives the same files, in the same order, for each case of the fixture.
import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { scratch } from '../../../test/support/scratch.js'
import { datasetHub, NAME } from './fake-hub.js'
import { fixture, jsonl, read, write } from './support.js'

const row = (prompt: string) => jsonl([{ prompt, reference: '1' }])
const card = (configs: object[]) => ({ 'README.md': `---\r\nconfigs: ${JSON.stringify(configs)}\r\n---\r\n# Sums\n` })
const filesNamed = (names: string[]) => Object.fromEntries(names.map((name) => [name, row(name)]))

async function promptsBySplit(path: string, options = {}) {
  const splits: Record<string, unknown[]> = {}
  for (const { split = 'train', task } of (await read(path, options)).rows)
    splits[split] = [...(splits[split] ?? []), task.prompt]
  return splits
}

const cases = JSON.parse(readFileSync(fixture('subsets.json'), 'utf8'))

test.each(cases)('$case', async ({ configs, files, subset, splits }) => {
  const tree = { ...filesNamed(files), ...(configs && card(configs)) }
  await datasetHub(tree)
  expect(await promptsBySplit(NAME, { subset })).toEqual(splits)
  if (!configs) return
  const copy = scratch()
  for (const [name, content] of Object.entries<string>(tree)) write(name, content, copy)
  expect(await promptsBySplit(copy, { subset })).toEqual(splits)
})

const two = ['a', 'b'].map((name) => ({ config_name: name, data_files: `${name}.jsonl` }))

test.each([
  [two, /subsets "a", "b".*data\.subset=/],
  [two.map((one) => ({ ...one, default: true })), /subsets "a", "b"/],
  [[{ ...two[0], field: 'rows' }], /sets "field" for "a"/],
  [[{ config_name: 'a', data_files: ['a.jsonl', 'gone/*'] }], /no data file that can be read at "gone\/\*"/],
  [[{ config_name: 'a', data_files: [{ train: 'a.jsonl' }] }], /neither paths/],
  [[{ data_files: 'a.jsonl' }], /no "config_name"/],
])('%j is refused', async (configs, message) => {
  await datasetHub({ ...filesNamed(['a.jsonl', 'b.jsonl']), ...card(configs) })
  await expect(read(NAME)).rejects.toThrow(message)
})

test("a card's delimiter and encoding are followed", async () => {
  const configs = [{ config_name: 'a', data_files: 'a.csv', sep: '~', encoding: 'windows-1250' }]
  await datasetHub({ 'a.csv': Buffer.from('prompt~reference\nIle z\xb3, razem?~5\n', 'latin1'), ...card(configs) })
  expect((await read(NAME)).pairs).toEqual([['Ile zł, razem?', '5']])
})

test('the card chooses among converted subsets, and one that is not converted is read from its files', async () => {
  const hub = await datasetHub({
    'b.jsonl': row('own b'),
    ...card([{ config_name: 'main' }, { ...two[1], default: true }]),
  })
  hub.conversion = { 'main/train': row('converted main'), 'b/train': row('converted b') }
  expect(await promptsBySplit(NAME)).toEqual({ train: ['converted b'] })
  hub.conversion = { 'main/train': row('converted main') }
  expect(await promptsBySplit(NAME)).toEqual({ train: ['own b'] })
})

test('with no card, folders are not merged in silence, and each is a subset', async () => {
  await datasetHub(filesNamed(['de/train.jsonl', 'en/train.jsonl']))
  expect((await read(NAME)).warnings).toMatch(/folders "de", "en" are read as one/)
  expect(await promptsBySplit(NAME, { subset: 'en' })).toEqual({ train: ['en/train.jsonl'] })
})

test('a revision is read from its own files, and a cached commit needs no request', async () => {
  const hub = await datasetHub({ 'train.jsonl': row('old') })
  const revision = hub.head
  hub.push({ 'train.jsonl': row('new') })
  hub.conversion = { 'default/train': row('new') }
  expect(await promptsBySplit(NAME, { revision })).toEqual({ train: ['old'] })
  hub.requests.length = 0
  expect(await promptsBySplit(NAME, { revision })).toEqual({ train: ['old'] })
  expect(hub.requests).toEqual([])
  await expect(read(NAME, { revision: 'v9' })).rejects.toThrow('has no revision "v9"')
  await expect(read(NAME, { revision: '../x' })).rejects.toThrow('not a revision')
})
