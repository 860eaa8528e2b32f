// The grammar of formulas, from sums down to single numbers.
import { fraction } from '../algebra/mathjs.js'
import { refuse } from '../limits.js'
import { readBracket, startsBracket } from './brackets.js'
import type { Cursor } from './cursor.js'
import { readBigOperator, readCall, readCombination } from './functions.js'
import { SCALES } from './numerals.js'
import { apply, integer, isDigits, literal, type Node, root, shapeOf, symbol } from './tree.js'
import { CURRENCIES, setOf } from './vocabulary.js'

const ACCENTS = setOf('overline dot ddot hat tilde')
const OPERAND_SIGNS = new Set([...setOf('frac binom sqrt cbrt sum prod'), ...ACCENTS])
const PREFIXES = new Map(Object.entries({ '-': 'neg', pm: 'pm', mp: 'mp' } as const))

export function readSum(cursor: Cursor): Node {
  const terms = [readProduct(cursor)]
  for (;;) {
    const prefix = cursor.peek().kind === 'sign' && PREFIXES.get(cursor.peek().text)
    if (!prefix && !cursor.sees('+')) return terms.length === 1 ? terms[0]! : apply('add', ...terms)
    cursor.next()
    terms.push(prefix ? apply(prefix, readProduct(cursor)) : readProduct(cursor))
  }
}

export function startsOperand(cursor: Cursor): boolean {
  const { kind, text } = cursor.peek()
  if (kind !== 'sign') return kind !== 'word'
  return OPERAND_SIGNS.has(text) || startsBracket(cursor)
}

export const product = (factors: Node[]): Node => (factors.length === 1 ? factors[0]! : apply('mul', ...factors))

/** `(x+1)2`, `3!4!` and `n 2^n` are products. `2 3` and `x2` are not. */
function mayAdjoinNumber(cursor: Cursor): boolean {
  const previous = cursor.peek(-1)
  if (previous.kind === 'number' && cursor.peek(-2).text !== '^') return false
  return /^(?:[)}!|i]|pi)$/.test(previous.text) || /^[\^!]$/.test(cursor.peek(1).text)
}

/** Factors side by side bind as `*` does, from left to right, so `1/2x` is half of x. */
export function readProduct(cursor: Cursor): Node {
  let factors = [readSigned(cursor)]
  for (;;) {
    if (cursor.eat('*')) factors.push(readSigned(cursor))
    else if (cursor.sees('/') && cursor.peek(1).kind === 'word') return product(factors)
    else if (cursor.eat('/')) factors = [apply('div', product(factors), readSigned(cursor))]
    else if (!startsOperand(cursor) || cursor.sees('(', 'mod') || cursor.peek(1).text === 'base')
      return product(factors)
    else if (cursor.peek().kind === 'number' && !mayAdjoinNumber(cursor)) refuse('unreadable')
    else factors.push(readPower(cursor))
  }
}

export function readSigned(cursor: Cursor): Node {
  return cursor.nested(() => {
    const { kind, text } = cursor.peek()
    const prefix = kind === 'sign' && PREFIXES.get(text)
    if (!prefix && !(kind === 'sign' && (text === '+' || CURRENCIES.has(text)))) return readPower(cursor)
    cursor.next()
    return prefix ? apply(prefix, readSigned(cursor)) : readSigned(cursor)
  })
}

const eatDegrees = (cursor: Cursor): boolean =>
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
function withMinutes(cursor: Cursor, degrees: Node): Node {
  let total = degrees
  for (const [parts, ...mark] of SUBDIVISIONS) {
    const { value, text } = cursor.peek()
    if (value && total.op === 'number' && cursor.eat(text, ...mark)) total = literal(total.value.add(value.div(parts)))
  }
  return total
}

export function readPower(cursor: Cursor): Node {
  let node = readAtom(cursor)
  for (;;) {
    const { kind, text } = cursor.peek()
    const scale = kind === 'word' && SCALES.get(text)
    if (eatDegrees(cursor)) node = apply('degree', withMinutes(cursor, node))
    else if (
      cursor.sees('^') &&
      (cursor.peek(1).kind === 'word' || (cursor.peek(2).kind === 'word' && cursor.peek(1).text === '{'))
    )
      return node
    else if (cursor.eat('^')) node = apply('pow', node, readExponent(cursor))
    else if (cursor.eat('!', '!')) node = apply('factorial2', node)
    else if (cursor.eat('!')) node = apply('factorial', node)
    else if (cursor.eat('%')) node = apply('percent', node)
    else if (scale && cursor.next()) {
      node =
        node.op === 'number' && text !== 'dozen' ? literal(node.value.mul(scale)) : apply('mul', node, integer(scale))
    } else return node
  }
}

/** `2^10` is read as typed, not as TeX would set it, and `2^3^2` groups from the right. */
export function readExponent(cursor: Cursor): Node {
  return cursor.nested(() => {
    if (cursor.eat('-')) return apply('neg', readExponent(cursor))
    const base = cursor.peek().kind === 'number' ? readNumber(cursor) : readAtom(cursor)
    const tower = cursor.sees('^') && !cursor.sees('^', '°') && !cursor.sees('^', '{', '°') && cursor.eat('^')
    return tower ? apply('pow', base, readExponent(cursor)) : base
  })
}

function readNumber(cursor: Cursor): Node {
  const { value, text } = cursor.next()
  return literal(value!, text)
}

/** Takes one digit off the number that comes next, as TeX does for `\frac12`. */
export function readDigit(cursor: Cursor): Node {
  const { text } = cursor.peek()
  if (!/^\d{2,}$/.test(text)) return readNumber(cursor)
  cursor.tokens[cursor.at] = {
    kind: 'number',
    text: text.slice(1),
    spaced: false,
    value: fraction(BigInt(text.slice(1))),
  }
  return integer(BigInt(text[0]!))
}

/** One argument of a TeX command. */
export function readArgument(cursor: Cursor, number = readDigit): Node {
  return cursor.nested(() => (cursor.peek().kind === 'number' ? number(cursor) : readAtom(cursor)))
}

/** A whole number followed by a proper fraction, as in `6 3/4` or `6\frac34`. */
function readMixed(cursor: Cursor, whole: Node): Node {
  if (!isDigits(whole)) return whole
  const start = cursor.at
  const ahead = cursor.tokens.slice(start, start + 7)
  const text = ahead.map((token) => (token.kind === 'number' ? `${token.text} ` : token.text)).join('')
  const match = /^(\d+) \/(\d+) (?![\^!])/.exec(text) ?? /^frac(?:\{(\d+) \}|(\d) ?)(?:\{(\d+) \}|(\d) )/.exec(text)
  const [top, bottom] = (match?.slice(1) ?? []).filter(Boolean).map(BigInt)
  if (!match || top! >= bottom!) return whole
  cursor.at += match[0].match(/frac|\d+ |[{}/]/g)!.length
  return literal(whole.value.add(fraction(top!, bottom)), `${whole.written} ${top}/${bottom}`)
}

/** The subscript that comes next, as part of a name. */
function readSubscript(cursor: Cursor): string {
  if (!cursor.eat('_')) return ''
  const word = cursor.peek(cursor.sees('{') ? 1 : 0)
  if (word.kind === 'word' || word.kind === 'function') {
    const braced = cursor.eat('{')
    cursor.next()
    if (braced) cursor.expect('}')
    return `_${word.text}`
  }
  return `_${shapeOf(readArgument(cursor, readNumber)).replace(/\/1\b/g, '')}`
}

/** A variable with its subscript and primes. `x_1'` and `x'_1` are one name. */
function readName(cursor: Cursor, letter: string): Node {
  let [subscript, primes] = ['', '']
  for (;;) {
    if (cursor.eat("'")) primes += "'"
    else if (cursor.eat('"')) primes += "''"
    else if (cursor.eat('^', '*') || cursor.eat('^', '{', '*', '}')) primes += '*'
    else if (!subscript && cursor.sees('_')) subscript = readSubscript(cursor)
    else return symbol(letter + subscript + primes)
  }
}

/** An accent makes another variable of a letter. The unit vectors are i, j and k with or without a hat. */
function readAccented(cursor: Cursor, accent: string): Node {
  const inner = readArgument(cursor)
  if (inner.op !== 'symbol') return refuse('unreadable')
  const [letter, ...subscript] = inner.name.split(/(?=_)/)
  const marked = accent === 'hat' && /^[ijk]$/.test(letter!) ? letter : `${letter}~${accent}`
  return readName(cursor, marked + subscript.join(''))
}

function readAtom(cursor: Cursor): Node {
  const { kind, text } = cursor.peek()
  const count = readCombination(cursor)
  if (count) return count
  if (kind === 'number') return readMixed(cursor, readNumber(cursor))
  if (startsBracket(cursor) || cursor.sees('|')) return cursor.nested(() => readBracket(cursor))
  cursor.next()
  if (kind === 'name') return readName(cursor, text)
  if (kind === 'function') return cursor.nested(() => readCall(cursor, text))
  if (kind === 'word') return refuse('unreadable')
  if (ACCENTS.has(text)) return readAccented(cursor, text)
  switch (text) {
    case 'frac':
      // `\frac{d}{dx}` is an operator, which would otherwise cancel to 1/x.
      if (cursor.sees('{', 'd', '}', '{', 'd')) refuse('unreadable')
      return apply('div', readArgument(cursor), readArgument(cursor))
    case 'binom':
      return apply('binomial', readArgument(cursor), readArgument(cursor))
    case 'cbrt':
      return root(readArgument(cursor, readNumber), integer(3))
    case 'sqrt': {
      const index = cursor.sees('[') ? readArgument(cursor) : undefined
      return root(readArgument(cursor, readNumber), index)
    }
    case 'sum':
    case 'prod':
      return cursor.nested(() => readBigOperator(cursor, text))
    default:
      return refuse('unreadable')
  }
}
