// Compares two formulas: exactly, then symbolically, then numerically.
import { attempt, Budget, Refusal, refuse } from '../limits.js'
import { hasVariables, mentions, minus, type Node, partsOf, shapeOf, uses } from '../syntax/tree.js'
import { ComplexField } from './complex.js'
import { Evaluator } from './evaluate.js'
import type { Fraction } from './libraries.js'
import { isOpaque, Normalizer } from './normal.js'
import { samplesFor } from './points.js'
import { atomsOf } from './polynomial.js'

type Stage = 'exact' | 'symbolic' | 'numeric'

const STAGES: Stage[] = ['exact', 'symbolic', 'numeric']
const MIN_DIGITS = 40
const MAX_DIGITS = 200
/** Points at which formulas in variables must both have a value, and agree. */
const MIN_POINTS = 3
const ENOUGH_POINTS = 5

/** The result of `work`, or undefined if it ran into a limit. Other refusals go on up. */
function withinLimits<T>(work: () => T): T | undefined {
  const result = attempt(work)
  if (!(result instanceof Refusal)) return result
  return result.fault === 'too-complex' ? undefined : refuse(result.fault)
}

/** One verdict's comparisons. They share a budget, and record the furthest stage that any of them needed. */
export class Comparer {
  readonly budget = new Budget()
  stage: Stage = 'exact'

  /** `tolerance` is relative to the expected value. */
  constructor(readonly tolerance = 0) {}

  reach(stage: Stage): void {
    if (STAGES.indexOf(stage) > STAGES.indexOf(this.stage)) this.stage = stage
  }

  /** Carries more digits than the formulas spell out, so that no decimal or fraction passes for an irrational. */
  evaluator(nodes: Node[], realOnly = hasVariables(...nodes) && !nodes.some((node) => mentions(node, 'i'))): Evaluator {
    const lengths = partsOf(...nodes).map((part) => (part.op === 'number' ? part.written.length : 0))
    const typed = lengths.reduce((sum, length) => (length > 3 ? sum + length : sum), 0)
    const digits = Math.max(MIN_DIGITS, Math.ceil((typed + 30) / 20) * 20)
    if (digits > MAX_DIGITS) refuse('too-complex')
    return new Evaluator(new ComplexField(digits, this.budget), realOnly)
  }

  /** The formula's value, if it is rational and the symbolic stage can tell. */
  rational(node: Node): Fraction | undefined {
    if (node.op === 'number') return node.value
    const algebra = new Normalizer(this.budget.half())
    return withinLimits(() => algebra.rational(algebra.form(node)))
  }

  /** The order of two real constants, as -1, 0 or 1. */
  order(a: Node, b: Node): number {
    const gap = this.rational(minus(a, b))
    if (gap) return gap.compare(0)
    this.reach('numeric')
    const evaluator = this.evaluator([a, b])
    return evaluator.field.compare(evaluator.value(a), evaluator.value(b))
  }

  /** Whether two constants lie within a share of the second of each other. */
  near(got: Node, want: Node, share: number): boolean {
    const evaluator = this.evaluator([got, want])
    const [a, b] = [evaluator.value(got), evaluator.value(want)]
    const gap = evaluator.field.abs({ re: a.re.minus(b.re), im: a.im.minus(b.im) })
    return gap.re.lte(evaluator.field.abs(b).re.times(share))
  }

  equal(got: Node, want: Node): boolean {
    if (this.identical(got, want)) return true
    if (this.tolerance === 0 || hasVariables(got, want)) return false
    this.reach('numeric')
    return this.near(got, want, this.tolerance)
  }

  /** Refuses a formula that has no value anywhere. One that is merely too large passes. */
  demandValue(node: Node): void {
    if (node.op === 'number') return
    const algebra = new Normalizer(this.budget.half())
    if (withinLimits(() => algebra.form(node)) && algebra.transparent) return
    withinLimits(() => {
      const evaluator = this.evaluator([node])
      for (const { point } of samplesFor([node], evaluator)) {
        const value = attempt(() => evaluator.value(node, point))
        if (!(value instanceof Refusal) || /too-complex|imprecise/.test(value.fault)) return
        if (value.fault === 'unreadable') refuse('unreadable')
      }
      refuse('undefined')
    })
  }

  private identical(got: Node, want: Node): boolean {
    this.budget.spend(1)
    if (got.op === 'number' && want.op === 'number') return got.value.equals(want.value)
    if (shapeOf(got) === shapeOf(want)) return true
    const proved = withinLimits(() => this.prove(got, want))
    if (proved !== undefined) return proved
    this.reach('numeric')
    return this.agreeAtPoints(got, want)
  }

  /** Undefined if the difference hangs on opaque atoms. */
  private prove(got: Node, want: Node): boolean | undefined {
    const algebra = new Normalizer(this.budget.half())
    const [a, b] = [algebra.form(got), algebra.form(want)]
    const [x, y] = [algebra.rational(a), algebra.rational(b)]
    if (x && y && algebra.transparent) return x.equals(y)
    this.reach('symbolic')
    const rest = algebra.subtract(a, b).top
    if (rest.size > 0) return atomsOf(rest).some(isOpaque) ? undefined : false
    // Atoms that have no value cancel too, as in tan(π/2) - tan(π/2).
    if (!algebra.transparent) this.demandValue(got)
    return true
  }

  /** Points where a side has no value are passed over, unless the formulas spell out their domain. */
  private agreeAtPoints(got: Node, want: Node): boolean {
    const evaluator = this.evaluator([got, want])
    const strictDomain = uses(want, 'abs', 'cases') || uses(got, 'cases')
    let agreed = 0
    let obstacle: Refusal | undefined
    for (const { point, edge, spare } of samplesFor([got, want], evaluator)) {
      if (spare && agreed >= ENOUGH_POINTS) continue
      const a = attempt(() => evaluator.value(got, point))
      const b = attempt(() => evaluator.value(want, point))
      if (this.budget.spent) refuse('too-complex')
      if (a instanceof Refusal || b instanceof Refusal) {
        const fault = a instanceof Refusal ? a : (b as Refusal)
        if (strictDomain && !edge && fault.fault === 'undefined' && !(b instanceof Refusal)) return false
        obstacle = fault
      } else if (!evaluator.field.equal(a, b)) return false
      else if (++agreed && point.size === 0) return true
    }
    return agreed >= MIN_POINTS || refuse(obstacle?.fault ?? 'undefined')
  }
}
