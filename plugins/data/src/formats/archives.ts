// Zip archives, and Excel workbooks, which are zip archives too.
import { InputError } from '@rlvr/core'
import { unzipSync } from 'fflate'
import readWorkbook from 'read-excel-file/node'
import { quoted } from '../messages.js'
import { splitNamed } from '../split-names.js'
import type { FormatOptions, Row } from './rows.js'
import { readTable } from './table.js'

const MAX_UNPACKED_BYTES = 2 ** 30
/** Excel keeps more digits than it shows, as in 0.30000000000000004. */
const EXCEL_DIGITS = 15

/** The names of an archive's files. Nothing is unpacked. */
export function filesIn(archive: Buffer, label: string): string[] {
  const names: string[] = []
  let size = 0
  unzipSync(archive, {
    filter({ name, originalSize }) {
      size += originalSize
      names.push(name)
      return false
    },
  })
  if (size > MAX_UNPACKED_BYTES) throw new InputError(`${label} holds over 1 GB. Unpack it, or save it as CSV.`)
  return names.filter((name) => !/(?:^|\/)(?:__MACOSX\/|\.)|\/$/.test(name))
}

export const unpack = (archive: Buffer, name: string): Buffer =>
  Buffer.from(unzipSync(archive, { filter: (file) => file.name === name })[name]!)

function textOf(cell: unknown): string {
  if (cell instanceof Date) return cell.toJSON().replace(/T00:00:00\.000Z$|\.000Z$/, '')
  return String(typeof cell === 'number' ? Number(cell.toPrecision(EXCEL_DIGITS)) : (cell ?? ''))
}

/** A sheet is read as the CSV file that Excel would save, so that both give the same tasks. */
async function* readSheet(cells: unknown[][], options: FormatOptions): AsyncGenerator<Row> {
  const lines = cells.map((row) => row.map((cell) => `"${textOf(cell).replaceAll('"', '""')}"`).join())
  const bytes = Buffer.from(lines.join('\n'))
  yield* readTable([{ bytes }], bytes, { ...options, delimiter: ',' })
}

/** Reads the one sheet of tasks, or sheets that are named after splits. */
export async function* readSheets(workbook: Buffer, options: FormatOptions): AsyncGenerator<Row> {
  const { label, sheet: wanted, isKnown } = options
  const filled = (await readWorkbook(workbook, { trim: false })).filter(({ data }) => data.length > 1)
  const known = filled.filter(({ data }) =>
    data.slice(0, 50).some((row) => row.filter((cell) => isKnown(textOf(cell))).length > 1),
  )
  const sheets = wanted ? filled.filter(({ sheet }) => sheet === wanted) : known.length > 0 ? known : filled
  const areSplits = sheets.length > 1 && sheets.every(({ sheet }) => splitNamed(sheet))
  if (filled.length > 0 && sheets.length !== 1 && !areSplits) {
    const names = quoted(filled.map(({ sheet }) => sheet))
    throw new InputError(`${label} has the sheets ${names}. Name the one to read with --set data.sheet=NAME.`)
  }
  for (const { sheet, data } of sheets) {
    for await (const row of readSheet(data, options)) yield areSplits ? { ...row, split: sheet } : row
  }
}
