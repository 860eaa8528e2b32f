// JSON Lines, a JSON array, or objects one after another, whatever the file's extension says.
import { InputError } from '@rlvr/core'
import type { Chunk } from '@rlvr/text'
import { unwrap } from './json-document.js'
import { parseRow } from './json-value.js'
import { BadRow, type FormatOptions, MAX_ROW_BYTES, peek, type Row } from './rows.js'

const LF = 0x0a

/** A comment, or the fence of a block copied from a chat. */
const REMARK = /^(?:\/\/|#|```)/

/** The first lines that hold something. */
export const openingLines = (head: Buffer): string[] =>
  head
    .toString('utf8', 0, 2 ** 20)
    .replace(/^\s*\/\*[\s\S]*?\*\//, '')
    .split('\n', 200)
    .filter((line) => line.trim() !== '' && !REMARK.test(line.trim()))

export async function* readJson(
  chunks: AsyncIterable<Chunk>,
  opening: string[],
  options: FormatOptions,
): AsyncGenerator<Row> {
  const [first = '', second = ''] = opening.map((line) => line.trimEnd())
  const isWhole = (line: string): boolean => /^\s*\{/.test(line) && /\},?$/.test(line)
  const isBroken = isWhole(second) && second[0] === '{' && !/[[{,]$/.test(first)
  const spansLines = /^\s*\[/.test(first) || (/^\s*\{/.test(first) && !isWhole(first) && !isBroken)
  const [head, rows] = await peek(spansLines ? readObjects(chunks, options) : readLines(chunks, options), 2)
  const only = head.length === 1 && !/^\s*\[/.test(first) ? head[0]!.values : undefined
  yield* (only && !(only instanceof BadRow) && unwrap(only, options)) || rows
}

/** Gathers a row's bytes across chunks. */
class Pending {
  private parts: Buffer[] = []
  private size = 0
  private offset: number | undefined

  constructor(private readonly label: string) {}

  add({ bytes, offset }: Chunk, start: number, end: number, line: number): void {
    if (offset === undefined) this.offset = undefined
    else if (this.size === 0) this.offset = offset + start
    this.parts.push(bytes.subarray(start, end))
    this.size += end - start
    if (this.size > MAX_ROW_BYTES) {
      throw new InputError(
        `${this.label}, line ${line}: one JSON object is over ${MAX_ROW_BYTES / 2 ** 20} MB. Write one row a line, or a plain array of rows.`,
      )
    }
  }

  take(): { text: string; span: Row['span'] } {
    const { parts, size, offset } = this
    this.parts = []
    this.size = 0
    const text = (parts.length === 1 ? parts[0]! : Buffer.concat(parts)).toString()
    return { text, span: offset === undefined ? undefined : { offset, length: size } }
  }
}

export async function* readLines(chunks: AsyncIterable<Chunk>, { label, warn }: FormatOptions): AsyncGenerator<Row> {
  const pending = new Pending(label)
  let line = 1
  const finish = (): Row | undefined => {
    const { text, span } = pending.take()
    const trimmed = text.trim()
    if (!REMARK.test(trimmed)) return trimmed ? { line, unit: 'line', values: parseRow(trimmed), span } : undefined
    warn('remark', `comments and code fences, as on line ${line}, were skipped.`)
    return undefined
  }
  for await (const chunk of chunks) {
    let start = 0
    for (let end = chunk.bytes.indexOf(LF); end >= 0; end = chunk.bytes.indexOf(LF, start)) {
      pending.add(chunk, start, end, line)
      const row = finish()
      if (row) yield row
      start = end + 1
      line++
    }
    pending.add(chunk, start, chunk.bytes.length, line)
  }
  const last = finish()
  if (last) yield last
}

const code = (char: string): number => char.charCodeAt(0)
const [QUOTE, BACKSLASH, SLASH, STAR] = ['"', '\\', '/', '*'].map(code)
const [OPEN, CLOSE, OPEN_LIST, CLOSE_LIST] = ['{', '}', '[', ']'].map(code)
const BETWEEN_ROWS = new Set([...' \t\r\n,'].map(code))
const STARTS_REMARK = new Set([...'#`'].map(code))

/** Finds where each object starts and ends, so that an array of any size is parsed a row at a time. */
async function* readObjects(chunks: AsyncIterable<Chunk>, { label }: FormatOptions): AsyncGenerator<Row> {
  const pending = new Pending(label)
  let within: 'json' | 'string' | 'escape' | 'remark' | 'block' = 'json'
  let [line, firstLine, depth, lists, previous] = [1, 1, 0, 0, 0]
  for await (const chunk of chunks) {
    const { bytes } = chunk
    let start = 0
    for (let at = 0; at < bytes.length; previous = bytes[at++]!) {
      const byte = bytes[at]!
      if (byte === LF) line++
      if (within === 'string') {
        if (byte === QUOTE) within = 'json'
        else if (byte === BACKSLASH) within = 'escape'
        else if (byte === LF)
          throw new InputError(
            `${label}, line ${line - 1}: a string is not closed. Check its quotes, and write line breaks as \\n.`,
          )
      } else if (within === 'escape') within = 'string'
      else if (within === 'remark') within = byte === LF ? 'json' : within
      else if (within === 'block') within = byte === SLASH && previous === STAR ? 'json' : within
      else if (previous === SLASH && (byte === SLASH || byte === STAR)) within = byte === STAR ? 'block' : 'remark'
      else if (byte === OPEN) {
        if (depth++ === 0) [start, firstLine] = [at, line]
      } else if (depth > 0) {
        if (byte === QUOTE) within = 'string'
        else if (byte === CLOSE && --depth === 0) {
          pending.add(chunk, start, at + 1, firstLine)
          const { text, span } = pending.take()
          yield { line: firstLine, unit: 'line', values: parseRow(text), span }
        }
      } else if (byte === OPEN_LIST && lists === 0) lists++
      else if (byte === CLOSE_LIST && lists === 1) lists--
      else if (STARTS_REMARK.has(byte)) within = 'remark'
      else if (byte !== SLASH && !BETWEEN_ROWS.has(byte)) {
        const found = JSON.stringify(bytes.toString('utf8', at, at + 30).split('\n')[0])
        throw new InputError(
          `${label}, line ${line}: each row must be an object with named columns, but here is ${found}.`,
        )
      }
    }
    if (depth > 0) pending.add(chunk, start, bytes.length, firstLine)
  }
  if (depth > 0 || lists > 0) {
    const what = depth > 0 ? `the object that starts on line ${firstLine}` : 'its array'
    throw new InputError(`${label} ends before ${what} is closed. Was it truncated? Save or copy it again.`)
  }
}
