// Finds the mathematics and the code in a text.

export type Segment = { text: string; isCode?: true } | { text: string; tex: string; display: boolean }

const LONGEST = 2000
const MOST_FORMULAS = 300

const BODY = `([^]{1,${LONGEST}}?)`
// A dollar opens a formula only before a non-space, and closes one only after a non-space and before a non-digit.
// So "$5 and $6" stays money.
const OPENINGS = new RegExp(
  [
    String.raw`\$\$${BODY}\$\$`,
    String.raw`\\\[${BODY}\\\]`,
    String.raw`\\\(${BODY}\\\)`,
    String.raw`(?<![\\\w])\$(?!\s)([^$\n]{1,${LONGEST}})(?<![\s\\])\$(?!\d)`,
    String.raw`\\boxed\{`,
    '```[^]*?(?:```|$)',
    '`[^`\\n]+`',
  ].join('|'),
  'g',
)

/** What stands between two sums of money, as in "$40 an hour and spends 5$". Words in a formula are inside a command. */
function isProse(body: string): boolean {
  const bare = body.replace(/\\[a-zA-Z]+(\{[^{}]*\})?/g, '#')
  return /\p{L}{2}\s+\p{L}{2}/u.test(bare) || /^[\d.,]+[kKM]?[.,;]?\s+\p{Ll}{2}/u.test(bare)
}

/** The place after the brace that closes the one before `start`. */
function closing(text: string, start: number): number | undefined {
  let depth = 1
  for (let at = start; at < Math.min(text.length, start + LONGEST); at++) {
    if (text[at] === '\\') at++
    else if (text[at] === '{') depth++
    else if (text[at] === '}' && --depth === 0) return at + 1
  }
  return undefined
}

/** The segments' texts add up to `text`. */
export function segmentsOf(text: string): Segment[] {
  const segments: Segment[] = []
  let done = 0
  for (const { 0: found, 1: dollars, 2: brackets, 3: parentheses, 4: inline, index } of text.matchAll(OPENINGS)) {
    if (segments.length >= 2 * MOST_FORMULAS) break
    if (index < done || (inline !== undefined && isProse(inline))) continue
    if (found.startsWith('`')) {
      segments.push({ text: text.slice(done, index) }, { text: found, isCode: true })
      done = index + found.length
      continue
    }
    const body = dollars ?? brackets ?? parentheses ?? inline
    const end = body === undefined ? closing(text, index + found.length) : index + found.length
    if (end === undefined) continue
    const display = (dollars ?? brackets) !== undefined
    // A displayed formula ends its own line.
    const whole = text.slice(index, display && text[end] === '\n' ? end + 1 : end)
    segments.push({ text: text.slice(done, index) }, { text: whole, tex: body ?? whole, display })
    done = index + whole.length
  }
  return [...segments, { text: text.slice(done) }].filter((segment) => segment.text !== '')
}
