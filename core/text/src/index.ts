// Turns the bytes of a user's file into text. Plain UTF-8 loads neither library.
import { isUtf8 } from 'node:buffer'
import { readFile } from 'node:fs/promises'
import { InputError } from '@rlvr/contracts'

/** Valid UTF-8. `offset` is its place in the input, unless it had to be converted. */
export interface Chunk {
  bytes: Buffer
  offset?: number | undefined
}

export interface TextOptions {
  /** What to call the input in messages. */
  label: string
  /** The user's word for it. A byte-order mark overrules it. */
  encoding?: string | undefined
  /** What the user can do about text in an unknown encoding. */
  fix?: string
  /** Reads what is not UTF-8 as Windows-1252, even where it looks like another encoding. */
  guess?: boolean
  /** Called with the text around the first such letter of each line that was read as Windows-1252. */
  onWindows1252?(near: string): void
}

type Bytes = AsyncIterable<Buffer> | Iterable<Buffer>
type Converter = { write(bytes: Buffer): Buffer; end(): Buffer }

/** The bytes from which chardet can tell languages apart, and the lead in confidence that it must have. */
const SAMPLE = { least: 200, most: 8192, lead: 5 }
/** A run of such bytes is another script. A sign such as † or Ž inside a word is a letter of Mac Roman or DOS. */
const NOT_WESTERN = /[\x80-\x9f\xa1-\xff]{5}|[a-z][\x80-\x84\x86-\x8e\x98\x9f][a-z]/

const hasMark = (bytes: Buffer): boolean => bytes.toString('hex', 0, 3) === 'efbbbf'

/** A whole file's text, less any byte-order mark. */
export async function readText(path: string): Promise<string> {
  let text = ''
  for await (const { bytes } of toUtf8([await readFile(path)], { label: path })) text += bytes.toString()
  return text
}

/** Streams UTF-8 in whole lines, unless a line is over 1 MiB. The source's first piece tells the encoding. */
export async function* toUtf8(source: Bytes, options: TextOptions): AsyncGenerator<Chunk> {
  let converter: Converter | undefined
  async function* decoded(): AsyncGenerator<Buffer> {
    let pieces = 0
    for await (const bytes of source) {
      if (pieces++ === 0) converter = await converterFor(bytes, options)
      yield converter?.write(bytes) ?? bytes
    }
    if (converter) yield converter.end()
  }
  let offset = 0
  for await (const whole of wholeLines(decoded())) {
    const skip = offset === 0 && hasMark(whole) ? 3 : 0
    const bytes = whole.subarray(skip)
    if (isUtf8(bytes)) yield { bytes, offset: converter ? undefined : offset + skip }
    else yield { bytes: await fromWindows1252(bytes, options) }
    offset += whole.length
  }
}

/** Only UTF-16 and UTF-32 are taken on chardet's word. Between encodings of one byte a letter, it can guess wrong. */
async function converterFor(head: Buffer, { label, encoding }: TextOptions): Promise<Converter | undefined> {
  const start = head.subarray(0, 32)
  const detected = start.includes(0) || start.includes(0xff) ? (await import('chardet')).detect(start) : null
  const name = detected?.match(/^UTF-(16|32).*/)?.[0] ?? (hasMark(head) ? undefined : encoding)
  if (name === undefined || /^utf-?8$/i.test(name)) return undefined
  const { default: iconv } = await import('iconv-lite')
  if (!iconv.encodingExists(name))
    throw new InputError(`${label}: the encoding "${name}" is unknown. Use a name such as windows-1251.`)
  // Unlike `Buffer.from`, the encoder waits for the second half of a surrogate pair.
  const [decoder, encoder] = [iconv.getDecoder(name), iconv.getEncoder('utf8')]
  return { write: (bytes) => encoder.write(decoder.write(bytes)), end: () => encoder.write(decoder.end() ?? '') }
}

/** Cuts after a line end, or failing that before a character's first byte. */
async function* wholeLines(source: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let rest: Buffer = Buffer.alloc(0)
  for await (const next of source) {
    const bytes = rest.length > 0 ? Buffer.concat([rest, next]) : next
    let end = bytes.lastIndexOf(0x0a) + 1
    if (end === 0 && bytes.length >= 2 ** 20) {
      end = bytes.length - 1
      while (end > bytes.length - 4 && (bytes[end]! & 0xc0) === 0x80) end--
    }
    if (end > 0) yield bytes.subarray(0, end)
    rest = bytes.subarray(end)
  }
  if (rest.length > 0) yield rest
}

/** Goes line by line, so that a file joined from UTF-8 and Windows-1252 comes out right. */
async function fromWindows1252(bytes: Buffer, options: TextOptions): Promise<Buffer> {
  const { label, fix = 'Save it as UTF-8.', guess, onWindows1252 } = options
  const { default: iconv } = await import('iconv-lite')
  const lines = bytes.toString('latin1').split('\n')
  const legacy = Buffer.from(lines.filter((raw) => !isUtf8(Buffer.from(raw, 'latin1'))).join('\n'), 'latin1')
  const rival = guess ? undefined : await likelierEncoding(legacy.subarray(0, SAMPLE.most))
  if (rival) throw new InputError(`${label} is not UTF-8, and looks more like ${rival} than Windows-1252. ${fix}`)
  const decoded = lines.map((raw) => {
    const line = Buffer.from(raw, 'latin1')
    if (isUtf8(line)) return line.toString()
    const text = iconv.decode(line, 'windows-1252')
    const at = raw.search(/[\x80-\xff]/)
    const near = JSON.stringify(text.slice(Math.max(0, at - 20), at + 20))
    if (NOT_WESTERN.test(raw) || text.includes('\ufffd')) {
      throw new InputError(`${label} is neither UTF-8 nor Windows-1252 near ${near}. ${fix}`)
    }
    onWindows1252?.(near)
    return text
  })
  return Buffer.from(decoded.join('\n'))
}

/** The encoding that chardet prefers, if that would give other text than Windows-1252. */
async function likelierEncoding(bytes: Buffer): Promise<string | undefined> {
  if (bytes.length < SAMPLE.least) return undefined
  const [{ analyse }, { default: iconv }] = await Promise.all([import('chardet'), import('iconv-lite')])
  const matches = analyse(bytes).filter(({ name }) => iconv.encodingExists(name))
  const western = matches.find(({ name }) => name === 'windows-1252' || name === 'ISO-8859-1')
  const [best] = matches
  if (!best || best.confidence <= (western?.confidence ?? 0) + SAMPLE.lead) return undefined
  return iconv.decode(bytes, best.name) === iconv.decode(bytes, 'windows-1252') ? undefined : best.name
}
