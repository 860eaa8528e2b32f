import type { Comparer } from '../algebra/compare.js'
import { fraction } from '../algebra/libraries.js'
import { Normalizer } from '../algebra/normal.js'
import { unlessRefused } from '../limits.js'
import { apply, integer, literal, minus, type Node, substitute, symbol, variablesOf } from '../syntax/tree.js'
import type { Condition, Value } from './values.js'

/** `y = 2x + 3` and `f(x) = 2x + 3` as equations, to set beside `2x - y + 3 = 0`. */
export function asCondition(value: Value): Condition | undefined {
  if (value.kind === 'condition') return value
  if (value.kind !== 'named' || value.value.kind !== 'scalar') return undefined
  const name = value.variable ? value.name : value.name.endsWith('(x)') && 'y'
  return name ? { kind: 'condition', relation: '=', difference: minus(symbol(name), value.value.formula) } : undefined
}

/** The sign of the constant that `a` is times `b`, or 0 if there is none. It is read off at one point, then checked. */
function signOfMultiple(a: Node, b: Node, comparer: Comparer): number {
  const names = variablesOf(a, b)
  for (const scale of [31n, 7n, 211n, -13n]) {
    const point = names.map((name, at): [string, Node] => [name, literal(fraction(17 + 6 * at * (at + 2), scale))])
    const [x, y] = [substitute(a, ...point), substitute(b, ...point)]
    const signs = unlessRefused(() => comparer.order(x, integer(0)) * comparer.order(y, integer(0)))
    if (!signs) continue
    return comparer.equal(apply('mul', a, y), apply('mul', b, x)) ? signs : 0
  }
  return 0
}

/** Conditions match if one is a constant multiple of the other: a positive one for inequalities. */
export function sameCondition(got: Condition, want: Condition, comparer: Comparer): boolean {
  if (got.relation !== want.relation) return false
  comparer.reach('symbolic')
  const [a, b] = [got.difference, want.difference]
  if (got.relation === '<' || got.relation === '<=') return signOfMultiple(a, b, comparer) > 0
  // An equation may also have its denominators cleared, as with y = 1/x and xy = 1.
  const algebra = new Normalizer(comparer.budget.half())
  const ratio = unlessRefused(() => algebra.rational({ top: algebra.form(a).top, bottom: algebra.form(b).top }))
  if (ratio && ratio.n !== 0n && algebra.transparent) return true
  return signOfMultiple(a, b, comparer) !== 0
}
