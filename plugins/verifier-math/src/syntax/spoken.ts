// Words and typing habits that stand for numbers and operators.

import { fraction } from '../algebra/libraries.js'
import { readSpelled, SCALES } from './numerals.js'
import type { Hints, Token } from './token.js'

/** `pattern` reads the next tokens, each followed by a space. `after` reads the one before, with `#` for a number. */
type Rule = [pattern: RegExp, meaning: string, after?: RegExp]

const VALUE = /^(?:#|[)}!]|pi)$/

const RULES: Rule[] = [
  [/^(?:negative|minus) (?=.)/, '-'],
  [/^plus or minus /, 'pm'],
  [/^\+ - /, 'pm', /^=?$/],
  [/^plus (?=.)/, '+'],
  [/^(?:percent|per cent) /, '%', VALUE],
  [/^mod(?:ulo)? (?=.)/, 'mod'],
  [/^times (?=[\d(]|pi |sqrt )/, '*', VALUE],
  [/^x (?=10 \^ )/, '*', /^#$/],
  [/^(?:out of|divided by|over) (?=\d)/, '/', VALUE],
  [/^to (?=[\d.]+ (?:to [\d.]+ )?$)/, ':', /^#$/],
  [/^(?:, )?or (?:about|approximately|roughly|~) (?=[\d-])/, '~'],
  [/^U (?=[([] )/, 'union', /^[)\]]$/],
  [/^usd (?=\d)/, 'dollar', /^=?$/],
  [/^R s (?:\. )?(?=\d)/, 'rupee', /^=?$/],
  [/^mu m $/, 'micrometer', /^#$/],
  [/^(?:' '|") $/, 'inches', /^#$/],
  [/^Omega $/, 'ohm', /^#$/],
  [/^is (?:an|any) integer /, 'in integers'],
  [/^(?:the )?square root of /, 'sqrt'],
]
const FIRST_TOKENS = /^(?:[a-z]{2,}|[+x,UR'"]|Omega)$/
const WORDS = /^(?:ohm|micrometer|inches|integers)$/

const spaced = (tokens: Token[]): string => tokens.map(({ text }) => `${text} `).join('')

const FRACTION = /^(?:(\d+) \/ (\d+)|frac \{ (\d+) \} \{ (\d+) \}|frac (\d)(\d))(?: |$)/

function isProperFraction(tokens: Token[]): boolean {
  const [top, bottom] = FRACTION.exec(spaced(tokens))?.slice(1).filter(Boolean) ?? []
  return Number(top) < Number(bottom)
}

export function readSpoken(source: Token[], hints: Hints): Token[] {
  // "A million" is one million.
  const tokens =
    /^a$/i.test(source[0]?.text ?? '') && SCALES.has(source[1]?.text ?? '')
      ? source.with(0, { kind: 'word', text: 'one', spaced: false })
      : source
  // A spaced x means times only between numbers, and only where no x is a variable.
  const isTimes = ({ spaced }: Token, at: number): boolean => {
    const [before, after] = [tokens[at - 1], tokens[at + 1]]
    const raised = tokens[at + 2]?.text === '^' && tokens.slice(at + 3, at + 6).some(({ kind }) => kind === 'name')
    const operands =
      (before?.kind === 'number' || before?.text === ')') && (after?.kind === 'number' || after?.text === '(')
    return operands && spaced && after.spaced && !raised
  }
  const multiplies = tokens.every((token, at) => token.text !== 'x' || isTimes(token, at))
  const result: Token[] = []
  for (let at = 0; at < tokens.length; at++) {
    const token = tokens[at]!
    const previous = result.at(-1)
    const isTaken = token.kind !== 'word' && (token.text === 'over' || hints.variables.has(token.text))
    // In 10° 5' 30", the marks are not feet and inches.
    if (!FIRST_TOKENS.test(token.text) || isTaken || (/^['"]$/.test(token.text) && result.length > 1)) {
      result.push(token)
      continue
    }
    const ahead = spaced(tokens.slice(at, at + 6))
    const before = previous?.kind === 'number' ? '#' : (previous?.text ?? '')
    const rule = RULES.find(([pattern, , after]) => pattern.test(ahead) && (after?.test(before) ?? true))
    const spelled = token.kind === 'word' && readSpelled(tokens, at)
    const half = /^(?:a )?half $|^and (?:a|one) (?:- )?half /.exec(ahead)?.[0]
    const joinsFraction =
      hints.single && before === '#' && token.text === 'and' && isProperFraction(tokens.slice(at + 1, at + 8))
    if (rule) {
      for (const text of rule[1].split(' '))
        result.push({ kind: WORDS.test(text) ? 'word' : 'sign', text, spaced: true })
      at += rule[0].exec(ahead)![0].split(' ').length - 2
    } else if (spelled) {
      result.push({ kind: 'number', text: spelled.written, spaced: true, value: spelled.value })
      at = spelled.end - 1
    } else if (half && (half.startsWith('and') ? before === '#' : !previous)) {
      const whole = result.pop()
      const value = fraction(1, 2n).add(whole?.value ?? 0)
      result.push({ kind: 'number', text: `${whole?.text ?? 0} 1/2`, spaced: true, value })
      at += half.split(' ').length - 2
    } else if (token.text === 'x' && multiplies) result.push({ ...token, kind: 'sign', text: '*' })
    else if (!joinsFraction) result.push(token)
  }
  return result
}
