// Parses one JSON text natively, and keeps the spelling of numbers that `JSON.parse` would lose.
import { messageOf } from '@rlvr/core'
import stripComments from 'strip-json-comments'
import { BadRow, composed, isValues, MAX_DEPTH, Numeral, orBadRow, type Value, type Values } from './rows.js'

/** A string matches even if it is never closed, or the search would start again at each of its quotes. */
const STRINGS_AND_NUMBERS = /"[^"\\]*(?:\\.[^"\\]*)*"?|-?\d[\d.eE+-]*|-?Infinity|NaN/g
/** Finds every number that may not survive a double, and some text that only looks like one. */
const MAY_BE_INEXACT = /[:,[]\s*(-0|-?\d+[.eE][\d.eE+-]+|-?\d{16,})(?=\s*[,\]}])/g
/** Starts a string that stands for a number. No text starts with this noncharacter. */
const MARK = '\uffff'

function hasInexactNumber(text: string): boolean {
  MAY_BE_INEXACT.lastIndex = 0
  for (let found = MAY_BE_INEXACT.exec(text); found; found = MAY_BE_INEXACT.exec(text)) {
    if (markNumber(found[1]!) !== found[1]) return true
  }
  return false
}

function markNumber(token: string): string {
  if (token[0] === '"') return token
  // Python writes a missing value as NaN.
  if (token === 'NaN') return 'null'
  const number = Number(token)
  const isExact = Number.isFinite(number) && String(number) === token && Math.abs(number) <= Number.MAX_SAFE_INTEGER
  return isExact || Number.isNaN(number) ? token : `"${MARK}${token}"`
}

export function parseJson(text: string): Value {
  try {
    const seen = { number: false }
    const value = finish(JSON.parse(text), seen, 0)
    if (!seen.number || !hasInexactNumber(text)) return value
    return finish(JSON.parse(text.replace(STRINGS_AND_NUMBERS, markNumber)), seen, 0)
  } catch (error) {
    if (error instanceof BadRow) throw error
    return parseLoosely(text, error)
  }
}

/** Also takes what people and Python write: comments, a comma after the last item, NaN, and zeros in front. */
function parseLoosely(text: string, original: unknown): Value {
  try {
    const plain = stripComments(text, { trailingCommas: true }).trim().replace(/,$/, '')
    return finish(JSON.parse(plain.replace(STRINGS_AND_NUMBERS, markNumber)), { number: false }, 0)
  } catch (error) {
    if (error instanceof BadRow) throw error
    const hint = /\\[^"\\/bfnrtu]/.test(text.replaceAll('\\\\', ''))
      ? '; write each backslash twice'
      : /^\s*[{[]+\s*'/.test(text)
        ? '; JSON needs double quotes'
        : ''
    throw new BadRow(`it is not valid JSON (${messageOf(original)})${hint}`)
  }
}

function finish(value: Value, seen: { number: boolean }, depth: number): Value {
  if (typeof value === 'string') return value[0] === MARK ? new Numeral(value.slice(1)) : composed(value)
  if (typeof value === 'number') seen.number = true
  if (typeof value !== 'object' || value === null) return value
  if (depth >= MAX_DEPTH) throw new BadRow(`it nests more than ${MAX_DEPTH} deep`)
  if (Array.isArray(value)) return value.map((item) => finish(item, seen, depth + 1))
  const record = value as Values
  for (const key of Object.keys(record)) record[key] = finish(record[key]!, seen, depth + 1)
  return record
}

export const asRow = (value: Value): Values | BadRow =>
  isValues(value) ? value : new BadRow('it is not an object with named columns')

export const parseRow = (text: string): Values | BadRow => orBadRow(() => asRow(parseJson(text)))
