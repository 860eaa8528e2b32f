// The answer inside a reference, which may be bare, in `$…$`, or a whole worked solution.

/** What the boxes of a solution hold. Boxes side by side, as in `\boxed{2} and \boxed{3}`, make a list. */
function boxedIn(solution: string): string | undefined {
  const opening = /\\(?:boxed|fbox|framebox)(?:\s*\{| +([^\s${]+))/g
  let [answer, end]: [string | undefined, number] = [undefined, 0]
  for (let match = opening.exec(solution); match; match = opening.exec(solution)) {
    const start = opening.lastIndex
    let at = start
    for (let depth = match[1] ? 0 : 1; depth > 0; at++) {
      if (at >= solution.length) return ''
      if (solution[at] === '\\') at++
      else depth += Number(solution[at] === '{') - Number(solution[at] === '}')
    }
    const content = match[1] ?? solution.slice(start, at - 1)
    const gap = solution.slice(end, match.index).replace(/[\s$]|\\(?:text|q?quad)|[{}]/g, '')
    const listed: boolean = answer !== undefined && answer !== content && /^(?:,|,?(?:and|or))(?:[a-z]=)?$/.test(gap)
    answer = listed ? `${answer}, ${content}` : content
    opening.lastIndex = end = at
  }
  return answer
}

const LAST_LINE = /^(?:.*####|A:(?!\w:)|(?:Final )?Answer:|.*\bThe (?:final )?answer is:?)(.+)$/i

const STRINGS = /^\[\s*".*"\s*\]$/s

/** A JSON list of strings holds the parts of one answer. */
function listed(json: string): string | undefined {
  try {
    return (JSON.parse(json) as unknown[]).join(', ')
  } catch {
    return undefined
  }
}

export function answerIn(reference: string): string {
  const text = reference.trim().replace(STRINGS, (list) => listed(list) ?? list)
  const line = text.slice(text.lastIndexOf('\n') + 1)
  // "A:B" alone is a ratio.
  const marked =
    line.length < 2000 && !/^A:\S/.test(text) && !line.includes('\\boxed') ? LAST_LINE.exec(line)?.[1] : undefined
  const tagged =
    text.endsWith('</answer>') && !text.includes('\\boxed')
      ? text.slice(text.lastIndexOf('<answer>') + 8, -9)
      : undefined
  return (tagged ?? (line.includes('####') ? marked : undefined) ?? boxedIn(text) ?? marked ?? text).trim()
}
