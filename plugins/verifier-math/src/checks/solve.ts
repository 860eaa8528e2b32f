// All the solutions of an equation in one unknown: each one true, and none missing.

import { BadTask } from '@rlvr/answers'
import type { Comparer } from '../algebra/compare.js'
import type { Complex } from '../algebra/complex.js'
import { Evaluator } from '../algebra/evaluate.js'
import { Normalizer } from '../algebra/normal.js'
import { atomsOf, constant, monomial, type Polynomial, type Quotient } from '../algebra/polynomial.js'
import { coefficientsOf, rootsOf } from '../algebra/univariate.js'
import { Interpreter } from '../answers/interpret.js'
import type { Value } from '../answers/values.js'
import { attempt, type Judge, Refusal, refuse } from '../limits.js'
import { parse } from '../syntax/parse.js'
import { NO_HINTS } from '../syntax/token.js'
import { hasVariables, integer, isFormula, minus, type Node, sidesOf, substitute } from '../syntax/tree.js'
import { isUnevaluated } from '../work/unevaluated.js'
import { type Fields, fromTask, hintsFor, treeIn, variableIn } from './fields.js'

/** Multiplies `a + b·r` by `a - b·r`, which removes the radical r and keeps every root. */
function withoutRadical(polynomial: Polynomial, radical: string, square: Quotient, algebra: Normalizer): Polynomial {
  const parts = [constant(0), constant(0)] as [Quotient, Quotient]
  for (const { coefficient, powers } of polynomial.values()) {
    const power = powers.get(radical) ?? 0
    const rest = monomial(coefficient, new Map([...powers].filter(([name]) => name !== radical)))
    parts[power % 2] = algebra.add(parts[power % 2]!, algebra.multiply(rest, algebra.power(square, BigInt(power >> 1))))
  }
  const [a, b] = parts
  if (b.top.size === 0) return a.top
  return algebra.subtract(algebra.power(a, 2n), algebra.multiply(algebra.power(b, 2n), square)).top
}

/** The roots of a polynomial that vanishes at every solution, less those that fail the equation itself. */
function solutionsOf([left, right]: [Node, Node], variable: string, evaluator: Evaluator, real: boolean): Complex[] {
  const { field } = evaluator
  const algebra = new Normalizer(field.budget)
  let polynomial = algebra.form(minus(left, right)).top
  for (const [radical, square] of [...algebra.radicals].reverse()) {
    // |z|² is not z² off the real line.
    if (!real && radical.startsWith('#')) break
    if (atomsOf(polynomial).includes(radical)) polynomial = withoutRadical(polynomial, radical, square, algebra)
  }
  const coefficients = coefficientsOf(polynomial, variable, field.budget)
  if (!coefficients?.length) {
    throw new BadTask(
      'bad-task',
      'The check "solve" takes polynomials, fractions, square roots and absolute values, with finitely many solutions. Give this task a reference instead.',
    )
  }
  return rootsOf(coefficients, field.wider())
    .map((root) => field.rounded(root))
    .filter((root) => {
      if (real && !root.im.isZero()) return false
      const point = new Map([[variable, root]])
      const holds = attempt(() => field.equal(evaluator.value(left, point), evaluator.value(right, point)))
      return holds instanceof Refusal ? holds.fault !== 'undefined' && refuse(holds.fault) : holds
    })
}

function candidatesIn(value: Value, variable: string): Node[] {
  if (value.kind === 'scalar' && !value.percent && !hasVariables(value.formula)) return [value.formula]
  if (value.kind === 'named' && (!value.variable || value.name.split('_')[0] === variable))
    return candidatesIn(value.value, variable)
  const items = value.kind === 'collection' || value.kind === 'system' ? value.items : refuse('unreadable')
  return items.flatMap((item) => candidatesIn(item, variable))
}

export function solve(fields: Fields, comparer: Comparer): Judge {
  const tree = treeIn(fields, 'equation', NO_HINTS)
  const [left = tree, right = integer(0)] = sidesOf(tree, '=')
  const sides: [Node, Node] = [left, right]
  const variable = variableIn(fields, tree)
  const over = fields.over ?? 'reals'
  if (over !== 'reals' && over !== 'complex')
    throw new BadTask('bad-task', 'The field "over" must be "reals" or "complex".')
  const evaluator = fromTask('equation', () => comparer.evaluator(sides, over === 'reals'))
  const solutions = fromTask('equation', () =>
    sides.every(isFormula) ? solutionsOf(sides, variable, evaluator, over === 'reals') : refuse('unreadable'),
  )
  const { field } = evaluator
  return (answer) => {
    const found = new Set<Complex>()
    const candidates = candidatesIn(new Interpreter(comparer).read(parse(answer, hintsFor(tree))), variable)
    for (const candidate of candidates) {
      const value = new Evaluator(field, false).value(candidate)
      const solution = solutions.find((root) => field.equal(value, root))
      const at = (side: Node): Node => substitute(side, [variable, candidate])
      // Putting it in tells a long decimal from the root itself.
      if (!solution || !comparer.equal(at(left), at(right))) return 'not-a-solution'
      found.add(solution)
    }
    comparer.reach('numeric')
    if (found.size < solutions.length) return 'missing-solutions'
    return candidates.some((candidate) => isUnevaluated(candidate, comparer)) ? 'unevaluated' : 'match'
  }
}
