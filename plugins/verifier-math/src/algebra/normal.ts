// The symbolic stage: a formula as a quotient of polynomials in its variables, π, e, i, square roots and logarithms
// of primes. Whatever has no such form becomes an opaque atom, which equals only itself.

import { refuse } from '../limits.js'
import { type FunctionName, isFunction, type Node } from '../syntax/tree.js'
import { type Fraction, fraction } from './libraries.js'
import { Algebra, atom, constant, isConstant, monomial, type Quotient } from './polynomial.js'

import * as exact from './rational.js'

const MAX_EXPONENT = 1_000_000n
const MAX_ROOT = 1000n

export const isOpaque = (name: string): boolean => name.startsWith('#')

export class Normalizer extends Algebra {
  private readonly opaque = new Map<string, string>()
  /** The squares of atoms that are square roots or absolute values, innermost first. */
  readonly radicals = new Map<string, Quotient>()

  /** Whether every atom so far has been understood. */
  get transparent(): boolean {
    return this.opaque.size === 0
  }

  form(node: Node, bound: ReadonlyMap<string, Quotient> = new Map()): Quotient {
    this.budget.spend(1)
    if (node.op === 'number') return constant(node.value)
    if (node.op === 'symbol') return bound.get(node.name) ?? this.symbol(node.name)
    if (node.op === 'sum' || node.op === 'prod') return this.series(node, bound)
    // Only sample points can tell which case holds.
    if (node.op === 'cases') refuse('too-complex')
    const args = node.args.map((arg) => this.form(arg, bound))
    if (node.op === 'pow') return this.raise(args[0]!, args[1]!)
    return isFunction(node.op) ? this.call(node.op, args) : this.operate(node.op, args)
  }

  private symbol(name: string): Quotient {
    if (name === 'infinity') refuse('undefined')
    return name === 'i' ? this.squareRoot(-1n) : atom(name)
  }

  private squareRoot(radicand: bigint): Quotient {
    const name = `√${radicand}`
    this.squares.set(name, fraction(radicand))
    this.radicals.set(name, constant(radicand))
    return atom(name)
  }

  private opaqueAtom(op: string, args: Quotient[], square?: Quotient): Quotient {
    const key = `${op}(${args.map((arg) => this.describe(arg)).join()})`
    if (!this.opaque.has(key)) this.opaque.set(key, `#${this.opaque.size}`)
    const name = this.opaque.get(key)!
    if (square) this.radicals.set(name, square)
    return atom(name)
  }

  private series(node: Node, bound: ReadonlyMap<string, Quotient>): Quotient {
    const [index, from, to, body] = node.args as [Node & { name: string }, Node, Node, Node]
    const [first, last] = [from, to].map((limit) => {
      const value = limit.op === 'symbol' && !bound.has(limit.name) ? undefined : this.rational(this.form(limit, bound))
      return value && exact.isInteger(value) ? exact.numerator(value) : refuse('too-complex')
    }) as [bigint, bigint]
    let total = constant(node.op === 'sum' ? 0 : 1)
    for (let at = first; at <= last; at++) {
      this.budget.spend(8)
      const term = this.form(body, new Map(bound).set(index.name, constant(at)))
      total = node.op === 'sum' ? this.add(total, term) : this.multiply(total, term)
    }
    return total
  }

  private raise(base: Quotient, exponent: Quotient): Quotient {
    const [value, by] = [this.rational(base), this.rational(exponent)]
    const result = value && by && this.rationalPower(value, by)
    if (result) return result
    if (!value && by && by.d <= 2n && by.n <= MAX_EXPONENT) {
      const unit = by.d === 1n ? base : this.opaqueAtom('sqrt', [base], base)
      return this.power(unit, exact.numerator(by))
    }
    const isE = base.top.size === 1 && isConstant(base.bottom) && base.top.get('e^1')?.coefficient.equals(1)
    const positive = value ? value.gt(0) : isE
    return (positive && !by && this.exponential(value, exponent)) || this.opaqueAtom('pow', [base, exponent])
  }

  /** Splits a power of e, or of a positive rational, by its exponent's terms: 4^(n+1) is 4·(2^n)². */
  private exponential(base: Fraction | undefined, { top, bottom }: Quotient): Quotient | undefined {
    const terms = [...top.values()]
    if (!isConstant(bottom) || terms.some(({ coefficient }) => coefficient.n > MAX_ROOT)) return undefined
    // The base e has no primes, and counts once.
    const bases = base ? this.primesOf(base) : [[undefined, 1n] as const]
    let result = constant(1)
    for (const [prime, count] of bases) {
      const unit = prime ? constant(prime) : atom('e')
      for (const { coefficient, powers } of terms) {
        const share = coefficient.mul(count)
        const root = powers.size > 0 && this.opaqueAtom('pow', [unit, monomial(fraction(1, share.d), powers)])
        const factor = root ? this.power(root, exact.numerator(share)) : this.raise(unit, constant(share))
        result = this.multiply(result, factor)
      }
    }
    return result
  }

  /** Splits the base into primes, so that √12 and 2√3 meet. An odd root of a negative number is real. */
  private rationalPower(base: Fraction, by: Fraction): Quotient | undefined {
    const times = exact.numerator(by)
    if (exact.isInteger(by) || exact.isZero(base)) {
      const value = exact.power(base, times, this.budget)
      return value && constant(value)
    }
    const negative = base.s < 0n
    if (by.d > MAX_ROOT || by.n > MAX_EXPONENT || (negative && by.d > 2n && by.d % 2n === 0n)) return undefined
    let result = this.power(negative && by.d === 2n ? this.squareRoot(-1n) : constant(base.s), times)
    for (const [prime, count] of this.primesOf(base)) {
      const share = by.mul(count)
      const floor = share.floor()
      const outside = exact.power(fraction(prime), exact.numerator(floor), this.budget)
      if (!outside) return undefined
      const rest = share.sub(floor)
      result = this.multiply(result, constant(outside))
      if (exact.isZero(rest)) continue
      const known = rest.d === 2n && exact.isSurelyPrime(prime)
      const inside = known ? this.squareRoot(prime) : this.opaqueAtom('pow', [prime, rest].map(constant))
      result = this.multiply(result, inside)
    }
    return result
  }

  private primesOf({ n, d }: Fraction): [prime: bigint, count: bigint][] {
    const below = [...exact.factorize(d, this.budget)].map(([prime, count]): [bigint, bigint] => [prime, -count])
    return [...exact.factorize(n, this.budget), ...below]
  }

  private logarithm(value: Fraction): Quotient {
    if (value.lte(0)) refuse('undefined')
    return this.primesOf(value).reduce((sum, [prime, count]) => {
      const log = exact.isSurelyPrime(prime) ? atom(`ln ${prime}`) : this.opaqueAtom('ln', [constant(prime)])
      return this.add(sum, this.multiply(constant(count), log))
    }, constant(0))
  }

  private call(name: FunctionName, args: Quotient[]): Quotient {
    const values = args.map((arg) => this.rational(arg))
    if (values.every((value) => value !== undefined)) {
      const first = values[0]!
      if (name === 'ln') return this.logarithm(first)
      if (name === 'abs' || name === 'floor' || name === 'ceil') return constant(first[name]())
      if (name === 'max' || name === 'min')
        return constant(values.reduce((a, b) => (a.lt(b) === (name === 'min') ? a : b)))
      const counts = exact.COUNTING.has(name) && values.every(exact.isInteger)
      const count = counts ? exact.countingFunction(name, values.map(exact.numerator), this.budget) : undefined
      if (count !== undefined) return constant(count)
    }
    return this.opaqueAtom(name, args, name === 'abs' ? this.power(args[0]!, 2n) : undefined)
  }
}
