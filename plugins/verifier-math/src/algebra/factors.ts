// Factors of polynomials in any number of variables, found by walking along straight lines.

import { attempt, Refusal } from '../limits.js'
import type { Fraction } from './libraries.js'
import { type Algebra, atom, atomsOf, constant, type Polynomial } from './polynomial.js'
import { type Coefficients, coefficientsOf, commonFactor, contentOf, isIrreducible } from './univariate.js'

/** Slopes and offsets. Small ones keep the coefficients small, and irregular ones avoid accidents. */
const LINES = [
  [1, 0, 2, 1, -1, 3, 3, -2],
  [1, 2, -1, 1, 2, -3, 1, 5],
  [2, 1, 1, -3, 3, 2, -1, 4],
  [1, -3, 3, 2, -2, 5, 4, 1],
  [3, 2, -2, 5, 1, -4, 5, 3],
]

export const degreeOf = (polynomial: Polynomial): number =>
  Math.max(0, ...[...polynomial.values()].map(({ powers }) => [...powers.values()].reduce((a, b) => a + b, 0)))

const coefficientsIn = (polynomial: Polynomial): Fraction[] => [...polynomial.values()].map((term) => term.coefficient)

export const contentIn = (polynomial: Polynomial, { budget }: Algebra): Fraction =>
  contentOf(coefficientsIn(polynomial), budget)

/**
 * The polynomial along a line, or undefined if it loses degree there. A factor of the whole is then a factor
 * along every such line, so one line without a factor proves that there is none.
 */
function along(polynomial: Polynomial, line: number[], atoms: string[], algebra: Algebra): Coefficients | undefined {
  let total = constant(0)
  for (const { coefficient, powers } of polynomial.values()) {
    let term = constant(coefficient)
    for (const [name, power] of powers) {
      const at = atoms.indexOf(name)
      const [slope, offset] = [line[(2 * at) % 8]!, line[(2 * at + 1) % 8]! + 7 * (at >> 2)]
      const linear = algebra.add(algebra.multiply(constant(slope), atom('t')), constant(offset))
      term = algebra.multiply(term, algebra.power(linear, BigInt(power)))
    }
    total = algebra.add(total, term)
  }
  const coefficients = coefficientsOf(total.top, 't', algebra.budget)!
  return coefficients.length === degreeOf(polynomial) + 1 ? coefficients : undefined
}

const linesFor = (atoms: string[]): number[][] => (atoms.length === 1 ? LINES.slice(0, 1) : LINES)

/** Whether the two have a number or a polynomial in common. */
export function shareFactor(a: Polynomial, b: Polynomial, algebra: Algebra): boolean {
  if (contentOf([contentIn(a, algebra), contentIn(b, algebra)], algebra.budget).n > 1n) return true
  if (degreeOf(a) === 0 || degreeOf(b) === 0) return false
  const atoms = [...new Set([...atomsOf(a), ...atomsOf(b)])]
  return !linesFor(atoms).some((line) => {
    const [p, q] = [along(a, line, atoms, algebra), along(b, line, atoms, algebra)]
    return p && q && commonFactor(p, q, algebra.budget).length === 1
  })
}

/** Whether it has no factor of lower degree over the rationals. */
export function isPrime(polynomial: Polynomial, algebra: Algebra): boolean {
  if (degreeOf(polynomial) < 2) return true
  const atoms = atomsOf(polynomial)
  let obstacle: Refusal | undefined
  for (const line of linesFor(atoms)) {
    const p = along(polynomial, line, atoms, algebra)
    const prime = p && attempt(() => isIrreducible(p, algebra.budget))
    if (prime === true) return true
    if (prime instanceof Refusal) obstacle = prime
  }
  if (obstacle) throw obstacle
  return false
}
