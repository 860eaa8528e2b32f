// Most verdicts need neither library, so each loads on first use, and by `require`, which keeps verdicts synchronous.
import { createRequire } from 'node:module'
import type { Complex } from 'complex.js'
import type { Decimal } from 'decimal.js'

const require = createRequire(import.meta.url)
const decimalClasses: Record<number, typeof Decimal> = {}

/** Decimal numbers with `precision` significant digits. */
export function decimalClass(precision: number): typeof Decimal {
  decimalClasses[precision] ??= (require('decimal.js') as typeof Decimal).clone({ precision })
  return decimalClasses[precision]
}

/** Complex numbers in double precision. */
export const estimateClass = (): typeof Complex => require('complex.js').Complex
