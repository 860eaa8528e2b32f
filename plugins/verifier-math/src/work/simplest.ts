// Simplest form: nothing in the answer is left to work out.
import type { Comparer } from '../algebra/compare.js'
import { shareFactor } from '../algebra/factors.js'
import { Normalizer } from '../algebra/normal.js'
import { factorize } from '../algebra/rational.js'
import {
  contains,
  hasVariables,
  isDigits,
  isFunction,
  isSymbol,
  isVariable,
  type Node,
  shapeOf,
  variablesOf,
} from '../syntax/tree.js'
import { isRational, isSurd, numberKindOf, unsigned } from './forms.js'

const is = (node: Node, value: number): boolean => node.op === 'number' && node.value.equals(value)
const withPlus = (node: Node): Node =>
  ({ ...node, op: /^(?:pm|mp)$/.test(node.op) ? 'add' : node.op, args: node.args.map(withPlus) }) as Node

/** No two terms would combine, even once they are multiplied out. */
export function termsAreUnlike(terms: Node[], comparer: Comparer): boolean {
  const algebra = new Normalizer(comparer.budget)
  const keys = terms.flatMap((term) => {
    const { top, bottom } = algebra.form(withPlus(term))
    const [lead] = bottom.values()
    const below = [...bottom].map(([key, { coefficient }]) => key + coefficient.div(lead!.coefficient).toFraction())
    // A zero would combine with anything, so it repeats a key.
    return top.size === 0 ? ['', ''] : [...top.keys()].map((key) => `${key}|${below}`)
  })
  return new Set(keys).size === keys.length && terms.every((term) => unsigned(term).op !== 'add')
}

function factorsAreUnlike(factors: Node[]): boolean {
  const bare = factors.map(unsigned)
  if (bare.some((factor) => is(factor, 0) || is(factor, 1)) || factors.slice(1).some(({ op }) => op === 'neg'))
    return false
  const flat = bare.flatMap((factor) => (factor.op === 'mul' ? factor.args : [factor]))
  const kinds = flat.map((factor) => numberKindOf(factor) ?? shapeOf(factor.op === 'pow' ? factor.args[0]! : factor))
  return new Set(kinds).size === kinds.length
}

function isReduced(top: Node, bottom: Node, comparer: Comparer): boolean {
  const untidy = (part: Node): boolean => part.op === 'div' || (part.op === 'number' && !isDigits(part))
  const nested = (part: Node): boolean => untidy(part) || (/^(?:add|mul|neg)$/.test(part.op) && part.args.some(nested))
  if (is(bottom, 1) || is(top, 0) || bottom.op === 'neg' || nested(top) || nested(bottom)) return false
  if (contains(bottom, (part) => isSurd(part) || isSymbol(part, 'i'))) return false
  const algebra = new Normalizer(comparer.budget)
  return !shareFactor(algebra.form(withPlus(top)).top, algebra.form(withPlus(bottom)).top, algebra)
}

function isLowestPower(base: Node, exponent: Node, comparer: Comparer): boolean {
  if (is(exponent, 0) || is(exponent, 1) || is(base, 1) || (base.op === 'pow' && isDigits(exponent))) return false
  if (isSymbol(base, 'i')) return false
  if (!isRational(base) || !isRational(exponent)) return true
  const index = comparer.rational(exponent)!
  if (!isDigits(base) || index.n !== 1n || index.s < 0n || index.d === 1n) return false
  return [...factorize(base.value.n, comparer.budget).values()].every((count) => count < index.d) && !is(base, 0)
}

/** Whether a function of constants has a value that one is expected to know, as `sin(π/6)` or `5!` has. */
export function hasPlainValue(node: Node, comparer: Comparer): boolean {
  if (hasVariables(node)) return false
  if (!/^(?:ln|a?(?:sin|cos|tan|cot|sec|csc))$/.test(node.op)) return true
  const evaluator = comparer.evaluator([node])
  const { field } = evaluator
  const value = evaluator.value(node)
  const measure = node.op.startsWith('a') ? field.divide(value, field.pi) : field.multiply(value, value)
  return field.integer(field.multiply(measure, field.of(12))) !== undefined
}

export function isSimplest(node: Node, comparer: Comparer): boolean {
  const [a, b] = node.args as [Node, Node]
  // Only the end of "12 × 7 = 84" is the answer.
  const isWorking = node.op === 'chain' && node.relations.every((relation) => relation === '=')
  if (isWorking && (node.args.length > 2 || !hasVariables(node))) return isSimplest(node.args.at(-1)!, comparer)
  if (!node.args.every((arg) => isSimplest(arg, comparer))) return false
  switch (node.op) {
    case 'number': {
      const [, top, bottom] = /(\d+)\/(\d+)$/.exec(node.written) ?? []
      return !bottom || (BigInt(bottom) === node.value.d && top !== '0')
    }
    case 'neg':
      return a.op !== 'neg' && !(a.op === 'div' && a.args[0]!.op === 'neg') && !is(a, 0)
    case 'add':
      return termsAreUnlike(node.args, comparer)
    case 'mul':
      return factorsAreUnlike(node.args)
    case 'div':
      return isReduced(a, b, comparer)
    case 'pow':
      return isLowestPower(a, b, comparer)
    case 'ratio':
      return node.args.length > 2 || is(b, 1) || !node.args.every(isDigits) || isReduced(a, b, comparer)
    case 'sum':
    case 'prod':
      return false
    default:
      return !isFunction(node.op) || !hasPlainValue(node, comparer)
  }
}

function standsAlone(side: Node, _: number, sides: Node[]): boolean {
  if (!isVariable(side)) return side.op === 'label' || side.op === '()'
  return !variablesOf(...sides.filter((other) => other !== side)).includes(side.name)
}

/** Whether each relation has its unknown alone on one side, as `x > 3` has and `2x > 6` has not. */
export const isSolved = (tree: Node): boolean =>
  !contains(tree, (node) => node.op === 'chain' && hasVariables(node) && !node.args.some(standsAlone))
