/** `text[start..end)` is the command and what it holds. */
export interface Box {
  start: number
  end: number
  /** Undefined if the box is never closed, which makes it the last. */
  content: string | undefined
}

/** The index of the brace that closes the one before `from`, or the end of the text. */
function closeOf(text: string, from: number): number {
  for (let at = from, depth = 1; at < text.length; at++) {
    if (text[at] === '\\') at++
    else if (text[at] === '{') depth++
    else if (text[at] === '}' && --depth === 0) return at
  }
  return text.length
}

/**
 * The outermost boxes, in one pass. `opening` is a global pattern for a command such as `\boxed` with its `{`.
 * It may instead capture an argument that has no braces, as in `\boxed 5`.
 */
export function* boxesIn(text: string, opening: RegExp): Generator<Box> {
  for (let end = 0; end < text.length; ) {
    opening.lastIndex = end
    const match = opening.exec(text)
    if (!match) return
    const [from, bare] = [opening.lastIndex, match[1]]
    const close = bare ? from - 1 : closeOf(text, from)
    end = close + 1
    yield { start: match.index, end, content: bare ?? (close < text.length ? text.slice(from, close) : undefined) }
  }
}
