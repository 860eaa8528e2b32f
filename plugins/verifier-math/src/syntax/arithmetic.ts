// The grammar of formulas, from sums down to single numbers.

import { refuse } from '../limits.js'
import { itemsOf, readBracket, startsBracket } from './brackets.js'
import type { Cursor } from './cursor.js'
import {
  callOf,
  eatDegrees,
  mayAdjoinNumber,
  raisesToWord,
  readCombination,
  readDigit,
  readMixed,
  readNumber,
  withMinutes,
} from './leaves.js'
import { SCALES } from './numerals.js'
import { apply, integer, literal, type Node, root, shapeOf, size, substitute, symbol } from './tree.js'
import { CURRENCIES, setOf } from './vocabulary.js'

const ACCENTS = setOf('overline dot ddot hat tilde')
const OPERAND_SIGNS = new Set([...setOf('frac binom sqrt cbrt sum prod'), ...ACCENTS])
const INVERTIBLE = setOf('sin cos tan cot sec csc sinh cosh tanh')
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

function startsOperand(cursor: Cursor): boolean {
  const { kind, text } = cursor.peek()
  if (kind !== 'sign') return kind !== 'word'
  return OPERAND_SIGNS.has(text) || startsBracket(cursor)
}

const product = (factors: Node[]): Node => (factors.length === 1 ? factors[0]! : apply('mul', ...factors))

/** Factors side by side bind as `*` does, from left to right, so `1/2x` is half of x. */
function readProduct(cursor: Cursor): Node {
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

function readSigned(cursor: Cursor): Node {
  return cursor.nested(() => {
    const { kind, text } = cursor.peek()
    const prefix = kind === 'sign' && PREFIXES.get(text)
    if (!prefix && !(kind === 'sign' && (text === '+' || CURRENCIES.has(text)))) return readPower(cursor)
    cursor.next()
    return prefix ? apply(prefix, readSigned(cursor)) : readSigned(cursor)
  })
}

function readPower(cursor: Cursor): Node {
  let node = readAtom(cursor)
  for (;;) {
    const { kind, text } = cursor.peek()
    const scale = kind === 'word' && SCALES.get(text)
    if (eatDegrees(cursor)) node = apply('degree', withMinutes(cursor, node))
    else if (raisesToWord(cursor)) return node
    else if (cursor.eat('^')) node = apply('pow', node, readExponent(cursor))
    else if (cursor.eat('!', '!')) node = apply('factorial2', node)
    else if (cursor.eat('!')) node = apply('factorial', node)
    else if (cursor.eat('%')) node = apply('percent', node)
    else if (!scale) return node
    else if (cursor.next().text !== 'dozen' && node.op === 'number') node = literal(node.value.mul(scale))
    else node = apply('mul', node, integer(scale))
  }
}

/** `2^10` is read as typed, not as TeX would set it, and `2^3^2` groups from the right. */
function readExponent(cursor: Cursor): Node {
  return cursor.nested(() => {
    if (cursor.eat('-')) return apply('neg', readExponent(cursor))
    const base = cursor.peek().kind === 'number' ? readNumber(cursor) : readAtom(cursor)
    const tower = cursor.sees('^') && !cursor.sees('^', '°') && !cursor.sees('^', '{', '°') && cursor.eat('^')
    return tower ? apply('pow', base, readExponent(cursor)) : base
  })
}

/** One argument of a TeX command. */
function readArgument(cursor: Cursor, number = readDigit): Node {
  return cursor.nested(() => (cursor.peek().kind === 'number' ? number(cursor) : readAtom(cursor)))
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
  // `\frac{d}{dx}` is an operator, which would otherwise cancel to 1/x.
  if (text === 'frac' && cursor.sees('{', 'd', '}', '{', 'd')) refuse('unreadable')
  if (text === 'frac') return apply('div', readArgument(cursor), readArgument(cursor))
  if (text === 'binom') return apply('binomial', readArgument(cursor), readArgument(cursor))
  if (text === 'sum' || text === 'prod') return cursor.nested(() => readBigOperator(cursor, text))
  if (text !== 'sqrt' && text !== 'cbrt') return refuse('unreadable')
  const index = text === 'cbrt' ? integer(3) : cursor.sees('[') ? readArgument(cursor) : undefined
  return root(readArgument(cursor, readNumber), index)
}

/** Without brackets, `\sin 2x \cos x` takes `2x`: numbers and variables, up to the next function, bracket or e. */
function readOperands(cursor: Cursor): Node[] {
  if (['(', '{', '[', '\\{'].some((open) => cursor.sees(open))) {
    const inner = readArgument(cursor)
    return inner.op === '()' || inner.op === 'set' ? inner.args : itemsOf(inner)
  }
  const bars = cursor.sees('|')
  const factors = [readSigned(cursor)]
  const continues = (): boolean =>
    cursor.peek().kind === 'name' ? !cursor.sees('e') : cursor.sees('sqrt') && factors.at(-1)!.op === 'number'
  while (!bars && continues()) factors.push(readPower(cursor))
  return [product(factors)]
}

function readBase(cursor: Cursor): Node {
  if (cursor.peek().kind !== 'number') return readArgument(cursor)
  // `\log_10 x` has the base 10, and `\log_28` the base 2.
  cursor.at++
  const whole = startsOperand(cursor)
  cursor.at--
  return whole ? readExponent(cursor) : readDigit(cursor)
}

function readCall(cursor: Cursor, name: string): Node {
  let base = name === 'lg' || (name === 'log' && !cursor.hints.naturalLog) ? integer(10) : undefined
  // In plain text, `log2(x)` and `log10(x)` name their base.
  const namesBase = !cursor.peek().spaced && /^(?:2|10)$/.test(cursor.peek().text) && cursor.peek(1).text === '('
  if (name === 'log' && cursor.eat('_')) base = readBase(cursor)
  else if (name === 'log' && namesBase) base = readExponent(cursor)
  const exponent = cursor.eat('^') ? readExponent(cursor) : undefined
  const inverse = exponent !== undefined && INVERTIBLE.has(name) && shapeOf(exponent) === 'neg(1/1)'
  const call = callOf(inverse ? `a${name}` : name, readOperands(cursor), base)
  return exponent && !inverse ? apply('pow', call, exponent) : call
}

function readBigOperator(cursor: Cursor, op: 'sum' | 'prod'): Node {
  if (!cursor.eat('_', '{') || cursor.peek().kind !== 'name') refuse('unreadable')
  const index = cursor.next().text
  cursor.expect('=')
  const from = readSum(cursor)
  if (!cursor.eat('}', '^')) refuse('unreadable')
  const [to, body] = [readExponent(cursor), readProduct(cursor)]
  // The index gets a standard name, unlike that of any sum inside, so that its own name does not matter.
  const standard = symbol(`index${size(body)}`)
  return apply(op, standard, from, to, substitute(body, [index, standard]))
}
