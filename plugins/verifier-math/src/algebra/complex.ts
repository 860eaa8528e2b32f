// Complex arithmetic in high precision, which refuses to go on once rounding could hide a difference.

import type { Decimal } from 'decimal.js'
import { type Budget, refuse } from '../limits.js'
import { Field } from './field.js'
import { decimalClass, type Fraction } from './libraries.js'

export interface Complex {
  re: Decimal
  im: Decimal
}

/** Digits that are carried but not compared. */
const GUARD_DIGITS = 20
/** Of those, the last ones are noise: what cancels down to them is zero. */
const NOISE_DIGITS = 8
/** The largest power of ten that a value may reach. */
const MAX_MAGNITUDE = 1e7
/** Outside 10^±this, a function's argument or result is lost in rounding, as in cos(10^-50). */
const MAX_ARGUMENT = 15
const COSTS = { sqrt: 100, exp: 300, ln: 500, sin: 250, cos: 250, atan: 1500 }

export class ComplexField extends Field<Complex> {
  private readonly Big: typeof Decimal
  private readonly precision: number
  private readonly weight: number
  private readonly known = new Map<string, Decimal>()
  readonly zero: Complex
  readonly one: Complex

  /** Values that share `digits` significant digits count as equal. */
  constructor(
    private readonly digits: number,
    budget: Budget,
    private readonly losesTerms = false,
  ) {
    super(budget)
    this.precision = digits + GUARD_DIGITS
    this.weight = (this.precision / 60) ** 2
    this.Big = decimalClass(this.precision)
    this.zero = this.of(0)
    this.one = this.of(1)
  }

  of(re: Decimal.Value, im: Decimal.Value = 0): Complex {
    const value = { re: new this.Big(re), im: new this.Big(im) }
    if (!value.re.isFinite() || !value.im.isFinite()) refuse('undefined')
    if (Math.max(Math.abs(value.re.e), Math.abs(value.im.e)) > MAX_MAGNITUDE) refuse('too-complex')
    return value
  }

  /** A field for iterations that converge. It has more digits, and lets a vanishing term drop out of a sum. */
  wider(): ComplexField {
    return new ComplexField(this.digits + GUARD_DIGITS, this.budget, true)
  }

  /** The value in this field's precision, without a part that is lost beside the other. */
  rounded(z: Complex): Complex {
    const least = this.magnitude(z) - this.digits
    const round = (part: Decimal): Decimal => new this.Big(part.e < least ? 0 : part).toSignificantDigits()
    return this.of(round(z.re), round(z.im))
  }

  ratio({ s, n, d }: Fraction): Complex {
    const top = this.of(s * n)
    return d === 1n ? top : this.divide(top, this.of(d))
  }

  get pi(): Complex {
    return this.of(this.Big.acos(-1))
  }

  isZero(z: Complex): boolean {
    return z.re.isZero() && z.im.isZero()
  }

  real(z: Complex): Decimal {
    return z.im.isZero() ? z.re : refuse('undefined')
  }

  /** The power of ten of the larger part. */
  private magnitude({ re, im }: Complex): number {
    return Math.max(re.isZero() ? -Infinity : re.e, im.isZero() ? -Infinity : im.e)
  }

  private isNoise(value: Decimal, magnitude: number): boolean {
    return value.e < magnitude - this.precision + NOISE_DIGITS
  }

  private sum(a: Decimal, b: Decimal): Decimal {
    if (a.isZero() || b.isZero()) return a.isZero() ? b : a
    if (!this.losesTerms && Math.abs(a.e - b.e) > this.digits - NOISE_DIGITS) refuse('imprecise')
    const sum = a.plus(b)
    return this.isNoise(sum, Math.max(a.e, b.e)) ? this.zero.re : sum
  }

  add(a: Complex, b: Complex): Complex {
    this.budget.spend(2)
    return this.of(this.sum(a.re, b.re), this.sum(a.im, b.im))
  }

  negate({ re, im }: Complex): Complex {
    return { re: re.neg(), im: im.neg() }
  }

  multiply(a: Complex, b: Complex): Complex {
    const real = a.im.isZero() && b.im.isZero()
    this.budget.spend((real ? 6 : 24) * this.weight)
    if (real) return this.of(a.re.times(b.re))
    return this.of(this.sum(a.re.times(b.re), a.im.times(b.im).neg()), this.sum(a.re.times(b.im), a.im.times(b.re)))
  }

  divide(a: Complex, b: Complex): Complex {
    if (this.isZero(b)) refuse('undefined')
    this.budget.spend(12 * this.weight)
    if (b.im.isZero()) return this.of(a.re.div(b.re), a.im.div(b.re))
    const conjugate = { re: b.re, im: b.im.neg() }
    return this.divide(this.multiply(a, conjugate), this.multiply(b, conjugate))
  }

  /** A real function. Each value is worked out once, because both sides tend to ask for the same ones. */
  call(name: keyof typeof COSTS, x: Decimal): Decimal {
    const bounded = name !== 'sqrt' && name !== 'ln'
    if (bounded && Math.abs(x.e) > MAX_ARGUMENT) refuse(x.e > 0 ? 'too-complex' : 'imprecise')
    if (name === 'exp' && x.abs().gt(MAX_MAGNITUDE)) refuse('too-complex')
    const key = `${name} ${x}`
    if (!this.known.has(key)) {
      this.budget.spend(COSTS[name] * this.weight)
      const value = this.of(x[name]()).re
      const vanishes = name !== 'sqrt' && name !== 'exp' && this.isNoise(value, name === 'ln' ? 0 : x.e)
      this.known.set(key, vanishes ? this.zero.re : value)
    }
    return this.known.get(key)!
  }

  abs({ re, im }: Complex): Complex {
    return this.of(im.isZero() ? re.abs() : this.call('sqrt', re.times(re).plus(im.times(im))))
  }

  exp({ re, im }: Complex): Complex {
    const size = this.of(this.call('exp', re))
    return im.isZero() ? size : this.multiply(size, this.of(this.call('cos', im), this.call('sin', im)))
  }

  /** The principal logarithm. */
  ln(z: Complex): Complex {
    const { re, im } = z
    const length = this.call('ln', this.abs(z).re)
    if (im.isZero() && !re.isNeg()) return this.of(length)
    const half = this.pi.re.times(im.isNeg() && !im.isZero() ? -1 : 1)
    return this.of(length, re.isZero() ? half.div(2) : this.call('atan', im.div(re)).plus(re.isNeg() ? half : 0))
  }

  /** The integer that `z` is, up to noise. */
  integer(z: Complex): bigint | undefined {
    if (!z.im.isZero() || z.re.e >= this.digits - NOISE_DIGITS) return undefined
    const nearest = z.re.round()
    const gap = nearest.minus(z.re)
    return gap.isZero() || this.isNoise(gap, z.re.e) ? BigInt(nearest.toFixed()) : undefined
  }

  equal(a: Complex, b: Complex): boolean {
    const scale = Math.min(this.magnitude(a), this.magnitude(b))
    const agree = (x: Decimal, y: Decimal): boolean =>
      x.isZero() || y.isZero() ? x.eq(y) : x.eq(y) || x.minus(y).e < Math.min(x.e, scale) - this.digits
    return agree(a.re, b.re) && agree(a.im, b.im)
  }

  compare(a: Complex, b: Complex): number {
    return this.equal(a, b) ? 0 : this.real(a).comparedTo(this.real(b))
  }
}
