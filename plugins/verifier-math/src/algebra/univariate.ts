// Polynomials in one variable: common factors, roots and irreducibility.

import type { Complex as Estimate } from 'complex.js'
import { type Budget, refuse, unlessRefused } from '../limits.js'
import type { Complex, ComplexField } from './complex.js'
import { estimateClass, type Fraction, fraction } from './libraries.js'
import type { Polynomial } from './polynomial.js'
import * as exact from './rational.js'

/** From the highest power down. The first is not zero. */
export type Coefficients = Fraction[]
type Division = { quotient: Coefficients; rest: Coefficients }

const MAX_DEGREE = 12

/** Undefined if the polynomial has any other atom. */
export function coefficientsOf(polynomial: Polynomial, variable: string, budget: Budget): Coefficients | undefined {
  const terms = [...polynomial.values()]
  if (terms.some(({ powers }) => powers.size > Number(powers.has(variable)))) return undefined
  const byPower = new Map(terms.map(({ powers, coefficient }) => [powers.get(variable) ?? 0, coefficient]))
  const degree = Math.max(-1, ...byPower.keys())
  budget.spend(degree + 1)
  return Array.from({ length: degree + 1 }, (_, at) => byPower.get(degree - at) ?? fraction(0))
}

function divide(dividend: Coefficients, divisor: Coefficients, budget: Budget): Division {
  const [rest, quotient] = [[...dividend], [] as Coefficients]
  for (; rest.length >= divisor.length; rest.shift()) {
    const factor = exact.divide(rest[0]!, divisor[0]!, budget)
    quotient.push(factor)
    for (const [at, c] of divisor.entries())
      rest[at] = exact.add(rest[at]!, exact.multiply(factor, c, budget).neg(), budget)
  }
  while (rest[0] && exact.isZero(rest[0])) rest.shift()
  return { quotient, rest }
}

export function commonFactor(a: Coefficients, b: Coefficients, budget: Budget): Coefficients {
  while (b.length > 0) [a, b] = [b, divide(a, b, budget).rest]
  return a
}

const slope = (p: Coefficients): Coefficients => p.slice(0, -1).map((c, at) => c.mul(p.length - 1 - at))

/** The polynomial with the same roots, each once. */
const withoutRepeats = (p: Coefficients, budget: Budget): Coefficients =>
  divide(p, commonFactor(p, slope(p), budget), budget).quotient

/** The largest rational that divides each coefficient to an integer. */
export function contentOf(coefficients: Fraction[], budget: Budget): Fraction {
  return coefficients.reduce((content, c) => {
    // A gcd costs what a division does.
    if (!exact.isZero(c)) exact.divide(content, c, budget)
    return content.gcd(c)
  }, fraction(0))
}

/** All roots to about double precision, by the Durand–Kerner iteration. They must be distinct. */
function estimateRoots(p: Coefficients, budget: Budget): Estimate[] {
  const Estimate = estimateClass()
  const degree = p.length - 1
  if (degree > MAX_DEGREE) refuse('too-complex')
  const monic = p.map((c) => exact.divide(c, p[0]!, budget).valueOf())
  const radius = Math.max(1, ...monic.slice(1).map((c, at) => Math.abs(c) ** (1 / (at + 1))))
  const angles = Array.from({ length: degree }, (_, at) => 0.4 + (2 * Math.PI * at) / degree)
  const roots = angles.map((arg) => new Estimate({ abs: radius, arg }))
  for (let round = 0, settled = false; round < 200 && !settled; round++) {
    budget.spend(1 + (degree * degree) / 5)
    settled = true
    for (const [at, z] of roots.entries()) {
      const value = monic.reduce((sum, c) => sum.mul(z).add(c), Estimate.ZERO)
      const spread = roots.reduce((product, other) => (other === z ? product : product.mul(z.sub(other))), Estimate.ONE)
      const step = value.mul(spread.conjugate().div(spread.re ** 2 + spread.im ** 2))
      roots[at] = z.sub(step)
      if (!(step.abs() <= 1e-13 * (z.abs() + 1e-9))) settled = false
    }
  }
  return roots.every((root) => root.isFinite()) ? roots : refuse('too-complex')
}

/** Every distinct root in full precision. Refuses if it cannot tell them all apart. */
export function rootsOf(polynomial: Coefficients, field: ComplexField): Complex[] {
  const distinct = withoutRepeats(polynomial, field.budget)
  const hasZero = exact.isZero(distinct.at(-1)!)
  const p = hasZero ? distinct.slice(0, -1) : distinct
  const [values, slopes] = [p, slope(p)].map((list) => list.map((c) => field.ratio(c))) as [Complex[], Complex[]]
  const at = (coefficients: Complex[], z: Complex): Complex =>
    coefficients.reduce((sum, c) => field.add(field.multiply(sum, z), c))
  // Newton's method.
  const polish = (z: Complex, rounds: number): Complex => {
    const step = field.divide(at(values, z), at(slopes, z))
    const next = field.rounded(field.subtract(z, step))
    return field.equal(next, z) ? next : rounds > 0 ? polish(next, rounds - 1) : refuse('too-complex')
  }
  const roots = estimateRoots(p, field.budget).map(({ re, im }) => {
    // A root that is nearly on an axis is probably on it.
    const clean = (part: number): number => (Math.abs(part) < 1e-5 * Math.hypot(re, im) ? 0 : part)
    return unlessRefused(() => polish(field.of(clean(re), clean(im)), 8)) ?? polish(field.of(re, im), 8)
  })
  if (roots.some((a, index) => roots.slice(index + 1).some((b) => field.equal(a, b)))) refuse('too-complex')
  return hasZero ? [field.zero, ...roots] : roots
}

/** For a degree of 2 or more. Tries each subset of the roots as a factor, and confirms it by exact division. */
export function isIrreducible(polynomial: Coefficients, budget: Budget): boolean {
  const degree = polynomial.length - 1
  if (withoutRepeats(polynomial, budget).length <= degree) return false
  const content = contentOf(polynomial, budget)
  const p = polynomial.map((c) => exact.divide(c, content, budget))
  const roots = estimateRoots(p, budget)
  const expand = (chosen: Estimate[]): number[] => {
    budget.spend(1 + chosen.length ** 2 / 5)
    const { ZERO } = estimateClass()
    const timesRoot = (product: Estimate[], z: Estimate): Estimate[] =>
      [...product, ZERO].map((c, at) => c.sub(z.mul(product[at - 1] ?? ZERO)))
    return chosen.reduce(timesRoot, [ZERO.add(p[0]!.valueOf())]).map(({ re }) => re)
  }
  // If the roots cannot even rebuild the whole, rounding could hide a factor.
  if (!expand(roots).every((c, at) => Math.abs(c - p[at]!.valueOf()) < 1e-3 && Math.abs(c) < 1e12))
    refuse('too-complex')
  for (let subset = 1; subset < 2 ** degree; subset++) {
    const chosen = roots.filter((_, at) => subset & (1 << at))
    const candidate = 2 * chosen.length <= degree ? expand(chosen) : undefined
    if (!candidate?.every((c) => Math.abs(c - Math.round(c)) < 0.1)) continue
    const factor = candidate.map((c) => fraction(Math.round(c)))
    if (divide(p, factor, budget).rest.length === 0) return false
  }
  return true
}
