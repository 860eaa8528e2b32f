import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import iconv from 'iconv-lite'
import { expect, test } from 'vitest'
import { scratch } from '../../../test/support/scratch.js'
import { type Chunk, readText, type TextOptions, toUtf8 } from '../src/index.js'

function read(bytes: Buffer) {
  const path = join(scratch(), 'a.txt')
  writeFileSync(path, bytes)
  return readText(path)
}

async function stream(bytes: Buffer, size: number, options: Partial<TextOptions> = {}) {
  const pieces = Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) =>
    bytes.subarray(at * size, (at + 1) * size),
  )
  const chunks: Chunk[] = []
  for await (const chunk of toUtf8(pieces, { label: 'a.txt', ...options })) chunks.push(chunk)
  return { chunks, text: chunks.map((chunk) => chunk.bytes.toString()).join('') }
}

const texts = ['question,answer\r\nZoë has 5 €,漢😀\r\n', '{"问题": "你好世界你好世界你好世界"}\n', '{\n  "a": 1\n}']

test.each(['utf-8', 'utf-16le', 'utf-16be', 'utf-32le', 'utf-32be'])('%s is read, marked or not', async (encoding) => {
  for (const text of texts) {
    for (const addBOM of [true, false]) {
      const bytes = iconv.encode(text.repeat(5), encoding, { addBOM })
      expect(await read(bytes)).toBe(text.repeat(5))
      expect((await stream(bytes, 33)).text).toBe(text.repeat(5))
    }
  }
})

test.each(['', 'a', '\ufeff', 'question\0,answer\nWhat is this?,1\n', '+AGE- ~{<:~}'])(
  '%j stays UTF-8',
  async (text) => {
    expect(await read(Buffer.from(text))).toBe(text.replace('\ufeff', ''))
  },
)

test.each(['é', 'It’s', '5 €', '3 × 4', 'ÿ', '“CAFÉ”', 'Größe', '£5', 'très bête à 20°', '¿Cuántos años?'])(
  '%s in Windows-1252 is read, however far in',
  async (word) => {
    expect(await read(iconv.encode(word, 'windows-1252'))).toBe(word)
    const [before, near]: [string, string[]] = ['Zoë,1\n'.repeat(100_000), []]
    const bytes = Buffer.concat([Buffer.from(before), iconv.encode(`${word},2\n`, 'windows-1252')])
    const { text } = await stream(bytes, 2 ** 16, { onWindows1252: (text) => near.push(text) })
    expect(text === `${before}${word},2\n`).toBe(true)
    expect(near).toEqual([JSON.stringify(`${word},2`)])
  },
)

test.each([
  ['windows-1251', 'Привет'],
  ['windows-1251', 'Да'],
  ['windows-1250', 'Ile jabłek ma Staś?'],
  ['windows-1250', 'Kolik je pět a čtyři?'],
  ['windows-1250', 'Composed by Dvořák'],
  ['windows-1250', 'Hány fő?'],
  ['iso-8859-2', 'Są trzy'],
  ['windows-1254', 'Kaç kişi var?'],
  ['macintosh', 'Zoë’s café'],
  ['macintosh', 'Wie groß ist die Fläche?'],
  ['macintosh', 'It’s 5'],
  ['macintosh', '¿Cuántos años?'],
  ['gbk', '你好世界'],
  ['shift_jis', 'こんにちは'],
])('%s is refused, and read once it is named', async (encoding, word) => {
  const bytes = iconv.encode(`${word},1\n`, encoding)
  await expect(read(bytes)).rejects.toThrow(/a\.txt is not UTF-8, and its encoding is unclear.*Save it as UTF-8/s)
  expect((await stream(bytes, 3, { encoding })).text).toBe(`${word},1\n`)
  expect((await stream(Buffer.from(`\ufeff${word}`), 99, { encoding })).text).toBe(word)
})

test('the refusal shows each reading, and `guess` takes the first', async () => {
  const bytes = iconv.encode('ok\n5 zł', 'windows-1250')
  await expect(read(bytes)).rejects.toThrow('windows-1252: "5 z³"\n  windows-1250: "5 zł"')
  expect((await stream(bytes, 99, { guess: true })).text).toBe('ok\n5 z³')
})

test('an unknown encoding is refused', async () => {
  await expect(stream(Buffer.from('a'), 1, { encoding: 'nope' })).rejects.toThrow('the encoding "nope" is unknown')
})

test('a chunk has an offset only where the file holds those bytes', async () => {
  const bytes = Buffer.from('\ufeffZoë\nsecond line\nthird')
  for (const chunk of (await stream(bytes, 9)).chunks) {
    expect(bytes.subarray(chunk.offset, chunk.offset! + chunk.bytes.length)).toEqual(chunk.bytes)
  }
  expect((await stream(Buffer.from('\ufeffZoë', 'utf16le'), 9)).chunks[0].offset).toBeUndefined()
})
