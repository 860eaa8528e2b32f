// Finds a task's columns, whatever their spelling, and reads lists of formulas from them.

import { BadTask } from '@rlvr/answers'
import { type Json, sum, type Task } from '@rlvr/core'
import { allOf, type Formula } from './formula.js'
import { brief, refuseLarge } from './limits.js'
import { parseCategorical } from './syntax/categorical.js'
import { plain } from './syntax/notation.js'
import { type Dialect, parse, Unreadable } from './syntax/parse.js'

/** The parts of a task that are read. */
export type LogicTask = Partial<Pick<Task, 'prompt' | 'reference' | 'fields'>>

/** `name` is in lower case, with no separators: `premisesfol` finds `premises-FOL` and `premises_fol`. */
export function column({ fields = {} }: LogicTask, name: string): Json | undefined {
  const key = Object.keys(fields).find((key) => key.toLowerCase().replace(/[\s_-]/g, '') === name)
  const value = (key === undefined ? undefined : fields[key]) ?? undefined
  // A table leaves an empty cell where a row has no value.
  return typeof value === 'string' && value.trim() === '' ? undefined : value
}

/** A table keeps a list or an object as text. */
export function decoded(value: Json | undefined): Json | undefined {
  if (typeof value !== 'string' || !/^\s*[[{]/.test(value)) return value
  try {
    return JSON.parse(value)
  } catch {
    // pandas writes a list as Python shows it.
    const isList = /^\s*\[\s*'/.test(value) && /'\s*\]\s*$/.test(value)
    return isList ? [...value.matchAll(/'([^']*)'|"([^"]*)"/g)].map(([, single, double]) => single ?? double!) : value
  }
}

const NUMBERING = /^\s*(?:(?:premise\s*|P(?=\d+[:.]\s))?\d+[.):]\s|\(\d+\)\s|[*•]\s)/i
/** The end of `∀x, y.`, whose marks divide nothing. */
export const BINDING = /(?:[∀∃∄]!?|\b(?:for ?all|all|exists?|some)\s)\s*\w+(?:[\s,]+[a-z]\d*)*\s*$/i
const CONDITION = /(?:^|\s)if\s(?!.*\bthen\b)/i

/** Divides at line ends, and outside brackets at semicolons, commas and full stops. */
function divided(text: string): string[] {
  const parts: string[] = []
  for (const line of text.split(/[\r\n]+/).map((line) => plain(line).replace(NUMBERING, ''))) {
    let [start, depth] = [0, 0]
    for (const { 0: mark, index } of line.matchAll(/[()[\]{};,]|\.(?=\s)/g)) {
      if ('([{'.includes(mark)) depth++
      else if (')]}'.includes(mark)) depth = Math.max(0, depth - 1)
      else if (depth === 0) {
        const before = line.slice(Math.max(start, index - 200), index)
        if (mark !== ';' && (BINDING.test(before) || (mark === ',' && CONDITION.test(before)))) continue
        parts.push(line.slice(start, index))
        start = index + 1
      }
    }
    parts.push(line.slice(start))
  }
  return parts.filter((part) => part.trim())
}

/** For each formula of a list or of one string, its parts. They are joined by ∧, and a blank item has none. */
export function textsOf(value: Json | undefined, name: string): string[][] {
  const given = decoded(value) ?? []
  const items = Array.isArray(given) ? given : [given]
  if (!items.every((item) => typeof item === 'string')) {
    throw new BadTask('bad-task', `"${name}" must be a formula or a list of formulas, each as text.`)
  }
  refuseLarge(name, sum(items.map(({ length }) => length + 1)))
  return Array.isArray(given) ? items.map(divided) : divided(items[0]!).map((part) => [part])
}

/** `place` is such as `Premise 2`. */
export function formulaAt(place: string, parts: string[], dialect: Dialect): Formula {
  const args = parts.map((text) => {
    try {
      return (dialect.arithmetic ? undefined : parseCategorical(text)) ?? parse(text, dialect)
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error
      throw new BadTask('bad-formula', `${place}, ${brief(text.trim())}, cannot be read: ${error.message}.`)
    }
  })
  return allOf(args)
}
