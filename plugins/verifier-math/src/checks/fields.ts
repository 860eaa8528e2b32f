// What the checks read from a task and from an answer.

import { BadTask } from '@rlvr/answers'
import type { Json } from '@rlvr/core'
import type { Comparer } from '../algebra/compare.js'
import { attempt, Refusal, refuse } from '../limits.js'
import { parse } from '../syntax/parse.js'
import { type Hints, NO_HINTS } from '../syntax/token.js'
import { isFormula, mentions, type Node, shapeOf, sidesOf, variablesOf } from '../syntax/tree.js'

export type Fields = Readonly<Record<string, Json>>

/** Runs work on the task alone, so that a refusal is the task's fault. */
export function fromTask<T>(field: string, work: () => T): T {
  const result = attempt(work)
  if (result instanceof Refusal) throw new BadTask('bad-task', `The task's "${field}" is ${result.fault}.`)
  return result
}

export function treeIn(fields: Fields, field: string, hints: Hints): Node {
  const text = fields[field]
  if (typeof text !== 'string' && typeof text !== 'number') {
    throw new BadTask('bad-task', `The check "${fields.check}" needs the field "${field}", as a string.`)
  }
  return fromTask(field, () => parse(String(text), hints))
}

/** The formula in `2x`, `f'(x) = 2x` or `(x+1)^2 = x^2 + 2x + 1`, where the left side must be a name or `given`. */
export function formulaIn(tree: Node, given?: Node): Node {
  const [left, right] = sidesOf(tree, '=')
  const named = left?.op === 'label' || (left?.op === 'symbol' && !mentions(right!, left.name))
  const formula = named || (left && given && shapeOf(left) === shapeOf(given)) ? right! : tree
  return isFormula(formula) ? formula : refuse('unreadable')
}

export function expressionIn(fields: Fields, hints: Hints, comparer: Comparer): Node {
  const tree = treeIn(fields, 'expression', hints)
  return fromTask('expression', () => {
    const formula = formulaIn(tree)
    comparer.demandValue(formula)
    return formula
  })
}

/** The field `variable`, else the only variable, else x. */
export function variableIn({ variable }: Fields, formula: Node): string {
  if (variable === undefined || variable === null) {
    const names = variablesOf(formula)
    if (names.length <= 1 || names.includes('x')) return names.length === 1 ? names[0]! : 'x'
    throw new BadTask('bad-task', `The task has the variables ${names.join(', ')}. Name one in the field "variable".`)
  }
  return fromTask('variable', () => {
    const tree = parse(String(variable))
    return tree.op === 'symbol' ? tree.name : refuse('unreadable')
  })
}

export const hintsFor = (formula: Node, base: Hints = NO_HINTS): Hints => ({
  ...base,
  variables: new Set(variablesOf(formula)),
  euler: mentions(formula, 'e'),
})
