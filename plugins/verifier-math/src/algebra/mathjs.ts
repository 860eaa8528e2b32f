// mathjs's entry point loads a thousand files, which takes 0.4 s. We need two of its number types, so we load
// their factories by path, on first use. That is why package.json pins its minor version.
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import type { BigNumber, Fraction } from 'mathjs'

export type { BigNumber, Fraction }
export type BigNumberClass = new (value: string | number) => BigNumber

const require = createRequire(import.meta.url)
const load = (file: string) => require(join(dirname(require.resolve('mathjs')), 'type', file))

let FractionClass: (new (top: bigint, bottom: bigint) => Fraction) | undefined

export function fraction(top: bigint | number, bottom = 1n): Fraction {
  FractionClass ??= load('fraction/Fraction.js').createFractionClass({})
  return new FractionClass!(BigInt(top), bottom)
}

const bigNumberClasses = new Map<number, BigNumberClass>()

/** Decimal numbers with `precision` significant digits. */
export function bigNumberClass(precision: number): BigNumberClass {
  if (!bigNumberClasses.has(precision)) {
    bigNumberClasses.set(precision, load('bignumber/BigNumber.js').createBigNumberClass({ config: { precision } }))
  }
  return bigNumberClasses.get(precision)!
}
