// Writes quantifiers out over a few objects. A model of the result is a model of the formulas, and is easy to find.
import { bind, type Formula, isBare, isQuantifier, named, node, signsOf } from '../formula.js'

const MAX_NODES = 10_000

const sizeOf = (formula: Formula, objects: number): number =>
  1 + formula.args.reduce((sum, arg) => sum + sizeOf(arg, objects), 0) * (isQuantifier(formula) ? objects : 1)

/** Undefined if the result would be too large. */
export function grounded(formulas: readonly Formula[], size: number): Formula[] | undefined {
  // No formula can hold a name with a bracket, so these constants are new.
  const objects = Array.from({ length: size }, (_, at) => named(`(${at})`))
  const terms = [...signsOf(formulas).values()].filter(({ isPredicate }) => !isPredicate)
  if (terms.some(({ arity }) => arity > 10)) return undefined
  const closures = terms.map(({ name, arity }) => {
    const variables = Array.from({ length: arity }, (_, at) => `x${at}`)
    const term = named(
      name,
      variables.map((variable) => named(variable)),
    )
    const isOne = node('or', ...objects.map((object) => node('=', term, object)))
    return variables.reduce((body, variable) => bind('forall', variable, body), isOne)
  })
  const all = [...formulas, ...closures]
  if (all.reduce((sum, formula) => sum + sizeOf(formula, size), 0) > MAX_NODES) return undefined

  const expand = (part: Formula, scope: ReadonlyMap<string, Formula>, isTerm: boolean): Formula => {
    if (isQuantifier(part)) {
      const cases = objects.map((object) => expand(part.args[0]!, new Map(scope).set(part.name, object), false))
      return node(part.op === 'forall' ? 'and' : 'or', ...cases)
    }
    if (isTerm && isBare(part)) return scope.get(part.name) ?? part
    return { ...part, args: part.args.map((arg) => expand(arg, scope, part.op === 'name' || part.op === '=')) }
  }
  return all.map((formula) => expand(formula, new Map(), false))
}
