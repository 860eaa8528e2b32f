// Finds the places where a reply marks an answer. Each finder makes one pass over the text.

/** `text[start..end)` is the marker and its answer. */
export interface Mark {
  start: number
  end: number
  answer: string
}

/** The last marks, in order, or the reason why they cannot be read. */
export type Marks = Mark[] | string

/** Only the last few marks can bear on the final answer. */
export const MAX_MARKS = 12

export function lastMatches(text: string, pattern: RegExp): RegExpExecArray[] {
  let matches: RegExpExecArray[] = []
  for (const match of text.matchAll(pattern)) {
    if (matches.push(match) > 1000) matches = matches.slice(-MAX_MARKS)
  }
  return matches.slice(-MAX_MARKS)
}

export function lineEnd(text: string, from: number): number {
  const end = text.indexOf('\n', from)
  return end < 0 ? text.length : end
}

/** The index just past the brace that closes the one before `from`, or -1. */
function closeOf(text: string, from: number): number {
  for (let at = from, depth = 1; at < text.length; at++) {
    const char = text[at]
    if (char === '\\') at++
    else if (char === '{') depth++
    else if (char === '}' && --depth === 0) return at + 1
  }
  return -1
}

export function findBoxes(text: string): Marks {
  // TeX also takes one item without braces, as in `\boxed 5`.
  const opening = /\\(?:boxed|fbox|framebox)(?:(?:\[[^\]]{0,20}\])?\s{0,8}\{| (\d{1,20})(?=\.?(?:\$|\\[)\]]|$)))/g
  let marks: Mark[] = []
  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    const end = match[1] ? opening.lastIndex : closeOf(text, opening.lastIndex)
    if (end < 0) return 'unclosed-box'
    const answer = match[1] ?? text.slice(opening.lastIndex, end - 1).trim()
    if (marks.push({ start: match.index, end, answer }) > 1000) marks = marks.slice(-MAX_MARKS)
    opening.lastIndex = end
  }
  return marks.slice(-MAX_MARKS)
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
