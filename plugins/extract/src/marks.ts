// Finds the places where a reply marks an answer. Each finder makes one pass over the text.
import { boxesIn } from '@rlvr/answers'

/** `text[start..end)` is the marker and its answer. */
export interface Mark {
  start: number
  end: number
  answer: string
}

/** The last marks, in order, or the reason why they cannot be read. */
export type Marks = Mark[] | string

/** Only the last few marks can bear on the final answer. */
const MAX_MARKS = 12

function lastOf<T>(items: Iterable<T>): T[] {
  const last: T[] = []
  for (const item of items) if (last.push(item) > MAX_MARKS) last.shift()
  return last
}

export const lastMatches = (text: string, pattern: RegExp): RegExpExecArray[] => lastOf(text.matchAll(pattern))

export function lineEnd(text: string, from: number): number {
  const end = text.indexOf('\n', from)
  return end < 0 ? text.length : end
}

/** TeX also takes one item without braces, as in `\boxed 5`. */
const BOX = /\\(?:boxed|fbox|framebox)(?:(?:\[[^\]]{0,20}\])?\s{0,8}\{| (\d{1,20})(?=\.?(?:\$|\\[)\]]|$)))/g

export function findBoxes(text: string): Marks {
  const boxes = lastOf(boxesIn(text, BOX))
  if (boxes.some(({ content }) => content === undefined)) return 'unclosed-box'
  return boxes.map(({ start, end, content }) => ({ start, end, answer: content!.trim() }))
}

export function findTags(text: string): Marks {
  const tags = lastMatches(text, /<(\/?)answer>/gi)
  if (tags.length > 0 && !tags.at(-1)![1]) return 'unclosed-tag'
  return tags.flatMap((close, at) => {
    const open = tags[at - 1]
    if (!close[1] || !open || open[1]) return []
    const answer = text.slice(open.index + open[0].length, close.index).trim()
    return [{ start: open.index, end: close.index + close[0].length, answer }]
  })
}

/** `#### Step 2` and `#### 2. Add them` are Markdown headings. */
const HEADING = /^(?:\*\*)?(?:\d+[.)] +\**[A-Za-z]|(?:step|case|part|final answer|answer|solution|conclusion)\b)/i

export function findHashes(text: string): Marks {
  const last = text.trimEnd().length
  const hashes = lastMatches(text, /(?<!#)####(?![#"])/g)
  return hashes.flatMap(({ index: start }, at) => {
    const end = Math.min(lineEnd(text, start), hashes[at + 1]?.index ?? Infinity)
    const answer = text.slice(start + 4, end).trim()
    const titled = end < last && !/^[^a-zA-Z]{0,4}[\d\\]/.test(answer) && !/^\s*####/.test(text.slice(end, end + 20))
    return HEADING.test(answer) || titled ? [] : [{ start, end, answer }]
  })
}
