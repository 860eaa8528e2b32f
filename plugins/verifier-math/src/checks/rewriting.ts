// Checks that the answer equals the task's expression and has the form that was asked for.

import { BadTask } from '@rlvr/answers'
import type { Comparer } from '../algebra/compare.js'
import { contentIn, degreeOf, isPrime } from '../algebra/factors.js'
import { Normalizer } from '../algebra/normal.js'
import { atomsOf, isConstant, type Polynomial } from '../algebra/polynomial.js'
import type { Judge } from '../limits.js'
import { parse } from '../syntax/parse.js'
import { NO_HINTS } from '../syntax/token.js'
import { hasVariables, isDigits, type Node, size, variablesOf } from '../syntax/tree.js'
import { hasBrackets } from '../work/forms.js'
import { isSimplest } from '../work/simplest.js'
import { expressionIn, type Fields, formulaIn, fromTask, hintsFor } from './fields.js'

function factorsOf(node: Node): Node[] {
  const [a, b] = node.args as [Node, Node]
  if (node.op === 'mul' || node.op === 'neg') return node.args.flatMap(factorsOf)
  const repeated = (node.op === 'pow' && isDigits(b)) || (node.op === 'div' && !hasVariables(b))
  return repeated ? factorsOf(a) : [node]
}

/** Undefined unless it is a polynomial in its variables with rational coefficients. */
function polynomialOf(node: Node, algebra: Normalizer): Polynomial | undefined {
  const { top, bottom } = algebra.form(node)
  const variables = variablesOf(node)
  return isConstant(bottom) && atomsOf(top).every((name) => variables.includes(name)) ? top : undefined
}

/** Complete over the rationals, with any common number taken out. */
export function factor(fields: Fields, comparer: Comparer): Judge {
  const given = expressionIn(fields, NO_HINTS, comparer)
  const algebra = new Normalizer(comparer.budget)
  const whole = fromTask('expression', () => polynomialOf(given, algebra))
  if (!whole || degreeOf(whole) === 0) {
    throw new BadTask('bad-task', 'The check "factor" needs a polynomial with rational coefficients.')
  }
  const integral = contentIn(whole, algebra).d === 1n
  return (answer) => {
    const got = formulaIn(parse(answer, hintsFor(given)), given)
    if (!comparer.equal(got, given)) return 'mismatch'
    const complete = factorsOf(got).every((part) => {
      const polynomial = polynomialOf(part, algebra)
      if (!polynomial || isConstant(polynomial)) return polynomial !== undefined
      if (integral && !contentIn(polynomial, algebra).equals(1)) return false
      return isSimplest(part, comparer) && isPrime(polynomial, algebra)
    })
    return complete ? 'match' : 'not-factored'
  }
}

/** In simplest form. If the question already looks so, the answer must be shorter, or multiplied out. */
export function simplify(fields: Fields, comparer: Comparer): Judge {
  const given = expressionIn(fields, NO_HINTS, comparer)
  const looksSimple = fromTask('expression', () => isSimplest(given, comparer))
  return (answer) => {
    const got = formulaIn(parse(answer, hintsFor(given)), given)
    if (!comparer.equal(got, given)) return 'mismatch'
    const progress = !looksSimple || size(got) < size(given) - 1 || (hasBrackets(given) && !hasBrackets(got))
    return progress && isSimplest(got, comparer) ? 'match' : 'not-simplest'
  }
}
