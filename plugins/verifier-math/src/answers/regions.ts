// Sets of real numbers: intervals, their unions, and inequalities in one variable.
import type { Comparer } from '../algebra/compare.js'
import { differentiate } from '../algebra/derivative.js'
import { HOLDS } from '../algebra/evaluate.js'
import { Normalizer } from '../algebra/normal.js'
import { atomsOf } from '../algebra/polynomial.js'
import { unlessRefused } from '../limits.js'
import {
  apply,
  hasVariables,
  integer,
  mentions,
  minus,
  type Node,
  partsOf,
  type Relation,
  rewrite,
  substitute,
  variablesOf,
} from '../syntax/tree.js'
import type { Condition, Region, Value } from './values.js'

export const everything = (): Region => ({ kind: 'region', cuts: [], has: () => true })

const ray = (cut: Node, relation: Relation, variable?: string): Region => ({
  kind: 'region',
  cuts: [cut],
  has: (side) => HOLDS[relation]!(side(cut)),
  variable,
})

/** Undefined if the regions speak of different variables. */
export function combine(parts: Region[], how: 'some' | 'every'): Region | undefined {
  const [variable, other] = new Set(parts.flatMap(({ variable }) => variable ?? []))
  if (other) return undefined
  const cuts = parts.flatMap(({ cuts }) => cuts)
  return { kind: 'region', cuts, has: (side) => parts[how]((part) => part.has(side)), variable }
}

export const complement = (of: Region): Region => ({ ...of, has: (side) => !of.has(side) })

/** One `side` function for each cut and each gap between cuts, which is every place that could differ. */
function placesAmong(cuts: Node[], comparer: Comparer): ((cut: Node) => number)[] {
  comparer.budget.spend(cuts.length ** 2)
  const sorted = cuts.toSorted((a, b) => comparer.order(a, b))
  const ranks = new Map<Node, number>()
  let rank = 1
  for (const [at, cut] of sorted.entries()) {
    if (at > 0 && comparer.order(sorted[at - 1]!, cut) !== 0) rank += 2
    ranks.set(cut, rank)
  }
  return Array.from({ length: rank + 2 }, (_, place) => (cut) => Math.sign(place - ranks.get(cut)!))
}

export const isEmpty = (of: Region, comparer: Comparer): boolean => !placesAmong(of.cuts, comparer).some(of.has)

export function sameRegion(a: Region, b: Region, comparer: Comparer): boolean {
  if (a.variable && b.variable && a.variable !== b.variable) return false
  return placesAmong([...a.cuts, ...b.cuts], comparer).every((side) => a.has(side) === b.has(side))
}

const constantOf = (value: Value): Node | undefined =>
  value.kind !== 'scalar' || hasVariables(value.formula) || mentions(value.formula, 'i') ? undefined : value.formula

function interval(brackets: string, [low, high, more]: Value[], comparer: Comparer): Region | undefined {
  if (!low || !high || more || brackets === '<>') return undefined
  const end = (value: Value, sign: number, closed: boolean): Region | undefined => {
    if (value.kind === 'infinity') return value.sign === sign && !closed ? everything() : undefined
    const cut = constantOf(value)
    return cut && ray(cut, `${sign < 0 ? '>' : '<'}${closed ? '=' : ''}`)
  }
  const [from, to] = [end(low, -1, brackets[0] === '['), end(high, 1, brackets[1] === ']')]
  const between = from && to && combine([from, to], 'every')
  // (5, 2) is a point, not an empty interval.
  return between && !isEmpty(between, comparer) ? between : undefined
}

/** The value as a set of real numbers, if it can be read as one. */
export function asRegion(value: Value, comparer: Comparer): Region | undefined {
  if (value.kind === 'region') return value
  if (value.kind === 'sequence') return interval(value.brackets, value.items, comparer)
  if (value.kind === 'named') {
    const inner = asRegion(value.value, comparer)
    return inner && value.variable ? { ...inner, variable: value.name } : inner
  }
  if (value.kind === 'collection') {
    if (value.link === 'set' && value.items.some(({ kind }) => kind !== 'scalar')) return undefined
    const parts = value.items.map((item) => asRegion(item, comparer))
    return parts.every((part) => part !== undefined) ? combine(parts, 'some') : undefined
  }
  const point = constantOf(value)
  return point && ray(point, '=')
}

/** The slope and the zero of a formula that is linear in `variable`. */
function lineOf(formula: Node, variable: string, comparer: Comparer): { rises: boolean; zero: Node } | undefined {
  const slope = differentiate(formula, variable, comparer.budget)
  const algebra = new Normalizer(comparer.budget.half())
  const { top, bottom } = algebra.form(formula)
  const linear = [...top.values()].every(({ powers }) => (powers.get(variable) ?? 0) <= 1)
  if (!linear || !atomsOf(top).includes(variable) || atomsOf(bottom).includes(variable)) return undefined
  const at = (value: number): Node => substitute(formula, [variable, integer(value)])
  const rise = minus(at(1), at(0))
  if (!algebra.transparent && !comparer.equal(slope, rise)) return undefined
  return { rises: comparer.order(rise, integer(0)) > 0, zero: apply('div', apply('neg', at(0)), rise) }
}

const FLIPPED = { '=': '=', '!=': '!=', '<': '>', '<=': '>=' } as const

/** Solves a condition that is linear in its one variable, perhaps inside one absolute value. */
export function solveLinear({ relation, difference }: Omit<Condition, 'kind'>, comparer: Comparer): Region | undefined {
  const [variable, ...others] = variablesOf(difference)
  if (!variable || others.length > 0 || mentions(difference, 'i')) return undefined
  const [bar, second] = partsOf(difference).filter((part) => part.op === 'abs' && mentions(part, variable))
  if (!bar) {
    const line = unlessRefused(() => lineOf(difference, variable, comparer))
    return line && ray(line.zero, line.rises ? relation : FLIPPED[relation], variable)
  }
  if (second) return undefined
  const [above, below] = [bar.args[0]!, apply('neg', bar.args[0]!)].map((inner) => {
    const side = solveLinear({ relation: '<=', difference: apply('neg', inner) }, comparer)
    const opened = rewrite(difference, (part) => (part === bar ? inner : undefined))
    const holds = solveLinear({ relation, difference: opened }, comparer)
    return side && holds && combine([side, holds], 'every')
  })
  return above && below && combine([above, below], 'some')
}

/** The integers in a bounded region. */
export function integersIn(of: Region, comparer: Comparer): Node[] | undefined {
  if (of.has(() => -1) || of.has(() => 1)) return undefined
  const evaluator = comparer.evaluator(of.cuts)
  const ends = of.cuts.map((cut) => evaluator.value(cut).re.toNumber())
  const [low, high] = [Math.floor(Math.min(...ends)), Math.ceil(Math.max(...ends))]
  if (!Number.isSafeInteger(low) || !(high - low < 200)) return undefined
  const candidates = Array.from({ length: high - low + 1 }, (_, at) => integer(low + at))
  return candidates.filter((candidate) => of.has((cut) => comparer.order(candidate, cut)))
}
