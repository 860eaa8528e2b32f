import { type Found, none } from './found.js'

interface Box {
  start: number
  end: number
  content: string
}

/** The index just past the brace that closes the one at `open`, or -1. */
function closeOf(text: string, open: number): number {
  let depth = 0
  for (let at = open; at < text.length; at++) {
    const char = text[at]
    if (char === '\\') at++
    else if (char === '{') depth++
    else if (char === '}' && --depth === 0) return at + 1
  }
  return -1
}

export function readBoxed(text: string): Found {
  const opening = /\\(?:boxed|fbox)\s{0,8}\{/g
  const boxes: Box[] = []
  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    const end = closeOf(text, opening.lastIndex - 1)
    if (end < 0) return none('unclosed-box')
    boxes.push({ start: match.index, end, content: text.slice(opening.lastIndex, end - 1).trim() })
    opening.lastIndex = end
  }
  let last = boxes.pop()
  if (!last) return undefined
  const answer = last.content
  for (const box of boxes.reverse()) {
    if (/[.!?]\s|\n\n/.test(text.slice(box.end, last.start))) break
    if (box.content !== answer) return none('several-answers')
    last = box
  }
  return answer ? { answer } : none('empty-answer')
}
