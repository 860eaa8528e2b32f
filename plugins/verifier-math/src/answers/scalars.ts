// Single values: their signs, units and percentages.
import type { Comparer } from '../algebra/compare.js'
import { refuse } from '../limits.js'
import {
  apply,
  integer,
  isFormula,
  isFunction,
  isSymbol,
  literal,
  mentions,
  minus,
  type Node,
  partsOf,
  rewrite,
  substitute,
  symbol,
  uses,
  variablesOf,
} from '../syntax/tree.js'
import { type Unit, unitOf } from '../syntax/units.js'
import { type Scalar, scalar, type Value } from './values.js'

const MAX_SIGNS = 4

/** Every reading of the ± signs. They are independent, unless a ∓ ties them together. */
export function expandSigns(node: Node): Node[] {
  if (!uses(node, 'pm', 'mp')) return [node]
  const count = partsOf(node).filter(({ op }) => op === 'pm').length
  const tied = uses(node, 'mp')
  if (!tied && count > MAX_SIGNS) refuse('too-complex')
  return Array.from({ length: tied ? 2 : 2 ** count }, (_, choice) => {
    let seen = 0
    const choose = (part: Node): Node | undefined => {
      if (part.op !== 'pm' && part.op !== 'mp') return undefined
      const flipped = Boolean((choice >> (tied ? 0 : seen++)) & 1) !== (part.op === 'mp')
      const inner = rewrite(part.args[0]!, choose)
      return flipped ? apply('neg', inner) : inner
    }
    return rewrite(node, choose)
  })
}

/** Degree signs outside functions mark the answer's unit. Inside one, they convert to radians. */
function withoutDegrees(node: Node): Node | undefined {
  let found = false
  const strip = (part: Node): Node | undefined => {
    if (isFunction(part.op)) return part
    found ||= part.op === 'degree'
    return part.op === 'degree' ? part.args[0] : undefined
  }
  const bare = rewrite(node, strip)
  return found ? bare : undefined
}

/** The number before a closing `%`, which also covers `-5%` and `100/3%`. */
function beforePercent(node: Node): Node | undefined {
  if (node.op === 'percent') return node.args[0]
  const open = node.op === 'neg' || (/^(?:div|mul)$/.test(node.op) && !uses(node.args[0]!, 'percent'))
  const last = open ? beforePercent(node.args.at(-1)!) : undefined
  return last && ({ ...node, args: [...node.args.slice(0, -1), last] } as Node)
}

export function readScalar(node: Node, unit?: Unit): Scalar {
  if (!isFormula(node)) refuse('unreadable')
  if (node.args.length === 0) return { ...scalar(node), unit }
  const share = beforePercent(node)
  if (share) return { ...scalar(share), percent: true }
  const angle = withoutDegrees(node)
  return angle ? { ...scalar(angle), unit: unit?.name ? unit : unitOf(['degree']) } : { ...scalar(node), unit }
}

/** Without its unit, degree sign or percent sign. */
export const bareFormula = (node: Node): Node => readScalar(node.op === 'quantity' ? node.args[0] : node).formula

const inRadians = ({ formula, unit }: Scalar): boolean =>
  unit?.name ? unit.name === 'radian' : mentions(formula, 'pi')

/** The constant of integration: a term of its own, whose letter no other term has. */
function constantIn(node: Node): string | undefined {
  if (node.op !== 'add' || variablesOf(node).length < 2) return undefined
  return ['C', 'c', 'K', 'C_1'].find((name) => {
    const terms = node.args.filter((term) => mentions(term, name))
    return terms.length === 1 && isSymbol(terms[0]!, name)
  })
}

/** Gives constants the reference's names: `+ c` and `+ K` are `+ C`, and an engineer's j is i. */
function alignConstant(got: Node, want: Node): Node {
  const isEngineers = mentions(want, 'i') && variablesOf(got, want).join() === 'j'
  const [from, to] = isEngineers ? ['j', 'i'] : [constantIn(got), constantIn(want)]
  return from && to && !mentions(got, to) && !mentions(want, from) ? substitute(got, [from, symbol(to)]) : got
}

export function sameScalar(got: Scalar, want: Scalar, comparer: Comparer): boolean {
  if (got.rounded && sameScalar(got.rounded, want, comparer)) return true
  const [a, b] = [alignConstant(got.formula, want.formula), want.formula]
  if (Boolean(got.percent) !== Boolean(want.percent)) {
    if ((got.percent ? want : got).unit?.name) return false
    if (comparer.equal(a, b)) return true
    return got.percent ? comparer.equal(apply('percent', a), b) : comparer.equal(a, apply('percent', b))
  }
  if (got.unit?.name === 'degree' && inRadians(want)) return comparer.equal(apply('degree', a), b)
  if (want.unit?.name === 'degree' && inRadians(got)) return comparer.equal(a, apply('degree', b))
  const [mine, theirs] = [got.unit, want.unit]
  if (!mine?.name || !theirs?.name || mine.name === theirs.name) return comparer.equal(a, b)
  if (mine.dimension === theirs.dimension) {
    return comparer.equal(apply('mul', a, literal(mine.scale)), apply('mul', b, literal(theirs.scale)))
  }
  // One may say more than the other: "dollars" and "dollars per hour", "degrees" and "Celsius".
  const [short, long] = [mine.name, theirs.name].sort((x, y) => x.length - y.length) as [string, string]
  const isTemperature = short === 'degree' && /^(?:celsius|fahrenheit)$/.test(long)
  return (long.startsWith(`${short} `) || long.endsWith(` ${short}`) || isTemperature) && comparer.equal(a, b)
}

/** The values that a formula takes as `counter` runs over the integers, if they are evenly spaced. */
export function familyOf({ formula: bare, unit }: Scalar, counter: string, comparer: Comparer): Value | undefined {
  const formula = unit?.name === 'degree' ? apply('degree', bare) : bare
  const at = (k: number): Node => substitute(formula, [counter, integer(k)])
  const [start, period] = [at(0), minus(at(1), at(0))]
  const even = comparer.equal(formula, apply('add', start, apply('mul', period, symbol(counter))))
  return even ? { kind: 'family', start, period } : undefined
}

/** The components of `2i + 3j - k`. */
export function componentsOf({ formula }: Scalar, length: number, comparer: Comparer): Scalar[] | undefined {
  const axes = ['i', 'j', 'k'].slice(0, length)
  if (!mentions(formula, 'j') && !mentions(formula, 'k')) return undefined
  const parts = axes.map((axis) =>
    substitute(formula, ...axes.map((name): [string, Node] => [name, integer(Number(name === axis))])),
  )
  const sum = apply('add', ...parts.map((part, at) => apply('mul', part, symbol(axes[at]!))))
  return comparer.equal(formula, sum) ? parts.map(scalar) : undefined
}
