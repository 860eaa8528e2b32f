// Finds columns by name, whatever their case and spacing, and fills templates from them.
import { createRequire } from 'node:module'
import { InputError, suggest } from '@rlvr/core'
import { BadRow, isValues, toText, type Value, type Values } from '../formats/rows.js'
import { quoted } from '../messages.js'

/** `Final Answer`, `final_answer` and `finalAnswer` are one name. */
export const fold = (name: string): string =>
  name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_:-]+/g, '')

export const isBlank = (value: Value | undefined): value is null | undefined =>
  value === undefined ||
  value === null ||
  (typeof value === 'string' && !/\S/.test(value)) ||
  (Array.isArray(value) && value.length === 0)

/** One set of column names. Rows that share it share the work of finding columns. */
export class Columns {
  private readonly folded = new Map<string, string[]>()
  private readonly found = new Map<string, string[]>()

  constructor(readonly names: readonly string[]) {
    for (const name of names) this.folded.set(fold(name), [...(this.folded.get(fold(name)) ?? []), name])
  }

  /** Every column that goes by `name`, an exact match first. */
  all(name: string): string[] {
    let matches = this.found.get(name)
    if (!matches) {
      matches = (this.folded.get(fold(name)) ?? []).toSorted((a, b) => Number(b === name) - Number(a === name))
      this.found.set(name, matches)
    }
    return matches
  }

  /** The column in which a name or a path such as `answers.text.0` starts. */
  root(path: string): string | undefined {
    return this.all(path)[0] ?? this.all(steps(path)[0]!)[0]
  }

  get(row: Values, path: string): Value | undefined {
    const [whole] = this.all(path)
    if (whole !== undefined) return row[whole]
    const [first, ...rest] = steps(path)
    const [column] = this.all(first!)
    return column === undefined ? undefined : rest.reduce(child, row[column])
  }
}

const steps = (path: string): string[] => path.replace(/\[(-?\d+)\]/g, '.$1').split('.')

function child(parent: Value | undefined, key: string): Value | undefined {
  if (Array.isArray(parent)) return /^-?\d+$/.test(key) ? parent.at(Number(key)) : undefined
  return isValues(parent) && Object.hasOwn(parent, key) ? parent[key] : undefined
}

let json5: typeof import('json5') | undefined

/** The list or object in a cell's text, as JSON or Python writes it. */
export function literalIn(value: Value | undefined): Value | undefined {
  if (typeof value !== 'string' || !/^\s*[[{]/.test(value)) return undefined
  json5 ??= createRequire(import.meta.url)('json5')
  try {
    // Python keeps the backslash of an escape that it does not know, as in '\sqrt{2}', and json5 would drop it.
    return json5!.parse(value.replace(/\\(.)/g, (all, next) => (/["'\\/bfnrtuvx0]/.test(next) ? all : `\\${all}`)))
  } catch {
    return undefined
  }
}

/** A list of texts reads best as lines. */
export const asLines = (value: Value | undefined, separator = '\n'): string =>
  isBlank(value) ? '' : Array.isArray(value) ? value.map(toText).join(separator) : toText(value)

const NAME = String.raw`[\p{L}\p{N}_][\p{L}\p{N}_ .[\]-]*`
/** `{{name}}` anywhere, and `{name}` except as an argument in LaTeX, as in `\boxed{answer}` or `x^{2}`. */
const SLOT = new RegExp(String.raw`\{\{\s*(${NAME})\}\}|(?<!\\[a-zA-Z]+(?:\{[^{}]*\})*|[_^\\])\{(${NAME})\}`, 'gu')

const slotsOf = (template: string): string[] =>
  [...template.matchAll(SLOT)].map(([, double, single]) => (double ?? single)!.trim())

/** The columns that a mapping names: itself, or a template's slots. */
export const namesIn = (mapping: string): string[] => (isTemplate(mapping) ? slotsOf(mapping) : [mapping])

export const isTemplate = (mapping: string): boolean => slotsOf(mapping).length > 0

export function checkMapping(option: string, mapping: string, columns: Columns, label: string): void {
  const missing = namesIn(mapping).find((name) => columns.root(name) === undefined)
  if (missing === undefined) return
  throw new InputError(
    `${label} has no column "${missing}", which the option "${option}" names.${suggest(missing, columns.names)} ` +
      `Its columns are ${quoted(columns.names)}.`,
  )
}

export function fill(template: string, get: (name: string) => Value | undefined): string {
  let isEmpty = true
  const text = template.replace(SLOT, (_, double?: string, single?: string) => {
    const name = (double ?? single)!.trim()
    const value = get(name)
    if (value === undefined) throw new BadRow(`it has no "${name}" for the template`)
    isEmpty &&= isBlank(value)
    return asLines(value)
  })
  return isEmpty ? '' : text
}
