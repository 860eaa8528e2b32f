// CSV and TSV as spreadsheets and people save them. Every cell stays text.
import { pipeline, Readable } from 'node:stream'
import { InputError, messageOf } from '@rlvr/core'
import type { Chunk } from '@rlvr/text'
import { CsvError, type Options, parse } from 'csv-parse'
import { parse as parseAll } from 'csv-parse/sync'
import { BadRow, composed, type FormatOptions, MAX_ROW_BYTES, type Row, type Values } from './rows.js'

const DELIMITERS = [',', ';', '\t', '|']
const MAX_ROWS_ABOVE_HEADER = 50
const MAX_COLUMNS = 1024
const SAMPLE_SIZE = 2 ** 16

interface Dialect {
  parser: Options & { delimiter: string }
  /** The header's place among the records. */
  header: number
}

const unix = (bytes: Buffer): string => bytes.toString().replace(/\r\n?/g, '\n')
const countLines = (text: string): number => text.match(/\n/g)?.length ?? 0
const filled = (cells: string[]): number => cells.filter((cell) => cell.trim() !== '').length

function parserFor(delimiter: string, sample: string): Dialect['parser'] {
  const parser = { delimiter, record_delimiter: '\n', relax_column_count: true, max_record_size: MAX_ROW_BYTES }
  if (delimiter !== '\t') return { ...parser, ltrim: true, relax_quotes: true }
  // Many programs write tabs with no quoting at all, so that a quote there is only a character.
  try {
    parseAll(sample, parser)
  } catch (error) {
    const isSampleCut = (error as CsvError).code === 'CSV_QUOTE_NOT_CLOSED' && sample.length >= SAMPLE_SIZE
    if (!isSampleCut) return { ...parser, quote: false }
  }
  return { ...parser, relax_quotes: true }
}

/** The header is the row with the most known names, and failing that, the first as wide as most rows. */
function findDialect(head: Buffer, { delimiter, isKnown }: FormatOptions): Dialect {
  const sample = unix(head.subarray(0, 4 * SAMPLE_SIZE)).slice(0, SAMPLE_SIZE)
  const stated = delimiter?.replace('\\t', '\t') ?? /^"?sep=(.)"?\n/i.exec(sample)?.[1]
  const candidates = (stated ? [stated] : DELIMITERS).map((candidate) => {
    const parser = parserFor(candidate, sample)
    const records: string[][] = parseAll(sample, {
      ...parser,
      to: MAX_ROWS_ABOVE_HEADER,
      skip_records_with_error: true,
    })
    const widths = records.map(filled)
    const rowsOf = (width: number): number => widths.filter((other) => other === width).length
    const usual = widths.filter((width) => width > 1).sort((a, b) => rowsOf(b) - rowsOf(a) || b - a)[0] ?? 1
    const known = records.map((cells) => new Set(cells.filter(isKnown)).size)
    const most = Math.max(0, ...known)
    // One known word may be a title, or a cell of the data, rather than a column's name.
    const named = known.findIndex(
      (count, at) => count === most && count > 0 && (count > 1 || records[at]!.length >= usual),
    )
    const plain = widths.findIndex((width, at) => width >= usual && !/^(#|```|sep=)/.test(records[at]![0]!))
    const header = most > 1 || plain < 0 ? named : named >= 0 && named < plain ? named : plain
    return { parser, header: Math.max(0, header), score: most * 1000 + (usual > 1 ? rowsOf(usual) : 0) }
  })
  return candidates.reduce((best, candidate) => (candidate.score > best.score ? candidate : best))
}

/** In lower case, so that a header's spelling does not change the tasks. A repeated name gains a `_`. */
function namesOf(cells: string[], label: string): string[] {
  if (cells.findLastIndex(Boolean) >= MAX_COLUMNS) {
    throw new InputError(
      `${label} has over ${MAX_COLUMNS} columns. Save it with one row for each task, and only the columns that you need.`,
    )
  }
  const names = new Set<string>()
  for (const [at, cell] of cells.slice(0, cells.findLastIndex(Boolean) + 1).entries()) {
    let name = cell.toLowerCase() || `column${at + 1}`
    while (names.has(name)) name += '_'
    names.add(name)
  }
  return [...names]
}

/** Several lines may be code, whose indent counts. `="007"` is how a spreadsheet is told to keep text. */
const tidy = (cell: string): string => composed(cell.includes('\n') ? cell : cell.trim().replace(/^="([^"]*)"$/, '$1'))

export async function* readTable(
  chunks: AsyncIterable<Chunk> | Chunk[],
  head: Buffer,
  options: FormatOptions,
): AsyncGenerator<Row> {
  const { label, warn } = options
  const { parser, header } = findDialect(head, options)
  async function* text(): AsyncGenerator<string> {
    for await (const { bytes } of chunks) yield unix(bytes)
  }
  // An error in either stream surfaces in the loop below.
  const records: AsyncIterable<string[]> = pipeline(
    Readable.from(text(), { highWaterMark: 1 }),
    parse(parser),
    () => {},
  )
  let names: string[] = []
  let [index, next] = [0, 1]
  try {
    for await (const record of records) {
      const [at, line, cells] = [index++, next, record.map(tidy)]
      next += record.reduce((sum, cell) => sum + countLines(cell), 1)
      if (filled(cells) === 0 || (filled(cells) === 1 && /^(```\w*|sep=.?)$/.test(cells[0]!))) continue
      if (at < header) warn('title', `the text above the header, from line ${line}, was skipped.`)
      else if (names.length === 0) names = namesOf(cells, label)
      else if (names.every((name, column) => cells[column]?.toLowerCase() === name)) {
        warn('header', `the header comes again on line ${line}, and was skipped.`)
      } else yield { line, unit: 'line', delimiter: parser.delimiter, values: valuesOf(cells, names, parser.delimiter) }
    }
  } catch (error) {
    if (!(error instanceof CsvError)) throw error
    const problem = error.code === 'CSV_QUOTE_NOT_CLOSED' ? 'a quote is never closed' : messageOf(error)
    throw new InputError(
      `${label}, from line ${next} on: ${problem}. Put such a cell in quotes, and write each quote in it twice.`,
    )
  }
}

function valuesOf(cells: string[], names: string[], delimiter: string): Values | BadRow {
  if (cells.slice(names.length).some(Boolean)) {
    return new BadRow(
      `it has ${cells.length} cells for ${names.length} columns; put quotes around text that holds ${JSON.stringify(delimiter)}`,
    )
  }
  // The parser keeps the opening quote of a cell that did not end at its closing one.
  const runaway = cells.find((cell) => cell[0] === '"' && /^[^"]*\n/.test(cell.slice(1)) && cell.includes(delimiter))
  if (runaway)
    return new BadRow(
      `a stray quote joins it to the next ${countLines(runaway)} lines; write the quote twice, inside quotes`,
    )
  if (/^(grand )?totals?:?$/i.test(cells[0]!)) return new BadRow('it is a row of totals')
  return Object.fromEntries(names.map((name, at) => [name, cells[at] || null]))
}
