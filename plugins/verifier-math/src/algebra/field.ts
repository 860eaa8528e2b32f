import { type Budget, refuse } from '../limits.js'
import type { Node } from '../syntax/tree.js'

/** What exact and numeric arithmetic derive alike from their four operations. */
export abstract class Field<T> {
  constructor(readonly budget: Budget) {}

  abstract readonly pi: T
  abstract of(value: number): T
  abstract add(a: T, b: T): T
  abstract negate(a: T): T
  abstract multiply(a: T, b: T): T
  abstract divide(a: T, b: T): T

  subtract(a: T, b: T): T {
    return this.add(a, this.negate(b))
  }

  power(base: T, exponent: bigint): T {
    if (exponent < 0n) return this.divide(this.of(1), this.power(base, -exponent))
    if (exponent < 2n) return exponent === 1n ? base : this.of(1)
    const half = this.power(base, exponent / 2n)
    const even = this.multiply(half, half)
    return exponent % 2n ? this.multiply(even, base) : even
  }

  /** Applies any operator of a formula but a power or a function. */
  operate(op: Node['op'], args: T[]): T {
    const [a, b] = args as [T, T]
    if (op === 'add') return args.reduce((sum, term) => this.add(sum, term))
    if (op === 'mul') return args.reduce((product, factor) => this.multiply(product, factor))
    if (op === 'neg') return this.negate(a)
    if (op === 'div') return this.divide(a, b)
    if (op === 'percent') return this.divide(a, this.of(100))
    return op === 'degree' ? this.divide(this.multiply(a, this.pi), this.of(180)) : refuse('unreadable')
  }
}
