// Judges each step of a reply, and the steps together.
import { type Fallacy, fallaciesOf } from '../argument/fallacies.js'
import type { Argument } from '../argument/read.js'
import { bind, conjunctsOf, constantsOf, type Formula, negate, shapeOf, show } from '../formula.js'
import { MAX_CITED } from '../limits.js'
import type { Model } from '../solver/model.js'
import type { Solver } from '../solver/solver.js'
import { Ledger } from './ledger.js'
import type { Step } from './read.js'
import type { Symbols } from './symbols.js'

const MAX_NEW_NAMES = 8
const FINE = ['premise', 'assumption', 'valid', 'unchecked'] as const
type StepStatus =
  (typeof FINE)[number] | 'invalid' | 'miscited' | 'circular' | 'open-assumption' | 'unknown' | 'unjustified'

type StepReport = {
  /** The reply's own number for it, or else its place among the steps. */
  step: number
  line: number
  formula: string
  status: StepStatus
}

export type Review = {
  steps: StepReport[]
  firstBadStep?: StepReport & { text: string; fallacies?: Fallacy[]; counterModel?: Model; contradictsPremises?: true }
  /** Steps that cannot all hold, whatever the premises. */
  contradiction?: number[]
}

export interface Setting {
  argument: Argument
  symbols: Symbols
  /** What the reply's answer asserts: the conclusion, its negation or nothing. */
  claim: Formula | undefined
  /** Every inference must cite its grounds. */
  isProof: boolean
}

interface Judgement {
  status: StepStatus
  /** What it fails to follow from. */
  given?: Formula[]
}

const isFine = (status: StepStatus): boolean => FINE.some((one) => one === status)
const isSupposition = ({ role }: Step): boolean => role === 'assumption' || role === 'case'
const isSame = (one: Formula, other: Formula | undefined): boolean => !!other && shapeOf(one) === shapeOf(other)

/** Without the lines that only announce the conclusion, or quote the argument in order to fault it. */
export function assertedSteps(steps: Step[], { argument: { premises, conclusion }, claim }: Setting): Step[] {
  const isClaimed = !!claim && isSame(claim, conclusion)
  const stated = new Set(premises.map((premise) => shapeOf(premise)))
  const firstOwn = steps.findIndex(({ formula }) => !stated.has(shapeOf(formula)))
  return steps.filter((step, at) => {
    if (isSupposition(step) || !isSame(step.formula, conclusion)) return true
    if (!isClaimed && at === firstOwn && at > 0 && step.cites.length === 0) return false
    const announces = step.role === 'goal' || (step.role === 'claim' && !step.isDrawn && step.number === undefined)
    return !announces || (isClaimed && at === steps.length - 1)
  })
}

/** Whether the last step is what the answer asserts. */
export const reaches = (steps: Step[], { claim }: Setting): boolean => {
  const last = steps.findLast(({ role }) => role !== 'closing')
  return !!last && !isSupposition(last) && isSame(last.formula, claim)
}

class Judge {
  readonly ledger: Ledger
  private readonly stated: Set<string>
  private readonly names: Set<string>
  /** The names that the reply brought in: for anything at all, or for something known to exist. */
  private readonly introduced = new Map<string, 'arbitrary' | 'witness'>()

  constructor(
    private readonly solver: Solver,
    private readonly setting: Setting,
  ) {
    const { premises, conclusion } = setting.argument
    this.ledger = new Ledger(premises)
    this.stated = new Set(premises.flatMap((one) => [one, ...conjunctsOf(one)]).map((one) => shapeOf(one)))
    this.names = new Set(constantsOf(conclusion ? [...premises, conclusion] : premises))
  }

  judge(step: Step, ahead: Step[], isFinal: boolean): Judgement {
    const { argument, symbols, isProof } = this.setting
    const { formula } = step
    const fresh = constantsOf([formula]).filter((name) => !this.names.has(name) && !this.introduced.has(name))
    for (const name of fresh) this.introduced.set(name, 'arbitrary')
    if (isSupposition(step)) return { status: 'assumption' }
    if (this.stated.has(shapeOf(formula))) return { status: 'premise' }
    const grounds = this.ledger.groundsOf(step, new Set(ahead.map(({ number }) => number)))
    const isAssumed = this.ledger.open.some(
      (one) => one.step.role === 'assumption' && isSame(one.step.formula, formula),
    )
    const isBegged = step.role === 'premise' ? isSame(formula, argument.conclusion) : isFinal && isAssumed
    if (grounds === 'circular' || isBegged) return { status: 'circular' }

    const { assumptions } = this.ledger
    const open = isFinal ? [] : assumptions
    // A reply may end inside its last case, and leave the reader to join the cases.
    const cited = isFinal && assumptions.length > 0 && !isProof ? undefined : grounds
    const everything = [...argument.premises, ...this.ledger.witnesses, ...open]
    const given = cited ? [...cited.formulas, ...open] : everything
    const follows = this.follows(given, formula, fresh)
    if (follows === undefined) return { status: 'unknown' }
    if (follows) return { status: isProof && !(cited && cited.count <= MAX_CITED) ? 'unjustified' : 'valid' }
    const followsAnyway = cited ? this.follows(everything, formula, fresh) : false
    if (followsAnyway === undefined) return { status: 'unknown' }
    // Outside a proof, to leave a ground unsaid is no fault, but to argue by a fallacy is.
    if (followsAnyway)
      return { status: isProof || fallaciesOf(given, formula).length > 0 ? 'miscited' : 'valid', given }
    if (!isProof && (step.isSupposed || (argument.isInWords && symbols.foreignIn(formula).length > 0)))
      return { status: 'unchecked' }
    const needsAssumption =
      isFinal && assumptions.length > 0 && this.solver.follows([...everything, ...assumptions], formula)
    return { status: needsAssumption ? 'open-assumption' : 'invalid', given }
  }

  /** A new name may stand for an object that is known to exist. */
  private follows(given: Formula[], formula: Formula, fresh: string[]): boolean | undefined {
    const follows = this.solver.follows(given, formula)
    if (follows !== false || fresh.length === 0 || fresh.length > MAX_NEW_NAMES) return follows
    const exists = this.solver.follows(
      given,
      fresh.reduce((body, name) => bind('exists', name, body), formula),
    )
    if (!exists) return exists
    this.ledger.witnesses.push(this.ledger.conditional(formula))
    for (const name of fresh) this.introduced.set(name, 'witness')
    return true
  }

  /** A witness may depend on an arbitrary name, so a fact about one stays as it is. */
  generalise(fact: Formula): Formula {
    const names = constantsOf([fact]).filter((name) => this.introduced.has(name))
    if (names.length > MAX_NEW_NAMES || names.some((name) => this.introduced.get(name) === 'witness')) return fact
    return names.reduce((body, name) => bind('forall', name, body), fact)
  }
}

export function reviewSteps(solver: Solver, steps: Step[], setting: Setting): Review {
  const judge = new Judge(solver, setting)
  const review: Review = { steps: [] }
  const final = reaches(steps, setting) ? steps.findLast(({ role }) => role !== 'closing') : undefined
  const asserted: { step: number; formula: Formula }[] = []
  let fault: { step: Step; report: StepReport; given: Formula[] | undefined; earlier: Formula[] } | undefined
  for (const [at, step] of steps.entries()) {
    judge.ledger.enter(step)
    if (step.role !== 'closing') {
      const { status, given } = judge.judge(step, steps.slice(at), step === final)
      const report = {
        step: step.number ?? review.steps.length + 1,
        line: step.line,
        formula: show(step.formula),
        status,
      }
      review.steps.push(report)
      if (!isFine(status)) fault ??= { step, report, given, earlier: asserted.map(({ formula }) => formula) }
      if (status !== 'unchecked' && status !== 'assumption') {
        asserted.push({ step: report.step, formula: judge.ledger.conditional(step.formula) })
      }
    }
    judge.ledger.record(step, (fact) => judge.generalise(fact))
  }
  if (!fault) return review

  const { step, report, given, earlier } = fault
  const forms = given ? fallaciesOf(report.status === 'miscited' ? given : [...earlier, ...given], step.formula) : []
  const fallacies: Fallacy[] = report.status === 'circular' ? ['circularity'] : forms
  const counterModel = given && solver.solve([...given, negate(step.formula)]).model
  const isRefuted = report.status === 'invalid' && solver.follows(setting.argument.premises, negate(step.formula))
  review.firstBadStep = {
    ...report,
    text: step.text,
    ...(fallacies.length > 0 && { fallacies }),
    ...(counterModel && { counterModel }),
    ...(isRefuted && { contradictsPremises: true }),
  }
  // Steps that all follow from consistent premises cannot clash, so only a faulty reply is searched.
  const formulas = asserted.map(({ formula }) => formula)
  if (solver.check(formulas) === 'unsat')
    review.contradiction = solver.conflict(formulas).map((at) => asserted[at]!.step)
  return review
}
