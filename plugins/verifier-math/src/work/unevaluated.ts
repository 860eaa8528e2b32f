// Work that no question leaves to its reader: arithmetic to do, like terms to collect, an equation to solve.
// It asks less than simplest form does, so 6/8, √8 and (x + 1)(x + 2) all pass.
import type { Comparer } from '../algebra/compare.js'
import {
  contains,
  hasVariables,
  isDigits,
  isFormula,
  isFunction,
  isSymbol,
  isVariable,
  mentions,
  type Node,
  rewrite,
  shapeOf,
  uses,
  variablesOf,
} from '../syntax/tree.js'
import { hasBrackets, isFraction, isRational, isScientific, numberKindOf, unsigned } from './forms.js'
import { hasPlainValue, isSolved, termsAreUnlike } from './simplest.js'

/** A number as people write one. A fraction whose value is whole is a division left to do. */
function isNumeral(node: Node, comparer: Comparer): boolean {
  const bare = /^(?:neg|pm|mp|percent|degree)$/.test(node.op) ? node.args[0]! : node
  if (bare !== node) return !(node.op === 'neg' && bare.op === 'neg') && isNumeral(bare, comparer)
  if (node.op === 'number' || isScientific(node)) return true
  const [top, bottom] = node.args.map((part) => (/^(?:percent|degree)$/.test(part.op) ? part.args[0]! : unsigned(part)))
  const fraction = { ...node, args: [top, bottom] } as Node
  return node.op === 'div' && isFraction(fraction) && comparer.rational(fraction)?.d !== 1n
}

/** Rationals, roots and i, whose sums and products always work out to a short sum. */
const isAlgebraic = (node: Node): boolean =>
  !hasVariables(node) && !contains(node, (part) => isFunction(part.op) || isSymbol(part, 'pi') || isSymbol(part, 'e'))

function hasLikeFactors(factors: Node[]): boolean {
  const bare = factors.map(unsigned).flatMap((factor) => (factor.op === 'mul' ? factor.args.map(unsigned) : [factor]))
  const kinds = bare.flatMap((factor) => {
    const base = factor.op === 'pow' ? factor.args[0]! : factor
    return (
      numberKindOf(factor) ?? (isVariable(base) ? base.name : factor.op === 'add' && isAlgebraic(factor) ? 'sum' : [])
    )
  })
  return new Set(kinds).size < kinds.length
}

/** The standard form of a circle or an ellipse shows its squares, as in `x^2 + y^2 = 3^2`. */
const withoutSquares = (equation: Node): Node =>
  rewrite(equation, ({ op, args }) =>
    op === 'pow' && args.every(isDigits) && shapeOf(args[1]!) === '2/1' ? args[0] : undefined,
  )

export function isUnevaluated(node: Node, comparer: Comparer): boolean {
  if (node.args.length === 0 || isNumeral(node, comparer)) return false
  const isCurve = node.op === 'chain' && variablesOf(node).length > 1 && !isSolved(node)
  if ((isCurve ? withoutSquares(node) : node).args.some((arg) => isUnevaluated(arg, comparer))) return true
  const [a, b] = node.args as [Node, Node]
  const signless = isFormula(node) && !uses(node, 'degree', 'percent')
  if (signless && !hasVariables(node) && !mentions(node, 'infinity') && comparer.rational(node)) return true
  switch (node.op) {
    case 'add': {
      const plain = node.args.filter((term) => !hasBrackets(term) && unsigned(term).op !== 'add')
      return !termsAreUnlike(plain, comparer)
    }
    case 'mul':
      return hasLikeFactors(node.args)
    case 'div':
      return (isRational(a) && isRational(b)) || (isAlgebraic(node) && unsigned(b).op === 'add' && mentions(b, 'i'))
    case 'pow':
      return isDigits(unsigned(b)) && isAlgebraic(a)
    case 'sum':
    case 'prod':
      return true
    default:
      return isFunction(node.op) && hasPlainValue(node, comparer)
  }
}

/** How far its constants are from plain numbers: 2 with a function, as in cos 15°, and 1 with a power or a root. */
export function remoteness(tree: Node): number {
  const has = (test: (node: Node) => boolean): boolean => contains(tree, (part) => test(part) && !hasVariables(part))
  if (has(({ op }) => isFunction(op))) return 2
  return Number(has((part) => part.op === 'pow' && !isScientific(part)) || mentions(tree, 'e'))
}

/** A relation in one unknown that is still to be solved. `x - 3 = 0` and `|x| < 3` are as good as solved. */
export function isUnsolved(tree: Node): boolean {
  return contains(tree, (node) => {
    if (node.op !== 'chain' || variablesOf(node).length !== 1 || isSolved(node)) return false
    const [left, right] = node.args as [Node, Node]
    const isShift = left.op === 'add' && isVariable(left.args[0]!) && !hasVariables(...left.args.slice(1))
    if (isShift && node.relations.join() === '=' && isDigits(right) && right.value.equals(0)) return false
    return !node.args.some((side) => side.op === 'abs' && isVariable(side.args[0]!))
  })
}
