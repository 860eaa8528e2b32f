import type { Comparer } from '../algebra/compare.js'
import { differentiate } from '../algebra/derivative.js'
import { samplesFor } from '../algebra/points.js'
import { attempt, type Judge, Refusal, refuse, unlessRefused } from '../limits.js'
import { parse } from '../syntax/parse.js'
import { type Hints, NO_HINTS } from '../syntax/token.js'
import { type Node, variablesOf } from '../syntax/tree.js'
import { expressionIn, type Fields, formulaIn, fromTask, hintsFor, variableIn } from './fields.js'

const CALCULUS: Hints = { ...NO_HINTS, naturalLog: true }

export function derivative(fields: Fields, comparer: Comparer): Judge {
  const given = expressionIn(fields, CALCULUS, comparer)
  const variable = variableIn(fields, given)
  const slope = fromTask('expression', () => differentiate(given, variable, comparer.budget))
  return (answer) => (comparer.equal(formulaIn(parse(answer, hintsFor(given, CALCULUS))), slope) ? 'match' : 'mismatch')
}

/** Whether `got` has a value wherever `given` has one. ln x has none for half the domain of 1/x. */
function coversDomain(got: Node, given: Node, comparer: Comparer): boolean {
  const evaluator = comparer.evaluator([got, given], true)
  let checked = 0
  for (const { point } of samplesFor([got, given], evaluator)) {
    if (!unlessRefused(() => evaluator.value(given, point))) continue
    const value = attempt(() => evaluator.value(got, point))
    if (value instanceof Refusal && value.fault === 'undefined') return false
    if (++checked === 6) break
  }
  return !comparer.budget.spent || refuse('too-complex')
}

/** Any constant may be added, or none. */
export function antiderivative(fields: Fields, comparer: Comparer): Judge {
  const given = expressionIn(fields, CALCULUS, comparer)
  const variable = variableIn(fields, given)
  return (answer) => {
    const got = formulaIn(parse(answer, hintsFor(given, CALCULUS)))
    if (variablesOf(got).filter((name) => name !== variable && !variablesOf(given).includes(name)).length > 1)
      return 'mismatch'
    if (!comparer.equal(differentiate(got, variable, comparer.budget), given)) return 'mismatch'
    return coversDomain(got, given, comparer) ? 'match' : 'smaller-domain'
  }
}
