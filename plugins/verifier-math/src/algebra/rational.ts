// Exact arithmetic that pays for each operation before it starts.
import { type Budget, MAX_BITS, refuse } from '../limits.js'
import type { FunctionName } from '../syntax/tree.js'
import { type Fraction, fraction } from './libraries.js'

const bits = (value: bigint): number =>
  value < 0x1_0000_0000n ? 32 - Math.clz32(Number(value)) : value.toString(16).length * 4

export const isZero = (value: Fraction): boolean => value.n === 0n
export const isInteger = (value: Fraction): boolean => value.d === 1n
export const numerator = ({ s, n }: Fraction): bigint => s * n

/** Pays for a fraction of these sizes. Most of the cost is reducing it, which is quadratic in the smaller part. */
function pay(budget: Budget, top: number, bottom: number): void {
  const [small, large] = [Math.min(top, bottom), Math.max(top, bottom)]
  if (large > MAX_BITS) refuse('too-complex')
  budget.spend(1 + large / 100 + small / 20 + (small * large) / 15_000)
}

export function add(a: Fraction, b: Fraction, budget: Budget): Fraction {
  pay(budget, Math.max(bits(a.n) + bits(b.d), bits(b.n) + bits(a.d)), bits(a.d) + bits(b.d))
  return a.add(b)
}

export function multiply(a: Fraction, b: Fraction, budget: Budget): Fraction {
  pay(budget, bits(a.n) + bits(b.n), bits(a.d) + bits(b.d))
  return a.mul(b)
}

export function divide(a: Fraction, b: Fraction, budget: Budget): Fraction {
  if (isZero(b)) refuse('undefined')
  pay(budget, bits(a.n) + bits(b.d), bits(a.d) + bits(b.n))
  return a.div(b)
}

/** The power, or undefined if it is too large to write out. */
export function power(base: Fraction, exponent: bigint, budget: Budget): Fraction | undefined {
  if (isZero(base)) return exponent > 0n ? base : refuse('undefined')
  if (base.n === 1n && base.d === 1n) return exponent % 2n === 0n ? base.abs() : base
  const times = exponent < 0n ? -exponent : exponent
  const [top, bottom] = [base.n, base.d].map(
    (part) => Number(times) * Math.min(Math.log2(Number(part)), bits(part)) || 0,
  )
  if (Math.max(top!, bottom!) > MAX_BITS - 64) return undefined
  pay(budget, top!, bottom!)
  const [above, below] = [numerator(base) ** times, base.d ** times]
  return exponent < 0n ? fraction(below, above) : fraction(above, below)
}

/** `count` factors, from `first` down by `step`. Undefined if that is too large to write out. */
function falling(first: bigint, count: bigint, step: bigint, budget: Budget): bigint | undefined {
  const length = Number(count) * Math.max(1, bits(first < 0n ? count - first : first) - 1)
  if (length > MAX_BITS) return undefined
  budget.spend(Number(count) * (0.1 + length / 20_000))
  let result = 1n
  for (let taken = 0n; taken < count; taken++) result *= first - taken * step
  return result
}

function binomial(n: bigint, k: bigint, budget: Budget): bigint | undefined {
  if (k < 0n || (n >= 0n && k > n)) return 0n
  const count = n >= 0n && n - k < k ? n - k : k
  const [top, bottom] = [falling(n, count, 1n, budget), falling(count, count, 1n, budget)]
  return top && bottom && top / bottom
}

/** The value of a function that takes integers only, or undefined if it is too large to write out. */
export function countingFunction(name: FunctionName, args: bigint[], budget: Budget): bigint | undefined {
  const [n, k] = args as [bigint, bigint]
  if (name === 'binomial') return binomial(n, k, budget)
  if (name === 'gcd' || name === 'lcm') {
    const combine = (a: Fraction, b: Fraction): Fraction => {
      pay(budget, bits(a.n) + bits(b.n), bits(a.n) + bits(b.n))
      return a[name](b)
    }
    return args.map((value) => fraction(value)).reduce(combine).n
  }
  if (n < (name === 'factorial' ? 0n : -1n)) refuse('undefined')
  return name === 'factorial' ? falling(n, n, 1n, budget) : falling(n, (n + 1n) / 2n, 2n, budget)
}

export const COUNTING: ReadonlySet<string> = new Set(['factorial', 'factorial2', 'binomial', 'gcd', 'lcm'])

const TRIAL_LIMIT = 2000n

/** Prime factors by trial division. A last factor for which `isSurelyPrime` fails may be composite. */
export function factorize(value: bigint, budget: Budget): Map<bigint, bigint> {
  const factors = new Map<bigint, bigint>()
  const cost = 0.1 + bits(value) / 2000
  let rest = value
  for (let p = 2n; p <= TRIAL_LIMIT && p * p <= rest; p += p === 2n ? 1n : 2n) {
    for (budget.spend(cost); rest % p === 0n; rest /= p) {
      budget.spend(2 * cost)
      factors.set(p, (factors.get(p) ?? 0n) + 1n)
    }
  }
  if (rest > 1n) factors.set(rest, (factors.get(rest) ?? 0n) + 1n)
  return factors
}

export const isSurelyPrime = (factor: bigint): boolean => factor < TRIAL_LIMIT * TRIAL_LIMIT
