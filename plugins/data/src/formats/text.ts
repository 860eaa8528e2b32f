// Turns bytes in any common encoding into UTF-8.
import { isUtf8 } from 'node:buffer'
import { InputError } from '@rlvr/core'
import { type FormatOptions, peek } from './rows.js'

/** Valid UTF-8. `offset` is its place in the input, unless it had to be converted. */
export interface Chunk {
  bytes: Buffer
  offset?: number | undefined
}

export const LF = 0x0a
const CR = 0x0d

const MARKS: [encoding: string, hex: string][] = [
  ['utf-32le', 'fffe0000'],
  ['utf-32be', '0000feff'],
  ['utf-16le', 'fffe'],
  ['utf-16be', 'feff'],
  ['utf-8', 'efbbbf'],
]

function sniff(head: Buffer): string | undefined {
  const marked = MARKS.find(([, hex]) => head.toString('hex', 0, 4).startsWith(hex))
  if (marked) return marked[0]
  // Without a mark, UTF-16 shows in the zero half of each ASCII character, and keys and headers start with those.
  const start = [...head.subarray(0, 16)]
  const zeros = (side: number): number => start.filter((byte, at) => byte === 0 && at % 2 === side).length
  if (zeros(1) >= 4 && zeros(0) === 0) return 'utf-16le'
  return zeros(0) >= 4 && zeros(1) === 0 ? 'utf-16be' : undefined
}

export async function* toUtf8(input: AsyncGenerator<Buffer>, options: FormatOptions): AsyncGenerator<Chunk> {
  const [[head], source] = await peek(input)
  if (!head) return
  const encoding = sniff(head) ?? options.encoding
  const isConverted = encoding !== undefined && !/^utf-?8$/i.test(encoding)
  let offset = 0
  let endsLinesWithCr: boolean | undefined
  for await (const whole of wholeCharacters(isConverted ? convert(source, encoding, options) : source)) {
    const skip = offset === 0 && whole.toString('hex', 0, 3) === 'efbbbf' ? 3 : 0
    const original = whole.subarray(skip)
    endsLinesWithCr ??= !whole.includes(LF) && whole.subarray(0, -1).includes(CR)
    let bytes = isUtf8(original) ? original : await mend(original, options)
    if (endsLinesWithCr) bytes = Buffer.from(bytes.toString().replace(/\r\n?/g, '\n'))
    yield { bytes, offset: bytes === original && !isConverted ? offset + skip : undefined }
    offset += whole.length
  }
}

async function* convert(
  source: AsyncIterable<Buffer>,
  encoding: string,
  options: FormatOptions,
): AsyncGenerator<Buffer> {
  const { default: iconv } = await import('iconv-lite')
  if (!iconv.encodingExists(encoding)) {
    throw new InputError(`${options.label}: the encoding "${encoding}" is unknown. Use a name such as windows-1251.`)
  }
  const decoder = iconv.getDecoder(encoding)
  for await (const bytes of source) yield Buffer.from(decoder.write(bytes))
  yield Buffer.from(decoder.end() ?? '')
}

/** Cuts after a line end, or failing that before a character's first byte. */
async function* wholeCharacters(source: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let rest: Buffer = Buffer.alloc(0)
  for await (const next of source) {
    const bytes = rest.length > 0 ? Buffer.concat([rest, next]) : next
    let end = bytes.lastIndexOf(LF) + 1
    if (end === 0 && bytes.length >= 2 ** 20) {
      end = bytes.length - 1
      while (end > bytes.length - 4 && (bytes[end]! & 0xc0) === 0x80) end--
    }
    if (end > 0) yield bytes.subarray(0, end)
    rest = bytes.subarray(end)
  }
  if (rest.length > 0) yield rest
}

/** Reads each line that is not UTF-8 as Windows-1252, so that files joined from both kinds come out right. */
async function mend(bytes: Buffer, { label, warn }: FormatOptions): Promise<Buffer> {
  const { default: iconv } = await import('iconv-lite')
  const cure = 'Save it as UTF-8, or set the option "encoding", such as windows-1251, gbk or shift_jis.'
  const lines = bytes.toString('latin1').split('\n')
  const decoded = lines.map((raw) => {
    const line = Buffer.from(raw, 'latin1')
    if (isUtf8(line)) return line.toString()
    const text = iconv.decode(line, 'windows-1252')
    const at = raw.search(/[\x80-\xff]/)
    const near = JSON.stringify(text.slice(Math.max(0, at - 20), at + 20))
    // Western text has accented letters here and there. Other scripts have runs of such bytes.
    if (/[\x80-\x9f\xa1-\xff]{5}/.test(raw) || text.includes('\ufffd')) {
      throw new InputError(`${label} is neither UTF-8 nor Windows-1252 near ${near}. ${cure}`)
    }
    warn(
      'encoding',
      `it is not UTF-8, so it was read as Windows-1252: ${near}. If that looks wrong, set the option "encoding".`,
    )
    return text
  })
  return Buffer.from(decoded.join('\n'))
}

export function countLines(text: Buffer | string): number {
  let count = 0
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++
  return count
}
