// The formulas that a question spells out, whether in LaTeX or among its words.

import { unlessRefused } from '../limits.js'
import { tokenize } from '../syntax/lexer.js'
import type { Hints, Token } from '../syntax/token.js'

/** Only the end of a question is read, which bounds the work. */
const MAX_CHARACTERS = 2000
const MAX_FORMULAS = 40

const SPAN = /\$\$?([^$]+)\$|\\\(([\s\S]+?)\\\)|\\\[([\s\S]+?)\\\]/g
const DELIMITER = /\$|\\[()[\]]/g
const OPERATOR = /^[-+*/^=<>×÷·−≤≥]+$/
const WORD = /^[("“]?(?:[aI]|\p{L}[\p{L}'’-]*\p{L})["”)]?[.,:;?!]*$/u
const MATH_WORD = /^(?:pi|sqrt|sin|cos|tan|ln|log|plus|minus|times|divided|percent)\b/

/** Each stretch of words that are not prose. It comes again with the next word, which may be its unit. */
function runsIn(text: string): string[] {
  const words = text.replace(DELIMITER, ' ').split(/\s+/).filter(Boolean)
  const isProse = (at: number): boolean =>
    WORD.test(words[at]!) &&
    !MATH_WORD.test(words[at]!) &&
    words[at - 1] !== 'divided' &&
    !(words[at]!.length < 4 && [words[at - 1], words[at + 1]].some((other) => OPERATOR.test(other ?? '')))
  const runs: string[] = []
  let run = ''
  for (const [at, word] of words.entries()) {
    if (!isProse(at)) run += ` ${word}`
    const isOpen = run.split(/[([{]/).length > run.split(/[)\]}]/).length
    if (!isProse(at) && (isOpen || !/[.,:;?]$/.test(word)) && at < words.length - 1) continue
    if (run) runs.push(run, ...(isProse(at) ? [`${run} ${word}`] : []))
    run = ''
  }
  return runs
}

/** The tokens of each formula, less any closing `= ?`. */
export function formulasIn(question: string, hints: Hints): Token[][] {
  const text = question.slice(-MAX_CHARACTERS)
  const spans = [...text.matchAll(SPAN)].map(([, ...inner]) => inner.join(''))
  const bare = (formula: string): string =>
    formula
      .slice(0, 500)
      .replace(/[\s.,:;?=_]+$/, '')
      .trim()
  return [...new Set([...runsIn(text), ...spans].map(bare))]
    .slice(-MAX_FORMULAS)
    .map((formula) => unlessRefused(() => tokenize(formula, hints)) ?? [])
    .filter((tokens) => tokens.length > 0)
}
