// Polynomials with rational coefficients, and their quotients. An atom is a variable or an irrational constant.

import { refuse } from '../limits.js'
import { Field } from './field.js'
import { type Fraction, fraction } from './libraries.js'

import * as exact from './rational.js'

interface Term {
  coefficient: Fraction
  powers: ReadonlyMap<string, number>
}

/** Terms by their monomial's key. Zero has no terms, and a constant has the key ''. */
export type Polynomial = ReadonlyMap<string, Term>

/** Not reduced. A constant denominator is always 1. */
export interface Quotient {
  top: Polynomial
  bottom: Polynomial
}

const MAX_DEGREE = 1e9
const NO_POWERS: ReadonlyMap<string, number> = new Map()

const keyOf = (powers: ReadonlyMap<string, number>): string =>
  powers.size === 0
    ? ''
    : [...powers]
        .map(([atom, power]) => `${atom}^${power}`)
        .sort()
        .join(' ')

const single = (term: Term): Polynomial => new Map(exact.isZero(term.coefficient) ? [] : [[keyOf(term.powers), term]])

let one: Polynomial | undefined

function whole(top: Polynomial): Quotient {
  one ??= single({ coefficient: fraction(1), powers: NO_POWERS })
  return { top, bottom: one }
}

export const monomial = (coefficient: Fraction, powers = NO_POWERS): Quotient => whole(single({ coefficient, powers }))
export const constant = (value: Fraction | bigint | number): Quotient =>
  monomial(typeof value === 'object' ? value : fraction(value))
export const atom = (name: string): Quotient => monomial(fraction(1), new Map([[name, 1]]))

export const isConstant = (polynomial: Polynomial): boolean => polynomial.size === (polynomial.has('') ? 1 : 0)
export const atomsOf = (polynomial: Polynomial): string[] => [
  ...new Set([...polynomial.values()].flatMap(({ powers }) => [...powers.keys()])),
]

export class Algebra extends Field<Quotient> {
  /** Atoms whose square is rational, such as i and √2. They never keep a power above 1. */
  readonly squares = new Map<string, Fraction>()
  readonly of = constant

  get pi(): Quotient {
    return atom('pi')
  }

  private collect(into: Map<string, Term>, key: string, term: Term): void {
    const before = into.get(key)
    const coefficient = before ? exact.add(before.coefficient, term.coefficient, this.budget) : term.coefficient
    if (exact.isZero(coefficient)) into.delete(key)
    else into.set(key, { coefficient, powers: term.powers })
  }

  private plus(a: Polynomial, b: Polynomial): Polynomial {
    this.budget.spend(1 + (a.size + b.size) / 4)
    const sum = new Map(a)
    for (const [key, term] of b) this.collect(sum, key, term)
    return sum
  }

  private termProduct(a: Term, b: Term): Term {
    this.budget.spend(2 + a.powers.size + b.powers.size)
    let coefficient = exact.multiply(a.coefficient, b.coefficient, this.budget)
    const powers = new Map(a.powers)
    for (const [name, power] of b.powers) {
      const total = (powers.get(name) ?? 0) + power
      const square = total === 2 && this.squares.get(name)
      if (total > MAX_DEGREE) refuse('too-complex')
      if (square) coefficient = exact.multiply(coefficient, square, this.budget)
      if (square) powers.delete(name)
      else powers.set(name, total)
    }
    return { coefficient, powers }
  }

  private times(a: Polynomial, b: Polynomial): Polynomial {
    if (a === one || b === one) return a === one ? b : a
    const product = new Map<string, Term>()
    for (const left of a.values()) {
      for (const right of b.values()) {
        const term = this.termProduct(left, right)
        this.collect(product, keyOf(term.powers), term)
      }
    }
    return product
  }

  private over(top: Polynomial, bottom: Polynomial): Quotient {
    if (bottom.size === 0) refuse('undefined')
    if (bottom === one || top.size === 0) return whole(top)
    if (!isConstant(bottom)) return { top, bottom }
    return whole(this.times(top, constant(exact.divide(fraction(1), bottom.get('')!.coefficient, this.budget)).top))
  }

  add(a: Quotient, b: Quotient): Quotient {
    const top = this.plus(this.times(a.top, b.bottom), this.times(b.top, a.bottom))
    return this.over(top, this.times(a.bottom, b.bottom))
  }

  negate(a: Quotient): Quotient {
    return this.multiply(constant(-1), a)
  }

  multiply(a: Quotient, b: Quotient): Quotient {
    return this.over(this.times(a.top, b.top), this.times(a.bottom, b.bottom))
  }

  divide(a: Quotient, b: Quotient): Quotient {
    return this.over(this.times(a.top, b.bottom), this.times(a.bottom, b.top))
  }

  /** The quotient's value if that is rational, as when its top is a multiple of its bottom. */
  rational({ top, bottom }: Quotient): Fraction | undefined {
    if (top.size === 0) return fraction(0)
    if (bottom === one) return top.size === 1 ? top.get('')?.coefficient : undefined
    if (top.size !== bottom.size) return undefined
    let ratio: Fraction | undefined
    for (const [key, { coefficient }] of top) {
      const below = bottom.get(key)
      const here = below && exact.divide(coefficient, below.coefficient, this.budget)
      if (!here || (ratio && !ratio.equals(here))) return undefined
      ratio = here
    }
    return ratio
  }

  /** A string that only equal quotients share. */
  describe({ top, bottom }: Quotient): string {
    const spell = (polynomial: Polynomial): string =>
      [...polynomial]
        .map(([key, { coefficient: c }]) => `${key} ${(c.s * c.n).toString(16)}/${c.d.toString(16)}`)
        .sort()
        .join('+')
    const text = `${spell(top)}|${spell(bottom)}`
    this.budget.spend(2 + text.length / 20)
    return text
  }
}
