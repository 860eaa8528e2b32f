// A proposed solution is checked by exact arithmetic, with no solver.
import type { Formula } from '../formula.js'

export type Value = boolean | bigint

/** The formula's types have been checked, and every variable has a value. */
export function evaluate({ op, name, args }: Formula, values: ReadonlyMap<string, Value>): Value {
  const all = args.map((arg) => evaluate(arg, values))
  const [left, right] = all as [bigint, bigint]
  switch (op) {
    case 'number':
      return BigInt(name)
    case 'true':
    case 'false':
      return op === 'true'
    case 'not':
      return !left
    case 'and':
      return all.every(Boolean)
    case 'or':
      return all.some(Boolean)
    case 'implies':
      return !left || right
    case 'xor':
      return left !== right
    case 'iff':
    case '=':
      return left === right
    case '<':
      return left < right
    case '≤':
      return left <= right
    case '+':
      return left + right
    case '-':
      return left - right
    case '*':
      return left * right
    default:
      if (args.length === 0) return values.get(name)!
      if (name === 'abs') return left < 0n ? -left : left
      return name === 'count' ? BigInt(all.filter(Boolean).length) : new Set(all).size === all.length
  }
}
