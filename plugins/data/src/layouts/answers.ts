// Finds the short answer in a worked solution.
import { boxesIn } from '@rlvr/answers'

/** What follows GSM8K's `####` on the last line, or its authors' other mark, `A:`. */
export function markedAnswer(solution: string): string | undefined {
  const text = solution.trimEnd()
  const lastLine = text.slice(text.lastIndexOf('\n') + 1)
  const mark = lastLine.lastIndexOf('####')
  if (mark >= 0) return lastLine.slice(mark + 4).trim() || undefined
  return lastLine === text ? undefined : /^A: (-?\$?[\d.,/]+)$/.exec(lastLine)?.[1]
}

/** What a solution boxes. Where it boxes different things, none of them is the whole answer. */
export function boxedAnswer(solution: string): string | undefined {
  const answers = new Set([...boxesIn(solution, /\\(?:boxed|fbox)\s*\{/g)].map(({ content }) => content?.trim()))
  return (answers.size === 1 && [...answers][0]) || undefined
}
