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

test.each(['é', 'It’s', '5 €', '3 × 4', 'ÿ', '“CAFÉ”'])('%s in Windows-1252 is read, however far in', async (word) => {
  expect(await read(iconv.encode(word, 'windows-1252'))).toBe(word)
  const [before, near]: [string, string[]] = ['Zoë,1\n'.repeat(100_000), []]
  const bytes = Buffer.concat([Buffer.from(before), iconv.encode(`${word},2\n`, 'windows-1252')])
  const { text } = await stream(bytes, 2 ** 16, { onWindows1252: (text) => near.push(text) })
  expect(text === `${before}${word},2\n`).toBe(true)
  expect(near).toEqual([JSON.stringify(`${word},2`)])
})

test.each([
  ['windows-1251', 'Привет'],
  ['macintosh', 'Fläche'],
  ['cp850', 'Hélène'],
  ['gbk', '你好世界'],
  ['shift_jis', 'こんにちは'],
])('%s is refused, and read once it is named', async (encoding, word) => {
  const bytes = iconv.encode(`${word},1\n`, encoding)
  await expect(read(bytes)).rejects.toThrow(/a\.txt is neither UTF-8 nor Windows-1252 near .*Save it as UTF-8/)
  expect((await stream(bytes, 3, { encoding })).text).toBe(`${word},1\n`)
  expect((await stream(Buffer.from(`\ufeff${word}`), 99, { encoding })).text).toBe(word)
})

test.each([
  ['windows-1250', 'Staś ma pięć jabłek i oddaje dwa z nich swojej siostrze. Ile jabłek mu zostało po tym podziale?'],
  ['windows-1250', 'Petr má čtyři jablka a dvě z nich dá své sestře. Kolik jablek mu po tomto dělení ještě zůstane?'],
  ['windows-1254', 'Ayşe beş elma aldı ve bunların ikisini kardeşine verdi. Bundan sonra elinde kaç elması kaldı?'],
])('a file in %s is refused, unless it is named or `guess` is set', async (encoding, line) => {
  const bytes = iconv.encode(`${line},3\n`.repeat(3), encoding)
  await expect(read(bytes)).rejects.toThrow(/a\.txt is not UTF-8, and looks more like (windows-125|ISO-8859-)/)
  expect((await stream(bytes, 999, { encoding })).text).toContain(line)
  expect((await stream(bytes, 999, { guess: true })).text).toBe(iconv.decode(bytes, 'windows-1252'))
})

test.each([
  'Hélène a acheté cinq crêpes à 3 € et en a donné deux à sa sœur. Combien lui en reste-t-il après le goûter?',
  'Iñaki compró cinco piñas y le dio dos a su hermana pequeña. ¿Cuántas piñas le quedan para mañana por la tarde?',
  'Zoë’s café sells ½ a cake for £3, and the oven runs at 180°. How much do the two halves of the cake cost?',
])('a file of "%s" in Windows-1252 is read', async (line) => {
  const text = `${line},3\n`.repeat(3)
  expect(await read(iconv.encode(text, 'windows-1252'))).toBe(text)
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
