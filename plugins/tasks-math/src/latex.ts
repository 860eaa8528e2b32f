// Writes formulas as a textbook would: no `1x`, no `+ -3`, no `x^1`.
import { gcd } from './problem.js'

/** Coefficients, from the constant up. */
export type Polynomial = number[]

export function fraction(top: number, bottom: number): string {
  const divisor = gcd(top, bottom) * Math.sign(bottom)
  const [n, d] = [top / divisor, bottom / divisor]
  return d === 1 ? String(n) : `${n < 0 ? '-' : ''}\\frac{${Math.abs(n)}}{${d}}`
}

/** `body` times a coefficient, which is `top / bottom`. Empty if that is 0. */
export function term(top: number, body = '', bottom = 1): string {
  if (top === 0) return ''
  const coefficient = fraction(top, bottom)
  return (body ? coefficient.replace(/^(-?)1$/, '$1') : coefficient) + body
}

export const sum = (...terms: string[]): string => terms.filter(Boolean).join(' + ').replaceAll('+ -', '- ') || '0'

export const power = (exponent: number, base = 'x'): string =>
  exponent === 0 ? '' : exponent === 1 ? base : `${base}^{${exponent}}`

export const polynomial = (p: Polynomial): string => sum(...p.map((c, exponent) => term(c, power(exponent))).reverse())

export const bracketed = (p: Polynomial): string => `(${polynomial(p)})`

export const plus = (a: Polynomial, b: Polynomial): Polynomial =>
  Array.from({ length: Math.max(a.length, b.length) }, (_, at) => (a[at] ?? 0) + (b[at] ?? 0))

export const times = (...factors: Polynomial[]): Polynomial =>
  factors.reduce((a, b) => a.map((c, shift) => [...Array<number>(shift).fill(0), ...b.map((d) => c * d)]).reduce(plus))
