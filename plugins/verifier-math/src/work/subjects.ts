// `m + n = 20` gives the value of what was asked for, where `2x + y = 9` is an equation.

import { unlessRefused } from '../limits.js'
import { parseTokens } from '../syntax/parse.js'
import type { Token } from '../syntax/token.js'
import { canonical } from './forms.js'

interface Stated {
  /** The same for every spelling of the left side. */
  subject: string
  value: Token[]
}

function keyOf(all: Token[]): string {
  // The bars of a length, as in |AB|, are optional.
  const tokens = all.some(({ text }) => /^[a-z]$/.test(text)) ? all : all.filter(({ text }) => text !== '|')
  const tree = unlessRefused(() => parseTokens(tokens))
  return tree ? canonical(tree) : tokens.map(({ text }) => text.replace(/^[{}]$/, '')).join('')
}

const namesIn = (tokens: Token[]): string[] => tokens.flatMap(({ kind, text }) => (kind === 'name' ? text : []))

/** Such as `|AB|` or `V_1 : V_2`. Coordinates and coefficients make an equation, and so does an unknown that is not asked for. */
function isName(left: Token[], right: Token[], question: Token[][]): boolean {
  const names = namesIn(left)
  const hasCoefficient = left.some(
    ({ kind }, at) => kind === 'number' && !left.slice(Math.max(0, at - 2), at).some(({ text }) => text === '_'),
  )
  const mentioned = new Set(question.flatMap(namesIn))
  return (
    names.length > 0 &&
    !hasCoefficient &&
    !names.some((name) => /^[xyz]$/.test(name) || namesIn(right).includes(name)) &&
    (names.every((name) => mentioned.has(name)) || !names.some((name) => mentioned.has(name)))
  )
}

/** The two sides of `subject = value`, if the subject is one of the question's formulas or only a name. */
export function statedIn(tokens: Token[], question: () => Token[][]): Stated | undefined {
  const at = tokens.findIndex(({ text }) => text === '=')
  // A lone variable is a name to the grammar already.
  if (at < 2 || at === tokens.length - 1) return undefined
  const [left, value] = [tokens.slice(0, at), tokens.slice(at + 1)]
  if (left.some(({ text }) => /^(?:or|and|not|[<>!]=?)$/.test(text))) return undefined
  const subject = keyOf(left)
  const isAsked = question().some((formula) => keyOf(formula) === subject)
  return isAsked || isName(left, value, question()) ? { subject, value } : undefined
}
