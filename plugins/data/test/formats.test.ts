import { readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { gzipSync } from 'node:zlib'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { fixture, jsonl, read, sums, write } from './support.js'

const pairs = [
  ['It’s 5 €, Zoë; say "hi"', '007'],
  ['Two\nlines', '1/2'],
  ['Price?', '1.50'],
  ['Big?', '12345678901234567890'],
]
const csv =
  'question,answer\n"It’s 5 €, Zoë; say ""hi""",007\n"Two\nlines",1/2\nPrice?,1.50\nBig?,12345678901234567890\n'
const objects = pairs.map(
  ([question, answer], at) => `{"question": ${JSON.stringify(question)}, "answer": ${at > 1 ? answer : `"${answer}"`}}`,
)
const lines = `${objects.join('\n')}\n`
const array = `[\n  ${objects.join(',\n  ')}\n]\n`
const column = (at: number, keyed: boolean) =>
  JSON.stringify(keyed ? { ...pairs.map((pair) => pair[at]) } : pairs.map((pair) => pair[at]))

const utf16 = (text: string) => Buffer.from(text, 'utf16le')
const savings: Record<string, (text: string) => string | Buffer> = {
  'as it is': (text) => text,
  'with a byte-order mark': (text) => `\ufeff${text}`,
  'as UTF-16': (text) => utf16(`\ufeff${text}`),
  'as big-endian UTF-16': (text) => utf16(`\ufeff${text}`).swap16(),
  'as UTF-16 with no mark': utf16,
  'as Windows-1252': (text) => Buffer.from(text.replace('’', '\x92').replace('€', '\x80'), 'latin1'),
  'with Windows line ends': (text) => text.replaceAll('\n', '\r\n'),
  'with old Mac line ends': (text) => text.replaceAll('\n', '\r'),
  'with separate accents': (text) => text.normalize('NFD'),
  'with blank lines around': (text) => `\n \n${text}\n\n`,
  'with no last line end': (text) => text.trimEnd(),
  'in a code fence': (text) => `\`\`\`text\n${text}\`\`\`\n`,
  'with other header case': (text) => text.replaceAll('question', 'Question').replaceAll('answer', 'ANSWER'),
  gzipped: (text) => gzipSync(text),
}

describe.each([
  ['a.csv', csv],
  ['a.jsonl', lines],
  ['a.json', array],
])('%s', (name, text) => {
  test.each(Object.keys(savings))('saved %s gives the same tasks', async (saving) => {
    const clean = await read(write(name, text))
    expect(clean.pairs).toEqual(pairs)
    expect((await read(write(name, savings[saving](text)))).tasks).toEqual(clean.tasks)
  })
})

test.each([
  ['semicolons', 'a.csv', csv.replace(/,(?=answer|[\d])/g, ';')],
  ['tabs', 'a.csv', csv.replace(/,(?=answer|[\d])/g, '\t')],
  ['spaces after commas', 'a.csv', csv.replace(/,(answer|[\d./]+)\n/g, ', "$1"\n')],
  ['a title', 'a.csv', `Question bank, spring\n,\n${csv}`],
  ['a title that is a known name', 'a.csv', `Answers\n\n${csv}`],
  ['many empty rows on top', 'a.csv', ',\n'.repeat(80) + csv],
  ['a line for Excel', 'a.csv', `sep=,\n${csv}`],
  ['rows of bare commas', 'a.csv', `${csv},\n,\n`],
  ['a repeated header', 'a.csv', csv.replace('Price', 'question,answer\nPrice')],
  ['text kept by a formula', 'a.csv', csv.replace('007', '"=""007"""')],
  ['no extension', 'tasks', lines],
  ['lines in a .json', 'a.json', lines],
  ['an array in a .jsonl', 'a.jsonl', array],
  ['one long line', 'a.json', `[${objects}]`],
  ['indented objects in a row', 'a.jsonl', lines.replaceAll('{', '{\n  ').replaceAll('}', '\n}')],
  ['comments and last commas', 'a.json', `// "mine\n${array.replace(/}\n]/, ',}, /* } */\n]')}`],
  ['zeros before a JSON number', 'a.jsonl', lines.replace('"007"', '007')],
  ['a wrapper', 'a.json', `{"version": 1, "data": ${array}}`],
  ['rows keyed by id', 'a.json', `{${objects.map((row, at) => `"r${at}": ${row}`)}}`],
  ['a list for each column', 'a.json', `{"question": ${column(0, false)}, "answer": ${column(1, false)}}`],
  ["pandas' default", 'a.json', `{"question": ${column(0, true)}, "answer": ${column(1, true)}}`],
  ["pandas' split", 'a.json', JSON.stringify({ columns: ['question', 'answer'], index: [0, 1, 2, 3], data: pairs })],
])('a file with %s is read', async (_, name, text) => {
  expect((await read(write(name, text))).pairs).toEqual(pairs)
})

test('any JSON number stays as typed', async () => {
  const numbers = fc.stringMatching(/^-?(0|[1-9]\d{0,24})(\.\d{1,20})?([eE][+-]?\d{1,3})?$/)
  const typed = ['-0', '1.0', '9007199254740993', ...fc.sample(numbers, { numRuns: 500, seed: 1 })]
  const text = typed.map((number) => `{"prompt": "Is it \\": 1.50, or [2.0]?", "reference": ${number} }\n`).join('')
  expect((await read(write('a.jsonl', text))).pairs).toEqual(
    typed.map((number) => ['Is it ": 1.50, or [2.0]?', number]),
  )
})

test('other columns keep their types, and lose no digits', async () => {
  const text = '{"prompt": "p", "reference": [1.50, 2], "a": 1.50, "b": [9007199254740993], "c": NaN, "__proto__": 1}'
  const [task] = (await read(write('a.jsonl', text))).tasks
  expect(task.reference).toBe('[1.50, 2]')
  expect(JSON.stringify(task.fields)).toBe('{"__proto__":1,"a":1.5,"b":["9007199254740993"],"c":null}')
})

test('rows and characters that cross the pieces in which a file is read stay whole', async () => {
  const rows = sums(30).map((row, at) => ({ ...row, prompt: `${at} ${'é漢😀\\"'.repeat(at === 7 ? 200_000 : 5000)}` }))
  const table = `prompt,reference\r\n${rows.map(({ prompt, reference }) => `"${prompt.replaceAll('"', '""')}",${reference}\r\n`).join('')}`
  for (const content of [jsonl(rows), JSON.stringify(rows), utf16(`\ufeff${JSON.stringify(rows)}`), table]) {
    const { tasks } = await read(write('tasks', content))
    expect(tasks.map(({ prompt }, at) => prompt === rows[at].prompt)).toEqual(rows.map(() => true))
  }
})

test('a quote in a table with tabs and no quoting is only a character', async () => {
  const { pairs } = await read(write('a.tsv', 'question\tnote\tanswer\n"Stop\t\t1\n"Go" he said\tx\t2\n5" nail\t\t3\n'))
  expect(pairs).toEqual([
    ['"Stop', '1'],
    ['"Go" he said', '2'],
    ['5" nail', '3'],
  ])
})

test('another encoding is refused, and read once it is named', async () => {
  const path = write('a.csv', Buffer.from('question,answer\n\xcf\xf0\xe8\xe2\xe5\xf2,1\n', 'latin1'))
  await expect(read(path)).rejects.toThrow(/neither UTF-8 nor Windows-1252.*"encoding"/s)
  expect((await read(path, { encoding: 'windows-1251' })).pairs).toEqual([['Привет', '1']])
})

const doubles = (count: number) => Array.from({ length: count }, (_, n) => [`What is ${n} + ${n}, Zoë?`, String(2 * n)])

test.each(['snappy', 'zstd', 'gzip', 'brotli', 'lz4', 'datasets'].map((name) => `${name}.parquet`).concat('saved'))(
  '%s is read',
  async (name) => {
    expect((await read(fixture(name))).pairs).toEqual(doubles(6))
  },
)

test('a saved folder keeps its splits, and one can be chosen', async () => {
  const { rows, pairs } = await read(fixture('saved-splits'))
  expect(pairs).toEqual(doubles(8))
  expect(rows.map(({ split }) => split)).toEqual([...Array(6).fill('train'), 'test', 'test'])
  expect((await read(fixture('saved-splits'), { split: 'test' })).pairs).toEqual(doubles(8).slice(6))
  await expect(read(fixture('saved-splits'), { split: 'dev' })).rejects.toThrow(/Its splits are "train", "test"/)
})

test.each(['typed.parquet', 'typed.arrow'])('the typed cells of %s stay exact', async (name) => {
  const [task] = (await read(fixture(name))).tasks
  expect(task).toMatchObject({
    prompt: [
      { role: 'system', content: 'Be brief.' },
      { role: 'user', content: 'How much?' },
    ],
    reference: 'yes',
    fields: { tags: [1, 2], note: null, big: '9223372036854775807', price: -1.5, tenth: 0.1 },
  })
  expect((await read(fixture(name), { reference: 'price' })).tasks[0].reference).toBe('-1.50')
})

test('a folder and a glob read shards in order, and tell splits by name', async () => {
  const folder = dirname(write('part-10.jsonl', jsonl(sums(1, 10))))
  write('part-2.jsonl.gz', gzipSync(jsonl(sums(1, 2))), folder)
  write('dev/a.csv', 'prompt,reference\nx,y\n', folder)
  write('README.md', '# Notes', folder)
  const seen = async (path: string) => (await read(path)).rows.map(({ task, split }) => [task.reference, split])
  expect(await seen(folder)).toEqual([
    ['3', 'train'],
    ['11', 'train'],
    ['y', 'validation'],
  ])
  expect(await seen(join(folder, 'part-*'))).toEqual([
    ['3', undefined],
    ['11', undefined],
  ])
})

test.each<[string, string | Buffer, RegExp]>([
  ['a.jsonl', '', /has no rows/],
  ['a.csv', 'question,answer\n', /has no rows/],
  ['a.json', array.slice(0, -3), /ends before its array is closed/],
  ['a.json', '["a", "b"]', /line 1: each row must be an object/],
  ['a.json', array.replace('Price?"', 'Price?'), /line 4: a string is not closed/],
  ['a.csv', 'question,answer\na,1\n"b,2\nc,3\n', /a quote is never closed/],
  ['a.jsonl', `{"prompt": ${'['.repeat(10_000)}${']'.repeat(10_000)}}`, /line 1: it nests more than 64 deep/],
  ['a.jsonl', "{'prompt': 'a'}", /line 1: .*JSON needs double quotes/],
  ['a.jsonl', String.raw`{"prompt": "Simplify \sqrt{8}.", "reference": "2"}`, /line 1: .*write each backslash twice/],
  ['a.jsonl', '{"prompt": "a", "reference": 1/* or */2}', /line 1: it is not valid JSON/],
  ['a.jsonl', `{"prompt": "a", "reference": "${'\\"'.repeat(200_000)}}`, /line 1: it is not valid JSON/],
  ['a.csv', `question${',a'.repeat(30_000)}\n`, /over 1024 columns/],
  ['a.xlsx', 'PK\x03\x04', /damaged or truncated/],
  ['a.parquet', 'version https://git-lfs.github.com/spec/v1', /git lfs pull/],
  ['a.parquet', readFileSync(fixture('zstd.parquet')).subarray(0, 300), /damaged or truncated/],
  ['a.arrow', readFileSync(fixture('saved/data-00000-of-00002.arrow')).subarray(0, -40), /damaged or truncated/],
  ['a.jsonl.gz', gzipSync(lines).subarray(0, 40), /damaged or truncated/],
  ['state.json', '{"_data_files": [{"filename": "../secret.arrow"}]}', /outside its folder/],
])('a faulty %s is refused with its cause (%#)', async (name, content, message) => {
  const path = write(name, content)
  if (name === 'state.json') write('dataset_info.json', '{}', dirname(path))
  const refusal = { name: 'InputError', message: expect.stringMatching(message) }
  await expect(read(name === 'state.json' ? dirname(path) : path)).rejects.toMatchObject(refusal)
})

test('a mistyped path gets a suggestion', async () => {
  const path = write('train.jsonl', lines)
  await expect(read(path.replace('train.', 'trian.'))).rejects.toThrow('Did you mean "train.jsonl"?')
})
