// Finds the JSON objects and lists in prose, in one pass.
import { parseJson } from '@rlvr/answers'

export const isJson = (text: string): boolean => parseJson(text) !== undefined

/** Unlike "[see above]" or "{name}", this was meant as JSON. */
const MEANT = /^(?:\{\s*["']|\[\s*["'[{])/
/** A completion with more brackets than this is no answer, and each costs a parse. */
const MAX_SPANS = 200

/** The index just past the bracket that closes the one at `start`, or -1. */
function endOf(text: string, start: number): number {
  for (let at = start, depth = 0, isQuoted = false; at < text.length; at++) {
    const char = text[at]
    if (isQuoted && char === '\\') at++
    else if (char === '"') isQuoted = !isQuoted
    else if (isQuoted) continue
    else if (char === '{' || char === '[') depth++
    else if ((char === '}' || char === ']') && --depth === 0) return at + 1
  }
  return -1
}

/** The outermost values, or undefined if one is broken, so that a valid part of it never passes for the answer. */
export function findValues(text: string): string[] | undefined {
  const values: string[] = []
  const opening = /[[{]/g
  for (let spans = 0, found = opening.exec(text); found; found = opening.exec(text)) {
    const end = endOf(text, found.index)
    const span = text.slice(found.index, end < 0 ? undefined : end)
    if (++spans > MAX_SPANS) return undefined
    if (end >= 0 && isJson(span)) values.push(span)
    else if (MEANT.test(span)) return undefined
    if (end >= 0) opening.lastIndex = end
  }
  return values
}
