// The JSON and JSON-lines files of a run.
import { createReadStream, existsSync } from 'node:fs'
import { pipeline } from 'node:stream'
import { replaceText } from './atomic.js'
import { RunFileError, readBytes } from './files.js'

/** The `format` of a run's JSON files. That of config.json covers the JSON-lines files. */
export const RUN_FORMAT = 1

export type Row = Record<string, unknown>

/** Undefined unless `text` is a JSON object. The trim also drops a byte order mark, which an editor may add. */
function parseRow(text: string): Row | undefined {
  try {
    const value = JSON.parse(text.trim())
    return value instanceof Object && !Array.isArray(value) ? value : undefined
  } catch {
    return undefined
  }
}

export const damaged = (path: string): RunFileError =>
  new RunFileError(path, 'damaged', 'it is damaged, or not a file of a run')

/** Every JSON file passes through here, so this is where an older format is brought up to date. */
export function parseRunFile(path: string, text: string): Row {
  const content = parseRow(text)
  if (!content) throw damaged(path)
  if (Number(content.format) > RUN_FORMAT) {
    const reason = `it has format ${content.format}, and this version reads up to ${RUN_FORMAT}. Upgrade rlvr`
    throw new RunFileError(path, 'newer', reason)
  }
  return content
}

/** A JSON file's content, or undefined if it is absent. A damaged file or a newer format is refused. */
export function readRunFile<Content>(path: string): Content | undefined {
  const bytes = readBytes(path)
  return bytes && (parseRunFile(path, bytes.toString()) as Content)
}

export const runFileText = (content: object): string =>
  `${JSON.stringify({ format: RUN_FORMAT, ...content }, null, 2)}\n`

/** Adds the format, and writes the file whole or not at all. */
export const writeRunFile = (path: string, content: object): Promise<void> => replaceText(path, runFileText(content))

export interface Line {
  /** From 1. */
  number: number
  text: string
  /** Undefined for a damaged line. */
  row: Row | undefined
}

/** Streams a JSON-lines file of any size. Blank lines are skipped, and a file that does not exist has no lines. */
export async function* readLines(path: string): AsyncGenerator<Line> {
  if (!existsSync(path)) return
  // Not `readline`, which on newer Node also ends a line at U+2028. JSON leaves that as it is.
  const { default: split } = await import('split2')
  let number = 0
  // An error in either stream surfaces in the loop.
  for await (const text of pipeline(createReadStream(path), split(), () => {})) {
    number++
    if (text.trim()) yield { number, text, row: parseRow(text) }
  }
}

/** The same for a part of a file that is in memory: each line's object, or undefined for a damaged line. */
export function* rowsIn(bytes: Buffer): Generator<Row | undefined> {
  for (const text of bytes.toString().split('\n')) if (text.trim()) yield parseRow(text)
}
