// What decides a row's split: rows with one key stay together.
import { InputError } from '@rlvr/core'
import { BadRow, placeOf, type Row } from './formats/rows.js'
import { hashText } from './identity.js'
import { asLines, Columns, checkMapping, fold, isBlank, isTemplate, namesIn } from './layouts/columns.js'
import { Mapper } from './layouts/mapper.js'
import type { DataOptions } from './options.js'
import type { Scanned } from './scan.js'

export function createSplitKey(options: DataOptions): (scanned: Scanned) => number {
  const { splitBy } = options
  const bare = bareMapper(options)
  return ({ file, row, mapped }) => {
    if (splitBy !== undefined && file.split === 'train') return hashColumn(row, splitBy, file.label)
    if (!bare) return mapped.key
    // A value that is only text inside a template can read as a broken chat on its own.
    const read = bare.map(row.values)
    return read instanceof BadRow ? mapped.key : read.key
  }
}

/** Reads rows as if the templates had no words of their own. Undefined if that changes nothing. */
function bareMapper(options: DataOptions): Mapper | undefined {
  const templates = (['prompt', 'context'] as const).flatMap((role) => {
    const given = options[role]
    return typeof given === 'string' && isTemplate(given) ? [[role, slotsOnly(given)]] : []
  })
  if (options.splitOn === 'prompt' || templates.length === 0) return undefined
  return new Mapper(String(options.path), { ...options, ...Object.fromEntries(templates) }, [], {
    shownTests: options.shownTests,
  })
}

/** Each slot once and in a fixed order, so that moving or repeating one is a change of wording too. */
function slotsOnly(template: string): string {
  const names = new Map(namesIn(template).map((name) => [fold(name), name]))
  return [...names.keys()]
    .sort()
    .map((key) => `{{${names.get(key)}}}`)
    .join('\n')
}

function hashColumn(row: Row, column: string, label: string): number {
  const values = row.values instanceof BadRow ? {} : row.values
  const columns = new Columns(Object.keys(values))
  checkMapping('splitBy', column, columns, placeOf(label, row))
  const value = columns.get(values, column)
  if (isBlank(value))
    throw new InputError(`${placeOf(label, row)}: "${column}" is empty, but "splitBy" needs it. Fill it in.`)
  return hashText(asLines(value))
}
