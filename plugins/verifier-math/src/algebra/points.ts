// Where two formulas are compared. The points are the same in every run, so a verdict is too.

import { createRandom } from '@rlvr/core'
import { unlessRefused } from '../limits.js'
import { contains, hasVariables, type Node, partsOf, uses, variablesOf } from '../syntax/tree.js'
import type { Complex } from './complex.js'
import type { Evaluator, Point } from './evaluate.js'
import { COUNTING } from './rational.js'

interface Sample {
  point: Point
  /** On a constant of the formulas, where one of them may have a lone gap. */
  edge?: boolean
  /** Only needed if the formulas had no value at most points so far. */
  spare?: boolean
}

const SIZES = [0.6, -0.4, 1.7, -2.3, 4.4, -3.7]
const MORE_SIZES = [0.07, -1.3, 2.6, -0.8, 8.3, -6.9, 23, -0.09, 5.6, -17]
const COUNTS = [7, 4, 10, 3, 5, 2, 9, 6, 12, 1, 8, 11]
const MAX_EDGES = 8

const steps = (node: Node): boolean => /^(?:cases|floor|ceil)$/.test(node.op)
const isWholePower = ({ args: [, exponent] }: Node): boolean => exponent?.op === 'number' && exponent.value.d === 1n

/** Formulas with none of these are analytic, so agreement at a few points extends to all. */
function bends(node: Node): boolean {
  if (node.op === 'pow') return !isWholePower(node) && hasVariables(node.args[0]!)
  return (steps(node) || /^(?:abs|max|min|a(?:sin|cos|tan|cot|sec|csc))$/.test(node.op)) && hasVariables(node)
}

/** Variables that make sense only as integers: in `n!`, in `(-1)^n`, or as the limit of a sum. */
function countersOf(nodes: Node[]): Set<string> {
  const counts = partsOf(...nodes).flatMap(({ op, args }): Node[] => {
    if (op === 'sum' || op === 'prod') return args.slice(1, 3)
    if (op === 'pow') return !hasVariables(args[0]!) && uses(args[0]!, 'neg') ? args.slice(1) : []
    return COUNTING.has(op) ? args : []
  })
  return new Set(variablesOf(...counts))
}

/** The sizes of the constants in the formulas, which is where their cases tend to meet. */
function landmarksOf(nodes: Node[], evaluator: Evaluator): Complex[] {
  const found = new Map<string, Complex>()
  const visit = (node: Node): void => {
    const value = !hasVariables(node) && unlessRefused(() => evaluator.value(node))
    if (!value) node.args.forEach(visit)
    else if (value.im.isZero()) found.set(String(value.re.abs()), evaluator.field.abs(value))
  }
  nodes.forEach(visit)
  return [...found.values()]
}

export function* samplesFor(nodes: Node[], evaluator: Evaluator): Generator<Sample> {
  const { field } = evaluator
  const names = variablesOf(...nodes)
  if (names.length === 0) return yield { point: new Map() }
  const random = createRandom('verifier-math')
  const counters = countersOf(nodes)
  let drawn = 0
  /** The first variable keeps to the plan. The others take any sign, unless `alike`. */
  const near = (size: Complex, alike: boolean): Point => {
    const coordinate = (name: string, at: number): Complex => {
      if (counters.has(name)) return field.of(at === 0 ? COUNTS[drawn % COUNTS.length]! : random.pick(COUNTS))
      const spread =
        at === 0 ? 0.9 + 0.2 * random.next() : (0.3 + 1.5 * random.next()) * (alike ? 1 : random.pick([1, -1]))
      return field.multiply(size, field.of(spread.toFixed(9)))
    }
    const point = new Map(names.map((name, at) => [name, coordinate(name, at)]))
    drawn++
    return point
  }

  const rough = counters.size > 0 || nodes.some((node) => contains(node, bends))
  for (const [at, size] of SIZES.entries()) yield { point: near(field.of(size), at % 3 !== 2) }
  for (const size of MORE_SIZES) yield { point: near(field.of(size), !rough), spare: !rough }

  const landmarks = landmarksOf(nodes, evaluator)
  const far = landmarks.reduce((most, { re }) => Math.max(most, re.toNumber(), re.isZero() ? 0 : 1 / re.toNumber()), 4)
  for (const size of [2 * far, -2 * far, 2 * far ** 2, -2 * far ** 2, 0.5 / far]) {
    if (Math.abs(Math.log10(Math.abs(size))) < 100) yield { point: near(field.of(size), true), spare: !rough }
  }
  for (const size of far < 1e100 ? [3, -3, 5, -5, 7, -7] : [])
    yield { point: near(field.of(size * far), true), spare: true }
  if (!nodes.some((node) => contains(node, steps))) return
  const edges = [field.zero, field.one, ...landmarks.slice(0, MAX_EDGES)]
  for (const edge of edges.flatMap((at) => [at, field.negate(at)])) {
    yield { point: new Map(names.map((name) => [name, edge])), edge: true }
    for (const shift of ['0.0137', '-0.0137']) {
      const beside = field.of(edge.re.plus(shift))
      if (counters.size === 0) yield { point: new Map(names.map((name) => [name, beside])) }
    }
  }
}
