// A task's criteria: its row's own, or those that a model lists.
import type { Json } from '@rlvr/core'
import type { Writing } from './judge.js'

export const MAX_CRITERIA = 32
const MAX_LENGTH = 2000

const BULLET = /^(\s*)(?:\*\*)?(?:\(?\d{1,3}[.):]|[-*•])(?:\*\*)?\s+/
const hasWords = (text: string): boolean => /\p{L}/u.test(text)

function unique(criteria: string[]): string[] {
  const keys = criteria.map((criterion) =>
    criterion
      .toLowerCase()
      .replace(/[\s.]+/g, ' ')
      .trim(),
  )
  return criteria.filter((_, at) => keys.indexOf(keys[at]!) === at)
}

/** The items of a list. Indented lines belong to the item above, and other text is chatter. */
export function parseRubric({ text, cutOff }: Writing, most: number): string[] {
  const items: string[] = []
  let depth: number | undefined
  let isOpen = false
  for (const line of text.split('\n').filter((line) => line.trim())) {
    const [bullet, indent = ''] = BULLET.exec(line) ?? []
    if (bullet && indent.length <= (depth ?? Infinity)) {
      depth = indent.length
      isOpen = true
      items.push(line.slice(bullet.length))
    } else if (isOpen && /^\s/.test(line)) items.push(`${items.pop()} ${line.slice(bullet?.length ?? 0)}`)
    else isOpen = false
  }
  if (cutOff && isOpen) items.pop()
  const tidy = items.map((item) => item.replaceAll('**', '').replace(/\s+/g, ' ').trim())
  return unique(tidy.filter((item) => hasWords(item) && item.length <= MAX_LENGTH)).slice(0, most)
}

/** A list of texts, that list as JSON in a table's cell, or a criterion on each line. Undefined if it is none. */
export function readRubric(given: Json): string[] | undefined {
  if (typeof given === 'string') {
    if (!/^\s*[[{]\s*["{]/.test(given))
      return readRubric(given.split(/\r\n?|\n/).map((line) => line.replace(BULLET, '')))
    try {
      return readRubric(JSON.parse(given))
    } catch {
      return undefined
    }
  }
  if (!Array.isArray(given) || !given.every((item) => typeof item === 'string')) return undefined
  const criteria = given.map((item) => item.trim()).filter(Boolean)
  const fits = criteria.length > 0 && criteria.length <= MAX_CRITERIA
  return fits && criteria.every(({ length }) => length <= MAX_LENGTH) ? unique(criteria) : undefined
}
