// Tells a file's format from its first bytes. Each format's library loads only when it is needed.
import { createReadStream } from 'node:fs'
import { readFile, stat } from 'node:fs/promises'
import { pipeline, Readable } from 'node:stream'
import { buffer } from 'node:stream/consumers'
import { createGunzip } from 'node:zlib'
import { InputError, isInputError, messageOf } from '@rlvr/core'
import { type Chunk, toUtf8 } from '@rlvr/text'
import { quoted } from '../messages.js'
import { openingLines, readJson } from './json.js'
import { type FormatOptions, peek, type Row } from './rows.js'

const CHUNK_BYTES = 2 ** 20

/** How the names of the files that can be read end. */
export const DATA_FILE = /\.(jsonl?|ndjson|csv|tsv|tab|parquet|pq|arrow|feather|xlsx)(\.gz(ip)?|\.zip)?$/i

const UNREADABLE: [start: string, what: string][] = [
  ['\xd0\xcf\x11\xe0', 'an old or encrypted Excel workbook. Save it as .xlsx or CSV, with no password'],
  ['\x28\xb5\x2f\xfd', 'compressed with zstd. Unpack it, or use gzip'],
  ['\xfd7zXZ', 'compressed with xz. Unpack it, or use gzip'],
  ['BZh91AY', 'compressed with bzip2. Unpack it, or use gzip'],
  ['version https://git-lfs', 'a Git LFS pointer, not the data. Run "git lfs pull"'],
  ['<!DOCTYPE html', 'a web page, not data. Download the raw file'],
  ['<!doctype html', 'a web page, not data. Download the raw file'],
]

/** Pipes and gunzip give small pieces, and the first must be large enough to tell the format by. */
async function* inLargePieces(stream: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let [parts, size]: [Buffer[], number] = [[], 0]
  for await (const part of stream) {
    parts.push(part)
    size += part.length
    if (size < CHUNK_BYTES) continue
    yield parts.length === 1 ? part : Buffer.concat(parts)
    ;[parts, size] = [[], 0]
  }
  if (size > 0) yield Buffer.concat(parts)
}

/** UTF-8 whose lines end with LF, with its place in the file if it can be read again from there. */
async function* textOf(
  source: AsyncIterable<Buffer>,
  isSeekable: boolean,
  options: FormatOptions,
): AsyncGenerator<Chunk> {
  const { label, encoding, ambiguous, warn } = options
  const fix =
    'Save it as UTF-8, or set the option "encoding", such as windows-1250, windows-1251, macintosh, gbk or shift_jis.'
  const onWindows1252 = (near: string): void =>
    warn(
      'encoding',
      `it is not UTF-8, so it was read as Windows-1252: ${near}. If that looks wrong, set the option "encoding".`,
    )
  let endsLinesWithCr: boolean | undefined
  for await (const { bytes, offset } of toUtf8(source, {
    label,
    encoding,
    fix,
    guess: ambiguous === 'guess',
    onWindows1252,
  })) {
    endsLinesWithCr ??= !bytes.includes('\n') && bytes.subarray(0, -1).includes('\r')
    if (endsLinesWithCr) yield { bytes: Buffer.from(bytes.toString().replace(/\r\n?/g, '\n')) }
    else yield { bytes, offset: isSeekable ? offset : undefined }
  }
}

type Rows = AsyncIterable<Row> | Iterable<Row>

/** Only a workbook may lie in another archive, so that archives cannot nest without end. */
async function openArchive(archive: Buffer, options: FormatOptions, isInner: boolean): Promise<Rows> {
  const { filesIn, readSheets, unpack } = await import('./archives.js')
  const names = filesIn(archive, options.label)
  if (names.includes('xl/workbook.xml')) return readSheets(archive, options)
  const [name, second] = names.length === 1 ? names : names.filter((one) => DATA_FILE.test(one))
  if (name !== undefined && second === undefined && !isInner) return open(name, options, unpack(archive, name))
  throw new InputError(
    `${options.label} is an archive of ${quoted(names)}. Unpack it, and name the file or its folder.`,
  )
}

/** `content` is given for a file in an archive. */
async function open(path: string, options: FormatOptions, content?: Buffer): Promise<Rows> {
  const stream = content ? Readable.from([content]) : createReadStream(path, { highWaterMark: CHUNK_BYTES })
  let [[head], bytes] = await peek(inLargePieces(stream))
  const startsWith = (start: string): boolean => head?.toString('latin1', 0, start.length) === start
  const isGzip = startsWith('\x1f\x8b')
  if (isGzip) [[head], bytes] = await peek(inLargePieces(pipeline(bytes, createGunzip(), () => {})))
  const isSeekable = !isGzip && !content && (await stat(path)).isFile()

  if (startsWith('PK\x03\x04')) return openArchive(await buffer(bytes), options, content !== undefined)
  if (startsWith('PAR1') || startsWith('ARROW1') || startsWith('\xff\xff\xff\xff')) {
    const source = isSeekable ? await bytes.return(undefined).then(() => path) : await buffer(bytes)
    if (startsWith('PAR1')) return (await import('./parquet.js')).readParquet(source)
    return (await import('./arrow.js')).readArrow(typeof source === 'string' ? await readFile(source) : source)
  }
  const isTar = head?.toString('latin1', 257, 262) === 'ustar'
  const unreadable = isTar ? 'a tar archive. Unpack it' : UNREADABLE.find(([start]) => startsWith(start))?.[1]
  if (unreadable || /\.(parquet|pq|arrow|feather|xlsx)$/i.test(path)) {
    await bytes.return(undefined)
    throw new InputError(
      `${options.label} is ${unreadable ?? 'not in the format that its name says. Save or copy it again'}.`,
    )
  }

  const [[first], chunks] = await peek(textOf(bytes, isSeekable, options))
  if (!first) return []
  const opening = openingLines(first.bytes)
  if (/\.(jsonl?|ndjson)(\.gz)?$/i.test(path) || /^\s*(\{\s*("|$)|\[\s*(\{|$))/.test(opening[0] ?? '')) {
    return readJson(chunks, opening, options)
  }
  return (await import('./table.js')).readTable(chunks, first.bytes, options)
}

/** Streams a file's rows, in order. */
export async function* readRows(path: string, options: FormatOptions): AsyncGenerator<Row> {
  try {
    yield* await open(path, options)
  } catch (error) {
    if (isInputError(error)) throw error
    const { code = '' } = error as NodeJS.ErrnoException
    const fix =
      code === 'ERR_FS_FILE_TOO_LARGE' || /compression/i.test(messageOf(error))
        ? 'Save it as Parquet.'
        : /^E[A-Z]+$/.test(code)
          ? 'Check the path and its permissions.'
          : 'It may be damaged or truncated: save or copy it again.'
    throw new InputError(`${options.label} cannot be read (${messageOf(error)}). ${fix}`, { cause: error })
  }
}
