// The value of a formula at one point.

import { refuse } from '../limits.js'
import {
  type FunctionName,
  infinitySign,
  isFunction,
  isSymbol,
  type Node,
  type Relation,
  sidesOf,
} from '../syntax/tree.js'
import type { Complex, ComplexField } from './complex.js'
import { COUNTING, countingFunction } from './rational.js'

export type Point = ReadonlyMap<string, Complex>

type Relatives = Partial<Record<FunctionName, FunctionName>>

const RECIPROCALS: Relatives = { csc: 'sin', sec: 'cos', csch: 'sinh', sech: 'cosh', coth: 'tanh' }
const INVERSE_RECIPROCALS: Relatives = { acsc: 'asin', asec: 'acos' }

export const HOLDS: Partial<Record<Relation, (sign: number) => boolean>> = {
  '=': (sign) => sign === 0,
  '!=': (sign) => sign !== 0,
  '<': (sign) => sign < 0,
  '<=': (sign) => sign <= 0,
  '>': (sign) => sign > 0,
  '>=': (sign) => sign >= 0,
}

export class Evaluator {
  /** With `realOnly`, an even root of a negative number is undefined. */
  constructor(
    readonly field: ComplexField,
    private readonly realOnly: boolean,
  ) {}

  value(node: Node, point: Point = new Map()): Complex {
    const { field } = this
    field.budget.spend(1)
    if (node.op === 'number') return field.ratio(node.value)
    if (node.op === 'symbol') return point.get(node.name) ?? this.constant(node.name)
    if (node.op === 'sum' || node.op === 'prod') return this.series(node, point)
    if (node.op === 'cases') return this.cases(node.args, point)
    const [first, second] = node.args
    if (node.op === 'pow' && isSymbol(first!, 'e')) return field.exp(this.value(second!, point))
    const args = node.args.map((arg) => this.value(arg, point))
    if (node.op === 'pow') return this.power(args[0]!, args[1]!)
    return isFunction(node.op) ? this.call(node.op, args) : field.operate(node.op, args)
  }

  private constant(name: string): Complex {
    if (name === 'pi') return this.field.pi
    if (name === 'e') return this.field.exp(this.field.one)
    return name === 'i' ? this.field.of(0, 1) : refuse('undefined')
  }

  private series(node: Node, point: Point): Complex {
    const { field } = this
    const [index, from, to, body] = node.args as [Node & { name: string }, Node, Node, Node]
    if (isSymbol(to, 'infinity')) refuse('too-complex')
    const [first, last] = [from, to].map((limit) => this.whole(this.value(limit, point)))
    let total = node.op === 'sum' ? field.zero : field.one
    for (let at = first!; at <= last!; at++) {
      field.budget.spend(20)
      const term = this.value(body, new Map(point).set(index.name, field.of(at)))
      total = node.op === 'sum' ? field.add(total, term) : field.multiply(total, term)
    }
    return total
  }

  private cases(parts: Node[], point: Point): Complex {
    for (let at = 0; at < parts.length; at += 2) {
      const condition = parts[at + 1]
      if (!condition || this.holds(condition, point)) return this.value(parts[at]!, point)
    }
    return refuse('undefined')
  }

  private holds(node: Node, point: Point): boolean {
    if (node.op === 'or') return node.args.some((part) => this.holds(part, point))
    if (node.op === 'and' || node.op === 'comma') return node.args.every((part) => this.holds(part, point))
    if (node.op !== 'chain') return refuse('unreadable')
    const [subject, range] = sidesOf(node, 'in')
    if (subject && range && /^[([][)\]]$/.test(range.op) && range.args.length === 2) {
      const [low, high] = range.args as [Node, Node]
      const relations = [...range.op].map((bracket): Relation => ('[]'.includes(bracket) ? '<=' : '<'))
      return this.holds({ op: 'chain', relations, args: [low, subject, high] }, point)
    }
    return node.relations.every((relation, at) => {
      const [left, right] = node.args.slice(at) as [Node, Node]
      const gap = infinitySign(left) - infinitySign(right)
      const sign = gap || this.field.compare(this.value(left, point), this.value(right, point))
      return (HOLDS[relation] ?? refuse('unreadable'))(sign)
    })
  }

  private power(base: Complex, exponent: Complex): Complex {
    const { field } = this
    if (field.isZero(base)) return field.compare(exponent, field.zero) > 0 ? base : refuse('undefined')
    if (exponent.re.e > 15) refuse('too-complex')
    const whole = field.integer(exponent)
    if (whole !== undefined) return field.power(base, whole)
    const halves = field.integer(field.add(exponent, exponent))
    if (base.im.isZero() && base.re.isNeg()) {
      // An odd root of a negative number is real. Multiplying by an odd number keeps the numerator's parity.
      const odd = field.integer(field.multiply(exponent, field.of(9 * 25 * 7 * 11 * 13)))
      const size = (): Complex => this.power(field.negate(base), exponent)
      if (odd !== undefined) return odd % 2n ? field.negate(size()) : size()
      if (this.realOnly) refuse('undefined')
    } else if (base.im.isZero() && halves !== undefined) {
      return field.power(field.of(field.call('sqrt', base.re)), halves)
    }
    return field.exp(field.multiply(exponent, field.ln(base)))
  }

  private whole(z: Complex): bigint {
    return this.field.integer(z) ?? refuse(z.re.e > 15 ? 'too-complex' : 'undefined')
  }

  private count(name: FunctionName, args: Complex[]): Complex {
    const { field } = this
    const whole = args.map((arg) => this.whole(arg))
    const value = countingFunction(name, whole, field.budget) ?? refuse('too-complex')
    const digits = value.toString(16).length
    field.budget.spend(digits * (digits / 10_000))
    return field.of(value)
  }

  private call(name: FunctionName, args: Complex[]): Complex {
    const { field } = this
    const z = args[0]!
    const of = (other: FunctionName, at = z): Complex => this.call(other, [at])
    const root = (of: Complex): Complex => field.of(field.call('sqrt', field.real(of)))
    const square = (): Complex => field.multiply(z, z)
    const half = (of: Complex): Complex => field.divide(of, field.of(2))
    const twice = (of: Complex): Complex => field.multiply(field.of(2), of)
    if (COUNTING.has(name)) return this.count(name, args)
    if (RECIPROCALS[name]) return field.divide(field.one, of(RECIPROCALS[name]))
    if (INVERSE_RECIPROCALS[name]) return of(INVERSE_RECIPROCALS[name], field.divide(field.one, z))
    switch (name) {
      case 'sin':
      case 'cos':
      case 'atan':
      case 'ln':
        return field.of(field.call(name, field.real(z)))
      case 'tan':
        return field.divide(of('sin'), of('cos'))
      case 'cot':
        return field.divide(of('cos'), of('sin'))
      case 'asin':
        return twice(of('atan', field.divide(z, field.add(field.one, root(field.subtract(field.one, square()))))))
      case 'acos':
        return field.subtract(half(field.pi), of('asin'))
      case 'acot':
        return field.subtract(half(field.pi), of('atan'))
      case 'sinh':
        return half(field.subtract(field.exp(z), field.divide(field.one, field.exp(z))))
      case 'cosh':
        return half(field.add(field.exp(z), field.divide(field.one, field.exp(z))))
      case 'tanh':
        return field.divide(of('sinh'), of('cosh'))
      case 'asinh':
        return of('ln', field.add(z, root(field.add(square(), field.one))))
      case 'acosh':
        return of('ln', field.add(z, root(field.subtract(square(), field.one))))
      case 'atanh':
        return half(of('ln', field.divide(field.add(field.one, z), field.subtract(field.one, z))))
      case 'abs':
        return field.abs(z)
      case 'floor':
      case 'ceil':
        if (z.re.e > 15) refuse('imprecise')
        return field.of(field.integer(z) ?? field.real(z)[name]())
      default:
        return args.reduce((a, b) => (field.compare(a, b) < 0 === (name === 'min') ? a : b))
    }
  }
}
