// What a reply has established so far, and under which assumptions.
import { allOf, conjunctsOf, type Formula, negate, node, shapeOf } from '../formula.js'
import type { Step } from './read.js'

interface Supposition {
  step: Step
  /** The shapes of what was said under it. */
  said: Set<string>
}

interface Grounds {
  formulas: Formula[]
  /** A whole subproof counts as one. */
  count: number
}

const isAbsurd = (formula: Formula): boolean => {
  const parts = conjunctsOf(formula)
  const shapes = new Set(parts.map((part) => shapeOf(part)))
  return formula.op === 'false' || parts.some((part) => shapes.has(shapeOf(negate(part))))
}

export class Ledger {
  open: Supposition[] = []
  /** Steps that name an object which was only known to exist. */
  readonly witnesses: Formula[] = []
  private readonly numbered = new Map<number, { step: Step; fact: Formula }>()
  /** An assumption that the last step refuted. The next may still state the contradiction. */
  private refuted: Supposition | undefined

  constructor(private readonly premises: readonly Formula[]) {}

  get assumptions(): Formula[] {
    return this.open.map(({ step }) => step.formula)
  }

  /** A formula as it holds outside the open assumptions. */
  conditional(formula: Formula): Formula {
    return this.open.length === 0 ? formula : node('implies', allOf(this.assumptions), formula)
  }

  /** Opens and closes assumptions as the step's form demands, before it is judged. */
  enter(step: Step): void {
    const { role, formula } = step
    const { refuted } = this
    this.refuted = undefined
    const top = this.open.at(-1)
    const denies = ({ step }: Supposition): boolean => shapeOf(negate(step.formula)) === shapeOf(formula)
    if (role === 'case' || role === 'assumption') {
      const replaced = this.open.findLastIndex((one) => denies(one) || (role === 'case' && one.step.role === 'case'))
      if (replaced >= 0) this.open.length = replaced
      this.open.push({ step, said: new Set() })
    } else if (role === 'closing' || isAbsurd(formula)) {
      if (refuted) this.open.push(refuted)
    } else if (top && denies(top)) this.refuted = this.open.pop()
    else if (top && formula.op === 'implies' && role !== 'premise') {
      const [condition, result] = formula.args.map((arg) => shapeOf(arg))
      if (condition === shapeOf(top.step.formula) && top.said.has(result!)) this.open.pop()
    }
  }

  /** `generalise` binds the names that stand for anything, so that a later step can cite the fact for all. */
  record(step: Step, generalise: (fact: Formula) => Formula): void {
    const { number, role, formula } = step
    if (number !== undefined && role !== 'closing') {
      this.numbered.set(number, { step, fact: role === 'premise' ? formula : generalise(this.conditional(formula)) })
    }
    this.open.at(-1)?.said.add(shapeOf(formula))
    if (role === 'closing' || isAbsurd(formula)) this.open.pop()
  }

  /** What the step cites. `ahead` holds the numbers of this step and the later ones. */
  groundsOf({ cites }: Step, ahead: ReadonlySet<number | undefined>): Grounds | 'circular' | undefined {
    const grounds: Grounds = { formulas: [], count: 0 }
    let isComplete = cites.length > 0
    for (const { of, first, last } of cites) {
      if (of === 'conclusion') return 'circular'
      for (let number = first; number <= last; number++) {
        const line = of === 'premise' ? undefined : this.numbered.get(number)?.fact
        const premise = of === 'step' ? undefined : this.premises[number - 1]
        if (!line && !premise && of !== 'premise' && ahead.has(number)) return 'circular'
        // A bare number may mean either, and both are fair to use.
        grounds.formulas.push(...[line, premise].filter((formula) => formula !== undefined))
        if (!line && !premise) {
          isComplete = false
          break
        }
      }
      const opens = of !== 'premise' && ['assumption', 'case'].includes(this.numbered.get(first)?.step.role ?? '')
      grounds.count += opens ? 1 : last - first + 1
    }
    return isComplete ? { ...grounds, formulas: [...new Set(grounds.formulas)] } : undefined
  }
}
