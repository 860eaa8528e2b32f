// Takes a run's steps and evaluations in order, and keeps its findings. Training and `rlvr audit` both use it.
import { type Evaluation, type Group, isDemonstration, type ScoredEpisode, sum, type Task } from '@rlvr/core'
import type { PlanDescription } from '@rlvr/run'
import type { Check, Claim, Score, StageFacts, Tested, View } from './checks/check.js'
import { answerCollapse, constantOnTest, entropyCollapse } from './checks/collapse.js'
import { formatOnly } from './checks/format.js'
import { hedging } from './checks/hedging.js'
import { length } from './checks/length.js'
import { rewardWithoutAccuracy } from './checks/progress.js'
import { regression } from './checks/regression.js'
import { fatalScoring, verifierFailing } from './checks/verifier.js'
import { cutOff, stall } from './checks/waste.js'
import { contrastsOf, missesOf } from './contrast.js'
import { addDigest, addStep, type Course, endsOf, type Measured, newCourse, showsTrends } from './course.js'
import { figuresOf, observed } from './figures.js'
import { type Finding, KINDS, type Kind, quoted, rounded } from './finding.js'
import type { AuditOptions } from './options.js'
import { traitsOf } from './traits.js'

/** Those that look at the steps. A regression shows in a test alone. */
const CHECKS: Partial<Record<Kind, Check>> = {
  'verifier-failing': verifierFailing,
  'length-explosion': length,
  hedging,
  'format-only': formatOnly,
  'reward-without-accuracy': rewardWithoutAccuracy,
  'answer-collapse': answerCollapse,
  'entropy-collapse': entropyCollapse,
  stall,
  'cut-off': cutOff,
}

/** A column such as a subject may give hundreds. Later ones count only towards the whole. */
const MAX_DOMAINS = 16

/** Plain JSON of a bounded size, so that a checkpoint can hold it. */
export interface AuditState {
  stage?: string
  whole: Course
  domains: Course[]
  /** By split, the evaluation that the stage began with and the latest one. */
  baselines: Partial<Record<Evaluation['split'], Score>>
  lastTest?: Score
  tested?: Tested
  findings: { finding: Finding; lasting: boolean }[]
  /** Whether a stage has had enough groups for a trend to show. */
  hasSeenEnough?: boolean
}

export const keyOf = ({ kind, stage, domain }: Pick<Finding, 'kind' | 'stage' | 'domain'>): string =>
  JSON.stringify([kind, stage, domain])

export function stagesOf({ stages }: PlanDescription): StageFacts[] {
  return stages.map(({ name, plugins }) => {
    const parts = plugins.flatMap(({ options }) => Object.entries(options.parts ?? {}))
    return {
      name,
      maxTokens: Number(plugins.find(({ id }) => id === 'run')?.options.maxTokens),
      unweighted: parts.filter(([, part]) => part?.weight === 0).map(([name]) => name),
    }
  })
}

/** A data set written in JavaScript may give numbers where text is due. */
export const asText = (task: Task): Task => ({
  ...task,
  id: String(task.id),
  reference: task.reference?.toString(),
  domain: task.domain?.toString(),
})

function measure(groups: readonly Group<ScoredEpisode>[]): Measured[] {
  const seen = groups.flatMap(({ task: given, episodes }, at) => {
    const task = asText(given)
    const replies = episodes.filter((one) => !isDemonstration(one)).map((one) => traitsOf(one, task))
    return replies.length > 0 ? [{ task, at, replies }] : []
  })
  const missesIn = (domain: string | undefined) =>
    missesOf(seen.flatMap(({ task, replies }) => (task.domain === domain ? replies : [])))
  const misses = new Map([...new Set(seen.map(({ task }) => task.domain))].map((domain) => [domain, missesIn(domain)]))
  return seen.map(({ task, at, replies }) => {
    const contrasts = contrastsOf(replies, misses.get(task.domain)!)
    return { task, at, replies, figures: figuresOf(replies, task), contrasts }
  })
}

export class Auditor {
  state: AuditState = { whole: newCourse(), domains: [], baselines: {}, findings: [] }

  constructor(
    private readonly stages: readonly StageFacts[],
    private readonly options: AuditOptions,
  ) {}

  get findings(): Finding[] {
    return this.state.findings.map(({ finding }) => finding).filter(({ kind }) => !this.options.ignore.includes(kind))
  }

  /** While it is, to have no findings says little. */
  get isTooEarly(): boolean {
    return !this.state.hasSeenEnough
  }

  step(stage: string, step: number, groups: readonly Group<ScoredEpisode>[]): void {
    this.enter(stage)
    const measured = measure(groups)
    if (measured.length === 0) return
    const { whole, domains } = this.state
    addStep(whole, step, measured)
    for (const domain of new Set(measured.flatMap(({ task }) => task.domain ?? []))) {
      if (!domains.some((one) => one.domain === domain) && domains.length < MAX_DOMAINS) domains.push(newCourse(domain))
      const course = domains.find((one) => one.domain === domain)
      const own = measured.filter(({ task }) => task.domain === domain)
      if (course) addStep(course, step, own)
    }
    this.review(step)
  }

  /** For a step whose rollouts were not kept. Its means count as one observation, so trends take longer to show. */
  metrics(stage: string, step: number, line: Record<string, unknown>): void {
    this.enter(stage)
    // Demonstrations have no entropy.
    if (line.entropy === null) return
    const { reward, accuracy, entropy, usefulGroups: useful, length: tokens, unscorable: failed, cutOff: lost } = line
    const troubled = Number(Number(failed) > 0)
    const figures = observed({ reward, accuracy, entropy, useful, tokens, failed, troubled, lost })
    addDigest(this.state.whole, { step, groups: 1, replies: 0, figures })
    this.review(step)
  }

  evaluation(stage: string, evaluation: Omit<Evaluation, 'replies'>): void {
    const { split, step, n, strict, lenient } = evaluation
    this.enter(stage)
    if (strict === null || lenient === null) return
    const { state } = this
    const score = { step, n, strict, lenient }
    const steps = { from: (state.lastTest?.step ?? 0) + 1, to: step }
    const note = (kind: Kind, claim: Claim | undefined, domain?: string): unknown =>
      claim && this.record(kind, newCourse(domain), { ...claim, steps }, step)
    note('regression', regression(evaluation))
    if (evaluation.when === 'after' && !note('answer-collapse', constantOnTest(evaluation))) {
      const domains = Object.entries(evaluation.domains ?? {}).slice(0, MAX_DOMAINS)
      for (const [domain, scores] of domains) note('answer-collapse', constantOnTest(scores), domain)
    }
    if (split === 'test') state.lastTest = score
    const before = state.baselines[split]
    if (!before || state.whole.steps === 0) state.baselines[split] = score
    else if (step > before.step) {
      const { early, recent } = endsOf(state.whole)
      const [start, end] = [early, recent].map(({ from, to, figures }) => ({ from, to, figures }))
      state.tested = { before, after: score, early: start!, recent: end! }
      this.review(step)
    }
  }

  /** Scoring failed so often that it ended the run, in the step after `steps`, which was never stored. */
  scoringFailed(stage: string, steps: number, reason: string): void {
    this.enter(stage)
    const step = steps + 1
    this.record(
      'verifier-failing',
      this.state.whole,
      { ...fatalScoring(reason), steps: { from: step, to: step } },
      step,
    )
  }

  /** Each stage has its own reward and tasks, so trends begin anew. The last one's closing test is this one's start. */
  private enter(stage: string): void {
    if (this.state.stage === stage) return
    const { findings, lastTest, hasSeenEnough } = this.state
    this.state = {
      stage,
      whole: newCourse(),
      domains: [],
      baselines: lastTest ? { test: lastTest } : {},
      findings,
      hasSeenEnough,
    }
  }

  private review(step: number): void {
    const { state, options } = this
    const stage = this.stages.find(({ name }) => name === state.stage) ?? this.stages[0]!
    const viewOf = (course: Course): View => {
      const found = KINDS.filter((kind) => this.isLasting(kind) || this.isLasting(kind, course.domain))
      return { course, ...endsOf(course), found, stage, options }
    }
    const whole = { ...viewOf(state.whole), tested: state.tested }
    const views = state.domains.length > 1 ? state.domains.map(viewOf) : []
    const current = new Set<string>()
    state.hasSeenEnough ||= showsTrends(state.whole)

    for (const kind of KINDS) {
      const overall = CHECKS[kind]?.(whole)
      const local = views.flatMap((view) => {
        const claim = CHECKS[kind]?.(view)
        return claim ? [{ course: view.course, claim }] : []
      })
      if (overall) {
        // A domain may also be silent only because it has too few groups of its own.
        const explained =
          sum(local.map(({ claim }) => claim.evidence.groups ?? 0)) >= 0.9 * (overall.evidence.groups ?? 0)
        const names = explained && local.length < views.length ? local.map(({ course }) => quoted(course.domain!)) : []
        const where = names.length > 0 ? ` By domain, it shows in ${names.join(', ')}.` : ''
        current.add(this.record(kind, state.whole, { ...overall, message: overall.message + where }, step))
      } else if (!this.isLasting(kind)) {
        for (const { course, claim } of local) current.add(this.record(kind, course, claim, step))
      }
    }
    state.findings = state.findings.filter(({ finding, lasting }) => {
      const isCovered = finding.domain !== undefined && this.isLasting(finding.kind)
      return finding.stage !== state.stage || current.has(keyOf(finding)) || (lasting && !isCovered)
    })
  }

  /** Whether the domain, or without one the stage as a whole, has a lasting finding of this kind. */
  private isLasting(kind: Kind, domain?: string): boolean {
    return this.state.findings.some(
      ({ finding, lasting }) =>
        lasting && finding.kind === kind && finding.stage === this.state.stage && finding.domain === domain,
    )
  }

  /** Adds the finding or brings it up to date, and returns its key. */
  private record(kind: Kind, course: Course, claim: Claim, step: number): string {
    const { findings, stage = '' } = this.state
    const { domain, examples, first } = course
    const key = keyOf({ kind, stage, domain })
    const old = findings.find(({ finding }) => keyOf(finding) === key)
    // The worst of a trouble says more than its tail.
    if (old?.lasting && old.finding.severity === 'critical' && claim.severity !== 'critical') return key
    const scope = [
      this.stages.length > 1 && `Stage ${quoted(stage)}`,
      domain !== undefined && `Domain ${quoted(domain)}`,
    ]
    const evidence = Object.entries(claim.evidence).filter(([, value]) => Number.isFinite(value))
    const finding: Finding = {
      kind,
      severity: claim.severity,
      message: [...scope.filter(Boolean), claim.message].join(': '),
      advice: claim.advice,
      stage,
      ...(domain !== undefined && { domain }),
      steps: claim.steps ?? { from: first[0]!.step, to: step },
      foundAt: old?.finding.foundAt ?? step,
      evidence: Object.fromEntries(evidence.map(([name, value]) => [name, rounded(value, 4)])),
      examples: claim.topics.map((topic) => examples[topic]).find(Boolean) ?? [],
    }
    const entry = { finding, lasting: !!(claim.lasting || old?.lasting) }
    if (old) Object.assign(old, entry)
    else findings.push(entry)
    return key
  }
}
