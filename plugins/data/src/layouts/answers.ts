// Finds the short answer in a worked solution, and the letter of a choice.
import { isValues, toText, type Value } from '../formats/rows.js'
import { isBlank } from './columns.js'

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
  const answers = new Set<string>()
  const box = /\\(?:boxed|fbox)\s*\{/g
  while (box.test(solution)) {
    let [end, depth] = [box.lastIndex, 1]
    for (; end < solution.length && depth > 0; end++) {
      if (solution[end] === '\\') end++
      else depth += Number(solution[end] === '{') - Number(solution[end] === '}')
    }
    if (depth > 0) return undefined
    answers.add(solution.slice(box.lastIndex, end - 1).trim())
    box.lastIndex = end
  }
  return (answers.size === 1 && [...answers][0]) || undefined
}

export type Choices = [label: string, text: Value][]

/** From an object by letter, a list, or ARC's two lists `label` and `text`. */
export function toChoices(options: Value | undefined): Choices | undefined {
  if (Array.isArray(options)) {
    const isPlain = options.length > 1 && options.length <= 26 && !options.some(isValues)
    return isPlain ? options.map((text, at) => [String.fromCharCode(65 + at), text]) : undefined
  }
  if (!isValues(options)) return undefined
  const { label, text } = options
  if (Array.isArray(label) && Array.isArray(text)) return label.map((name, at) => [toText(name), text[at] ?? null])
  const choices = Object.entries(options).filter(([, value]) => !isBlank(value))
  return choices.length > 1 && choices.every(([name]) => name.length === 1) ? choices : undefined
}

/** An answer may be a label, a choice's text, or as in MMLU a place counted from 0. Any other stays as it is. */
export function labelOf(answer: Value, choices: Choices): Value {
  const text = toText(answer).trim()
  const isPlace =
    typeof answer === 'number' && choices.every(([label, choice]) => typeof choice === 'string' && /\D/.test(label))
  const chosen =
    choices.find(([label]) => label === text) ??
    (isPlace ? choices[answer] : undefined) ??
    choices.find(([, choice]) => toText(choice).trim() === text) ??
    choices.find(([label]) => label === text.toUpperCase())
  return chosen?.[0] ?? answer
}
