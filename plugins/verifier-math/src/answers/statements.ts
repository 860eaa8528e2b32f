// Equations, inequalities and memberships.
import type { Comparer } from '../algebra/compare.js'
import { refuse } from '../limits.js'
import {
  apply,
  contains,
  hasVariables,
  infinitySign,
  isFormula,
  isVariable,
  mentions,
  minus,
  type Node,
  type Relation,
} from '../syntax/tree.js'
import { sameValue } from './match.js'
import { asRegion, combine, complement, everything, solveLinear } from './regions.js'
import { bareFormula } from './scalars.js'
import type { Condition, Named, Value } from './values.js'

type Chain = Node & { op: 'chain' }

/** Reads the sides of a statement. */
export type Reader = { comparer: Comparer; read(node: Node): Value }

/** How far the decimal after `≈` may be from the value, as a share of it. Beyond that it is a second answer. */
const ROUNDING = 0.05

function named(subject: Node, value: Value): Named {
  const name = 'name' in subject ? subject.name : refuse('unreadable')
  return { kind: 'named', name, variable: subject.op === 'symbol', value }
}

/** Whether `subject = other` gives a name its value. `x = 2x - 5` does not. */
const names = (subject: Node, other: Node): boolean =>
  subject.op === 'label' ||
  (subject.op === 'symbol' && !/^(?:pi|infinity)$/.test(subject.name) && !mentions(other, subject.name))

function condition(left: Node, relation: Relation, right: Node): Condition {
  if (relation === '~' || relation === 'in' || relation === 'notin') refuse('unreadable')
  const [a, b] = [bareFormula(left), bareFormula(right)]
  if (!hasVariables(a, b)) refuse('unreadable')
  if (relation === '>' || relation === '>=') {
    return { kind: 'condition', relation: relation === '>' ? '<' : '<=', difference: minus(b, a) }
  }
  return { kind: 'condition', relation, difference: minus(a, b) }
}

/** `6/8 = 3/4 ≈ 0.8` states one value, provided that each step holds. */
function restated(sides: Node[], relations: Relation[], reader: Reader): Value {
  const { comparer } = reader
  const values = sides.map((side) => reader.read(side))
  let result = values[0]!
  for (const [at, relation] of relations.entries()) {
    const next = values[at + 1]!
    if (sameValue(next, result, comparer)) {
      // "1/4 = 25%" has both readings of the percentage.
      if (!(result.kind === 'scalar' && result.percent)) result = next
    } else if (relation === '~' && next.kind === 'scalar' && result.kind === 'scalar') {
      const scale = (value: typeof next): Node => (value.percent ? apply('percent', value.formula) : value.formula)
      if (!comparer.near(scale(next), scale(result), ROUNDING)) refuse('unreadable')
      result = { ...result, rounded: next }
    } else refuse('unreadable')
  }
  return result
}

function readEquation({ args, relations }: Chain, reader: Reader): Value {
  const [first, second] = args as [Node, Node]
  const last = args.at(-1)!
  if (args.length > 2 && args.slice(0, -1).every(isVariable) && !hasVariables(last)) {
    return { kind: 'system', items: args.slice(0, -1).map((unknown) => named(unknown, reader.read(last))) }
  }
  if (names(first, second)) return named(first, restated(args.slice(1), relations.slice(1), reader))
  if (args.length === 2 && isVariable(second) && names(second, first)) return named(second, reader.read(first))
  if (first.op === '()' && first.args.every(isVariable) && args.length === 2) {
    const value = reader.read(second)
    if (value.kind !== 'sequence' || value.items.length !== first.args.length) return refuse('unreadable')
    return { kind: 'system', items: first.args.map((unknown, at) => named(unknown, value.items[at]!)) }
  }
  const isEquation = args.length === 2 && hasVariables(...args) && isFormula(first)
  return isEquation ? condition(first, '=', second) : restated(args, relations, reader)
}

function readMembership({ args, relations }: Chain, reader: Reader): Value {
  const [element, set] = args as [Node, Node]
  if (relations.join() === 'in' && element.op === '()' && set.op === 'set') return reader.read(set)
  if (args.length > 2 || !names(element, set)) refuse('unreadable')
  const value = reader.read(set)
  if (relations[0] === 'in' && value.kind === 'collection' && value.items.length > 0) return named(element, value)
  const region = value.kind === 'scalar' ? undefined : asRegion(named(element, value), reader.comparer)
  if (relations[0] === 'in') return region ?? named(element, value)
  return region ? complement(region) : refuse('unreadable')
}

export function readChain(chain: Chain, reader: Reader): Value {
  const { args, relations } = chain
  if (relations.every((relation) => relation === '=' || relation === '~')) return readEquation(chain, reader)
  if (relations[0] === 'in' || relations[0] === 'notin') return readMembership(chain, reader)
  const links = relations.flatMap((relation, at) => {
    const [left, right] = args.slice(at) as [Node, Node]
    const [low, high] = relation === '<' ? [left, right] : [right, left]
    // "x < ∞" says nothing.
    const vacuous = /^[<>]$/.test(relation) && (infinitySign(high) > 0 || infinitySign(low) < 0)
    return vacuous ? [] : [condition(left, relation, right)]
  })
  if (links.length === 0) return args.some((arg) => contains(arg, isVariable)) ? everything() : refuse('unreadable')
  const regions = links.map((link) => solveLinear(link, reader.comparer))
  const region = regions.every((part) => part !== undefined) && combine(regions, 'every')
  return region || (links.length === 1 ? links[0]! : { kind: 'collection', link: 'and', items: links })
}
