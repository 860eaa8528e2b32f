// The rules of the formula grammar that nest no other: numbers, angles, combinations and the meaning of a call.

import { fraction } from '../algebra/libraries.js'
import { refuse } from '../limits.js'
import type { Cursor } from './cursor.js'
import { apply, type FunctionName, integer, isDigits, literal, type Node, symbol } from './tree.js'
import { setOf } from './vocabulary.js'

/** `(x+1)2`, `3!4!` and `n 2^n` are products. `2 3` and `x2` are not. */
export function mayAdjoinNumber(cursor: Cursor): boolean {
  const previous = cursor.peek(-1)
  if (previous.kind === 'number' && cursor.peek(-2).text !== '^') return false
  return /^(?:[)}!|i]|pi)$/.test(previous.text) || /^[\^!]$/.test(cursor.peek(1).text)
}

/** As in `5^{th}`, which is no power. */
export const raisesToWord = (cursor: Cursor): boolean =>
  cursor.sees('^') && cursor.peek(cursor.peek(1).text === '{' ? 2 : 1).kind === 'word'

export const eatDegrees = (cursor: Cursor): boolean =>
  cursor.eat('°') ||
  cursor.eat('^', '°') ||
  cursor.eat('^', '{', '°', '}') ||
  cursor.eat('^', '{', 'o', '}') ||
  cursor.eat('^', 'o')

const SUBDIVISIONS = [
  [60n, "'"],
  [3600n, '"'],
  [3600n, "'", "'"],
] as const

/** Adds the minutes and seconds of `30° 15' 10"`. */
export function withMinutes(cursor: Cursor, degrees: Node): Node {
  let total = degrees
  for (const [parts, ...mark] of SUBDIVISIONS) {
    const { value, text } = cursor.peek()
    if (value && total.op === 'number' && cursor.eat(text, ...mark)) total = literal(total.value.add(value.div(parts)))
  }
  return total
}

export function readNumber(cursor: Cursor): Node {
  const { value, text } = cursor.next()
  return literal(value!, text)
}

/** Takes one digit off the number that comes next, as TeX does for `\frac12`. */
export function readDigit(cursor: Cursor): Node {
  const { text } = cursor.peek()
  if (!/^\d{2,}$/.test(text)) return readNumber(cursor)
  const rest = text.slice(1)
  cursor.tokens[cursor.at] = { kind: 'number', text: rest, spaced: false, value: fraction(BigInt(rest)) }
  return integer(BigInt(text[0]!))
}

/** A whole number followed by a proper fraction, as in `6 3/4` or `6\frac34`. */
export function readMixed(cursor: Cursor, whole: Node): Node {
  if (!isDigits(whole)) return whole
  const start = cursor.at
  const ahead = cursor.tokens.slice(start, start + 7)
  const text = ahead.map((token) => (token.kind === 'number' ? `${token.text} ` : token.text)).join('')
  const match = /^(\d+) \/(\d+) (?![\^!])/.exec(text) ?? /^frac(?:\{(\d+) \}|(\d) ?)(?:\{(\d+) \}|(\d) )/.exec(text)
  const [top, bottom] = (match?.slice(1) ?? []).filter(Boolean).map(BigInt)
  if (!match || top! >= bottom!) return whole
  cursor.at += match[0].match(/frac|\d+ |[{}/]/g)!.length
  return literal(whole.value.add(fraction(top!, bottom!)), `${whole.written} ${top}/${bottom}`)
}

/** `C(n, k)`, `{}_nC_k` or `10C3`, if that comes next. */
export function readCombination(cursor: Cursor): Node | undefined {
  if (![0, 1, 2, 4].some((ahead) => cursor.peek(ahead).text === 'C')) return undefined
  const match = cursor.match(
    /^(?:C \( (\w+) , (\w+) \) |[_^] (?:\{ )?(\w+) (?:\} )?C _ (?:\{ (\w+) \}|(\w+)) |(\d+) C (\d+) |C _ (?:\{ )?(\d+) (?:\} )?\^ (?:\{ (\d+) \}|(\d+)) )/,
  )
  const terms = match?.slice(1).filter(Boolean)
  // Countries differ on which index is which, and only one way round makes sense.
  if (match?.[0].startsWith('C _')) terms?.sort((a, b) => Number(b) - Number(a))
  return terms && apply('binomial', ...terms.map((term) => (/^\d+$/.test(term) ? integer(BigInt(term)) : symbol(term))))
}

const VARIADIC = setOf('max min gcd lcm')

export function callOf(name: string, args: Node[], base: Node | undefined): Node {
  const [x] = args as [Node]
  if (name === 'log' && args.length === 2) return callOf(name, [x], args[1])
  if (args.length !== (name === 'binomial' ? 2 : 1) && !VARIADIC.has(name)) refuse('unreadable')
  if (args.length === 0) refuse('unreadable')
  if (base) return apply('div', apply('ln', x), apply('ln', base))
  if (name === 'exp') return apply('pow', symbol('e'), x)
  if (name === 'cis') return apply('pow', symbol('e'), apply('mul', symbol('i'), x))
  return apply(name === 'log' ? 'ln' : (name as FunctionName), ...args)
}
