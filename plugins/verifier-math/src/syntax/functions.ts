// Named functions, and sums and products over an index.
import { refuse } from '../limits.js'
import {
  product,
  readArgument,
  readDigit,
  readExponent,
  readPower,
  readProduct,
  readSigned,
  readSum,
  startsOperand,
} from './arithmetic.js'
import { itemsOf } from './brackets.js'
import type { Cursor } from './cursor.js'
import { apply, type FunctionName, integer, type Node, shapeOf, size, substitute, symbol } from './tree.js'
import { setOf } from './vocabulary.js'

const INVERTIBLE = setOf('sin cos tan cot sec csc sinh cosh tanh')
const VARIADIC = setOf('max min gcd lcm')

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

function build(name: string, args: Node[], base: Node | undefined): Node {
  const [x] = args as [Node]
  if (name === 'log' && args.length === 2) return build(name, [x], args[1])
  if (args.length !== (name === 'binomial' ? 2 : 1) && !VARIADIC.has(name)) refuse('unreadable')
  if (args.length === 0) refuse('unreadable')
  if (base) return apply('div', apply('ln', x), apply('ln', base))
  if (name === 'exp') return apply('pow', symbol('e'), x)
  if (name === 'cis') return apply('pow', symbol('e'), apply('mul', symbol('i'), x))
  return apply(name === 'log' ? 'ln' : (name as FunctionName), ...args)
}

export function readCall(cursor: Cursor, name: string): Node {
  let base = name === 'lg' || (name === 'log' && !cursor.hints.naturalLog) ? integer(10) : undefined
  if (name === 'log' && cursor.eat('_')) base = readBase(cursor)
  else if (
    name === 'log' &&
    !cursor.peek().spaced &&
    /^(?:2|10)$/.test(cursor.peek().text) &&
    cursor.peek(1).text === '('
  ) {
    base = readExponent(cursor)
  }
  const exponent = cursor.eat('^') ? readExponent(cursor) : undefined
  const inverse = exponent !== undefined && INVERTIBLE.has(name) && shapeOf(exponent) === 'neg(1/1)'
  const call = build(inverse ? `a${name}` : name, readOperands(cursor), base)
  return exponent && !inverse ? apply('pow', call, exponent) : call
}

export function readBigOperator(cursor: Cursor, op: 'sum' | 'prod'): Node {
  if (!cursor.eat('_', '{') || cursor.peek().kind !== 'name') refuse('unreadable')
  const index = cursor.next().text
  cursor.expect('=')
  const from = readSum(cursor)
  if (!cursor.eat('}', '^')) refuse('unreadable')
  const [to, body] = [readExponent(cursor), readProduct(cursor)]
  // The index gets a standard name, unlike that of any sum inside, so that its own name does not matter.
  const standard = symbol(`index${size(body)}`)
  return apply(op, standard, from, to, substitute(body, new Map([[index, standard]])))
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
