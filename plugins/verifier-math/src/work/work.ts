// Whether an answer of the right value has done the work that the task asks for.
import { Comparer } from '../algebra/compare.js'
import { type Reading, read } from '../answers/interpret.js'
import { inOrder, sameValue } from '../answers/match.js'
import { type Value, withoutName } from '../answers/values.js'
import { attempt, unlessRefused } from '../limits.js'
import type { Hints, Token } from '../syntax/token.js'
import { contains, hasVariables, isVariable, type Node, rewrite, sidesOf, variablesOf } from '../syntax/tree.js'
import { canonical, hasBrackets, isFraction, notationOf, outlineOf } from './forms.js'
import { isSimplest, isSolved } from './simplest.js'
import { isUnevaluated, isUnsolved, remoteness } from './unevaluated.js'

export interface Demands {
  simplest: boolean
  question: string
  /** Those of the question. */
  formulas(): Token[][]
  hints: Hints
  tolerance: number
}

const SIMPLIFY = /simplif|simplest|lowest terms|\breduced?\b|rationali[sz]e/i
const RESHAPE =
  /\b(?:expand|factor|multiply out|distribut|complet\w+ the square|partial fraction)|\b(?:vertex|standard) form/i
const ORDER =
  /(?:ascending|descending|increasing|decreasing) order|from (?:the )?(?:least|smallest|lowest|greatest|largest|highest) to|\bsort\b|in (?:that|this) order/i
const CONVERT =
  /\b(?:convert|express|(?:re)?write|change|factor|as an?|equivalent|how many|what (?:percent|fraction|decimal))|\b(?:in|to|into) (?:[a-z]{1,3}|[a-z]+s|scientific)\b\W*(?:$|notation)/i

/** What a statement ends on: the 84 of `12 × 7 = 84`, the 3 of `f(2) = 3`, the √2 of `√2 ≈ 1.41`. Equations stay whole. */
function resultOf(tree: Node, isRounded: boolean): Node {
  return rewrite(tree, (node) => {
    if (node.op !== 'chain' || !node.relations.every((relation) => /^[=~]$/.test(relation))) return undefined
    const [first, second] = node.args as [Node, Node]
    const isNamed = first.op === 'label' || (first.op === 'symbol' && !variablesOf(second).includes(first.name))
    if (!isNamed && node.args.length === 2 && hasVariables(node)) return undefined
    const rounds = node.relations.indexOf('~', Number(isNamed))
    const result = resultOf(node.args.at(isRounded || rounds < 0 ? -1 : rounds)!, isRounded)
    return isNamed && isVariable(first) ? { op: 'chain', relations: ['='], args: [first, result] } : result
  })
}

const isAssignment = (node: Node): boolean =>
  sidesOf(node, '=').length > 0 && isVariable(node.args[0]!) && isSolved(node)
const unnamed = (node: Node): Node => (isAssignment(node) ? node.args[1]! : node)

/** Without a unit, a noun, a degree sign or a percent sign. */
const magnitudeOf = (node: Node): Node =>
  /^(?:quantity|percent|degree)$/.test(node.op) ? magnitudeOf(node.args[0]!) : node

/** The question's own formulas that equal the reference, and are written otherwise. Rewriting those is the task. */
function givensOf(want: Reading, wanted: Node, { formulas, hints, tolerance }: Demands): Node[] {
  const comparer = new Comparer(tolerance)
  return formulas().flatMap((tokens) => {
    const given = unlessRefused(() => read(tokens, hints, comparer))
    if (!given || !unlessRefused(() => sameValue(given.value, want.value, comparer))) return []
    const tree = resultOf(given.tree, false)
    const isBare = notationOf(tree) !== notationOf(wanted) && canonical(tree) === canonical(magnitudeOf(wanted))
    return isBare || canonical(unnamed(tree)) === canonical(unnamed(wanted)) ? [] : [tree]
  })
}

function hasOutline(got: Node, want: Node): boolean {
  const [mine, theirs] = [outlineOf(got), outlineOf(want)]
  if (theirs.terms > 1)
    return mine.terms > 1 && hasBrackets(got) === hasBrackets(want) && mine.mentions <= theirs.mentions
  return mine.terms === 1 && mine.factors >= theirs.factors && mine.multiples >= theirs.multiples
}

/** Whether `got` has the form that turns `given` into the reference. */
function isRewritten(got: Node, want: Node, given: Node, { question }: Demands, comparer: Comparer): boolean {
  const subjectOf = (node: Node): string => (isAssignment(node) ? canonical(node.args[0]!) : '')
  if (given.op === 'chain' && !(isAssignment(given) && subjectOf(given) === subjectOf(want))) {
    const isOtherSubject = isAssignment(got) && isAssignment(want) && subjectOf(got) !== subjectOf(want)
    return canonical(got) !== canonical(given) && isSolved(got) === isSolved(want) && !isOtherSubject
  }
  if (got.op === 'chain' && !isAssignment(got)) return isSolved(got) || !isSolved(want)
  const [mine, theirs, start] = [unnamed(got), unnamed(want), unnamed(given)]
  const isTidy = isSimplest(start, comparer)
  // A number in a question may equal the answer by chance.
  if (isTidy && notationOf(start) !== 'formula' && !CONVERT.test(question)) return true
  if (canonical(mine) === canonical(start)) return false
  const notations = [notationOf(mine), notationOf(theirs)]
  const isNumber = !hasVariables(theirs)
  if (isTidy && isNumber && notations.some((name) => name !== 'formula')) return notations[0] === notations[1]
  if (isNumber && notations[0] === 'scientific') return true
  const isReshaped = isTidy || RESHAPE.test(question)
  if (isReshaped && !hasOutline(mine, theirs)) return false
  const isProduct = isReshaped && outlineOf(theirs).factors > 1
  return isProduct || isSimplest(mine, comparer) || !isSimplest(theirs, comparer)
}

const isOutOfOrder = (got: Value, want: Value, comparer: Comparer): boolean =>
  got.kind === 'collection' &&
  want.kind === 'collection' &&
  want.link !== 'set' &&
  !inOrder(got.items, want.items, comparer)

/** The reason why an answer that equals the reference does not count, if there is one. */
export function workLeft(got: Reading, want: Reading, demands: Demands): string | undefined {
  const comparer = new Comparer(demands.tolerance)
  const value = withoutName(got.value)
  const isRounded = value.kind === 'scalar' && !!value.rounded && sameValue(value.rounded, want.value, comparer)
  const [mine, theirs] = [resultOf(got.tree, isRounded), resultOf(want.tree, false)]
  // The reference's own form, such as 2^{100}, is always finished.
  const own = unnamed(theirs)
  if ([own, magnitudeOf(own)].map(canonical).includes(canonical(unnamed(mine)))) return undefined

  if (ORDER.test(demands.question) && isOutOfOrder(got.value, want.value, comparer)) return 'wrong-order'
  const isSimple = (tree: Node): boolean => attempt(() => isSimplest(tree, comparer)) === true
  if (demands.simplest && !(isSimple(mine) && (isSolved(mine) || !isSolved(theirs)))) return 'not-simplest'
  const isLeft = (tree: Node): boolean => attempt(() => isUnevaluated(tree, comparer)) !== false
  const isConstant = !contains(own, isVariable)
  if (isLeft(mine) && !isLeft(theirs) && !(want.value.kind === 'ratio' && isFraction(mine))) return 'unevaluated'
  if (isConstant && remoteness(mine) > remoteness(theirs) && !isLeft(theirs)) return 'unevaluated'
  if (isUnsolved(mine) && isSolved(theirs)) return 'unevaluated'
  const areScalars = got.value.kind === 'scalar' && want.value.kind === 'scalar'
  if (isConstant && areScalars && variablesOf(unnamed(mine)).some((name) => name !== 'j')) return 'unevaluated'
  if (!demands.question) return undefined
  if (SIMPLIFY.test(demands.question) && isSimple(theirs) && !isSimple(mine)) return 'not-simplest'
  const fits = (given: Node): boolean => attempt(() => isRewritten(mine, theirs, given, demands, comparer)) === true
  return givensOf(want, theirs, demands).every(fits) ? undefined : 'not-rewritten'
}
