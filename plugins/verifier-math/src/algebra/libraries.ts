// Each library loads on first use, since two integers need none, and by `require`, which keeps verdicts synchronous.
import { createRequire } from 'node:module'
import type { Complex } from 'complex.js'
import type { Decimal } from 'decimal.js'

export type Fraction = import('fraction.js').Fraction

const require = createRequire(import.meta.url)
const decimalClasses: Record<number, typeof Decimal> = {}
let fractionClass: (new (top: bigint | number, bottom: bigint) => Fraction) | undefined

export function fraction(top: bigint | number, bottom = 1n): Fraction {
  fractionClass ??= require('fraction.js').Fraction
  return new fractionClass!(top, bottom)
}

/** Decimal numbers with `precision` significant digits. */
export function decimalClass(precision: number): typeof Decimal {
  decimalClasses[precision] ??= (require('decimal.js') as typeof Decimal).clone({ precision })
  return decimalClasses[precision]
}

/** Complex numbers in double precision. */
export const estimateClass = (): typeof Complex => require('complex.js').Complex
