// A formula and what trails it: a unit, a noun, a base or a modulus.

import { refuse } from '../limits.js'
import { readSum } from './arithmetic.js'
import type { Cursor } from './cursor.js'
import { CARDINALS } from './numerals.js'
import { apply, integer, isDigits, literal, type Node, shapeOf } from './tree.js'
import { mark, type Unit, unitOf } from './units.js'
import { CURRENCIES, NUMBER_SETS, setOf } from './vocabulary.js'

const LINKS = setOf('or and if when where otherwise else')
const TEMPERATURES = new Map(Object.entries({ C: 'celsius', F: 'fahrenheit' }))

const quantity = (value: Node, unit: Unit): Node => ({ op: 'quantity', unit, args: [value] })

/** `52_8`, `(1101)_2`, `1A_{16}` or `52 (base 8)`. The digits stay as written, so another base never matches. */
function readBased(cursor: Cursor): Node | undefined {
  const start = cursor.at
  if (!cursor.nears(/^(?:_|base)$/)) return undefined
  const match = cursor.match(
    /^(- )?(?:overline )?(?:[({] )?((?:[\d.]+ |[A-F] )+)(?:[)}] )?(?:_ (?:\{ (?:base |\( )?(\w+) (?:\) )?\} |(\w+) )|\( base (\w+) \) |(?:in )?base (\w+) )/,
  )
  const name = match?.slice(3).join('') ?? ''
  const base = CARDINALS.get(name) ?? Number(name)
  const digits = match?.[2]?.replaceAll(' ', '') ?? ''
  if (match && base >= 2 && /\d|../.test(digits) && !(/[A-F]/.test(digits) && base <= 10)) {
    const numeral = cursor.tokens.slice(start, cursor.at).find((token) => token.text === digits)?.value
    if (!numeral)
      return quantity({ op: 'words', name: (match[1] ?? '') + digits.toLowerCase(), args: [] }, mark(`base ${base}`))
    const value = literal(numeral, digits)
    return quantity(match[1] ? apply('neg', value) : value, mark(`base ${base}`))
  }
  cursor.at = start
  return undefined
}

function readUnitWords(cursor: Cursor): (string | number)[] {
  const parts: (string | number)[] = []
  const isWord = (ahead: number): boolean => {
    const { kind, text, spaced } = cursor.peek(ahead)
    // "for x > 0" starts a condition.
    return (
      kind === 'word' &&
      !LINKS.has(text) &&
      !(NUMBER_SETS.has(text) && !spaced) &&
      !(/^(?:for|to|in)$/.test(text) && /^(?:name|number)$/.test(cursor.peek(ahead + 1).kind))
    )
  }
  for (;;) {
    const { text } = cursor.peek()
    const begun = parts.length > 0
    if (isWord(0) || (begun && text === 'a' && isWord(1))) parts.push(cursor.next().text)
    else if (text === '/' && isWord(1) && cursor.next()) parts.push('per')
    else if (begun && /^[-*.]$/.test(text) && isWord(1)) cursor.next()
    else if (text === '^' && begun) {
      const [exponent] = cursor.match(/^\^ (?:\{ (?:- )?\d \}|(?:- )?\d) /) ?? refuse('unreadable')
      parts.push(Number(exponent.replace(/[^-\d]/g, '')))
    } else if (!begun && cursor.match(/^\^ (?:\{ (?:st|nd|rd|th) \}|st|nd|rd|th) /)) parts.push('th')
    else return parts
  }
}

function readUnit(cursor: Cursor): Unit | undefined {
  const { kind, text } = cursor.peek()
  if (kind === 'sign' && CURRENCIES.has(text)) return unitOf([cursor.next().text])
  if (cursor.sees('mod') || cursor.sees('(', 'mod')) {
    const bracketed = cursor.eat('(')
    cursor.next()
    const modulus = readSum(cursor)
    if (bracketed) cursor.expect(')')
    return mark(`mod ${shapeOf(modulus)}`)
  }
  if (kind !== 'word' && text !== '^' && text !== '/') return undefined
  const parts = readUnitWords(cursor)
  return parts.length === 0 ? undefined : (unitOf(parts) ?? refuse('unreadable'))
}

/** `30° C`, which the formula grammar takes for a product. */
function asTemperature(value: Node): Node | undefined {
  const [first, second] = value.op === 'mul' && value.args.length === 2 ? value.args : []
  const degrees = first?.op === 'neg' ? first.args[0] : first
  const scale = second?.op === 'symbol' && TEMPERATURES.get(second.name)
  if (!scale || degrees?.op !== 'degree') return undefined
  return quantity(degrees === first ? degrees.args[0]! : apply('neg', degrees.args[0]!), unitOf([scale])!)
}

export function readQuantity(cursor: Cursor): Node {
  const based = readBased(cursor)
  if (based) return based
  const currency = [cursor.peek(), cursor.peek(1)].find(({ kind, text }) => kind === 'sign' && CURRENCIES.has(text))
  let value = readSum(cursor)
  let unit = readUnit(cursor)
  // "2 hours 30 minutes" counts in the last unit.
  while (unit && value.op === 'number') {
    const and = cursor.peek().text === 'and' ? 1 : 0
    const start = cursor.at
    const { value: more } = cursor.peek(and)
    cursor.at += and + 1
    const smaller = more && readUnit(cursor)
    if (!more || !smaller || smaller.dimension !== unit.dimension || !smaller.scale.lt(unit.scale)) {
      cursor.at = start
      break
    }
    value = literal(value.value.mul(unit.scale).div(smaller.scale).add(more))
    unit = smaller
  }
  const modulus = /^mod ([1-9]\d*)\/1$/.exec(unit?.name ?? '')?.[1]
  if (modulus && isDigits(value)) value = integer(value.value.n % BigInt(modulus))
  if (currency) unit = unitOf([currency.text])
  return unit ? quantity(value, unit) : (asTemperature(value) ?? value)
}
