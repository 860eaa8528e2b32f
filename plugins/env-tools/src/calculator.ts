// Arithmetic by a closed grammar, which executes nothing.
import { Decimal } from 'decimal.js'
import { defineTool } from './tool.js'

const MAX_LENGTH = 500
const MAX_DEPTH = 32
/** Larger values are an error and smaller ones are 0, which bounds the work of every operation. */
const MAX_EXPONENT = 300
const Real = Decimal.clone({ precision: 64, maxE: MAX_EXPONENT, minE: -MAX_EXPONENT, modulo: Decimal.ROUND_FLOOR })
/** Drops the last digits, which hold the error of a division, so that 1/3*3 is 1. */
const settled = (value: Decimal): Decimal => value.toSignificantDigits(56)

/** The library finds a multiple of pi only to its working precision. */
const periodic =
  (name: 'sin' | 'cos') =>
  (x: Decimal): Decimal => {
    if (x.abs().gt(1e15)) throw new Error('the angle is too large')
    return x[name]().toDecimalPlaces(48)
  }
const [sin, cos] = [periodic('sin'), periodic('cos')]

function factorial(n: Decimal): Decimal {
  if (!n.isInteger() || n.lt(0) || n.gt(166)) throw new Error('a factorial needs a whole number from 0 to 166')
  return Array.from({ length: n.toNumber() }, (_, at) => at + 1).reduce(
    (product, next) => product.times(next),
    new Real(1),
  )
}

/** A function's `length` is the number of arguments that it takes, or 0 for any. */
const FUNCTIONS = new Map<string, (...args: Decimal[]) => Decimal>([
  ...(['sqrt', 'cbrt', 'abs', 'floor', 'ceil', 'round', 'exp', 'ln'] as const).map(
    (name) => [name, (x: Decimal) => x[name]()] as const,
  ),
  ['log', (x) => x.ln()],
  ['log10', (x) => x.log(10)],
  ['log2', (x) => x.log(2)],
  ['sin', sin],
  ['cos', cos],
  ['tan', (x) => sin(x).div(cos(x))],
  ['factorial', factorial],
  ['min', (...args) => Real.min(...args)],
  ['max', (...args) => Real.max(...args)],
])
const CONSTANTS = new Map<string, () => Decimal>([
  ['pi', () => Real.acos(-1)],
  ['e', () => Real.exp(1)],
])
const OPERATORS = new Map<string, { power: number; method: 'plus' | 'minus' | 'times' | 'div' | 'mod' | 'pow' }>([
  ['+', { power: 1, method: 'plus' }],
  ['-', { power: 1, method: 'minus' }],
  ['*', { power: 2, method: 'times' }],
  ['/', { power: 2, method: 'div' }],
  ['%', { power: 2, method: 'mod' }],
  ['^', { power: 3, method: 'pow' }],
])
const SPELLINGS = new Map(Object.entries({ '**': '^', '×': '*', '÷': '/', '−': '-', π: 'pi' }))
const TOKEN = /(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?|[a-z]\w*|\*\*|\S/gu

function finite(value: Decimal): Decimal {
  if (!value.isFinite()) throw new Error(`the result is undefined, or above 1e${MAX_EXPONENT}`)
  return value
}

export function calculate(text: string): string {
  if (text.length > MAX_LENGTH) throw new Error(`an expression may have ${MAX_LENGTH} characters`)
  const tokens = (text.toLowerCase().match(TOKEN) ?? []).map((token) => SPELLINGS.get(token) ?? token)
  const take = (token: string): boolean => tokens[0] === token && !!tokens.shift()
  const unexpected = (token = tokens[0]): Error =>
    new Error(token === undefined ? 'the expression ends too soon' : `unexpected "${token}"`)

  function bracketed(depth: number, several: boolean): Decimal[] {
    if (!take('(')) throw unexpected()
    const values = [expression(1, depth + 1)]
    while (several && take(',')) values.push(expression(1, depth + 1))
    if (!take(')')) throw unexpected()
    return values
  }

  function operand(depth: number): Decimal {
    if (take('-')) return expression(3, depth + 1).neg()
    if (take('+')) return expression(3, depth + 1)
    if (tokens[0] === '(') return bracketed(depth, false)[0]!
    const token = tokens.shift() ?? ''
    if (/^\.?\d/.test(token)) return new Real(token)
    const [constant, apply] = [CONSTANTS.get(token), FUNCTIONS.get(token)]
    if (apply) return apply(...bracketed(depth, apply.length === 0).map(settled))
    if (constant) return constant()
    throw token ? unexpected(token) : unexpected()
  }

  function expression(least: number, depth: number): Decimal {
    if (depth > MAX_DEPTH) throw new Error(`an expression may nest ${MAX_DEPTH} deep`)
    let value = finite(operand(depth))
    if (take('!')) value = factorial(settled(value))
    for (let next = OPERATORS.get(tokens[0]!); next && next.power >= least; next = OPERATORS.get(tokens[0]!)) {
      tokens.shift()
      const { method, power } = next
      const right = expression(method === 'pow' ? power : power + 1, depth + 1)
      if (right.isZero() && (method === 'div' || method === 'mod')) throw new Error('division by zero')
      // Past this, the digits that decide a remainder have been rounded away.
      if (method === 'mod' && value.abs().gte(1e56)) throw new Error('a remainder needs a number below 1e56')
      const exact = value[method](right)
      const cancels =
        power === 1 && !(value.isInteger() && right.isInteger()) && exact.abs().lt(value.abs().times(1e-56))
      value = cancels ? new Real(0) : finite(exact)
    }
    return value
  }

  const value = settled(expression(1, 0))
  if (tokens.length > 0) throw unexpected()
  if (value.isInteger() && value.abs().lt(1e56)) return value.toFixed()
  return value.toSignificantDigits(Math.max(15, value.e < 56 ? value.e + 7 : 0)).toString()
}

export const calculator = defineTool<{ expression: string }>({
  name: '@rlvr/plugin-env-tools#calculator',
  description: 'Works out arithmetic, such as (12 + 7) * 3 or sqrt(2)^5.',
  parameters: {
    type: 'object',
    properties: { expression: { type: 'string' } },
    required: ['expression'],
    additionalProperties: false,
  },
  run: ({ expression }) => calculate(expression),
})
