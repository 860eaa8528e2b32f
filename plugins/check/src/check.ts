import {
  checkTrainable,
  countSteps,
  type Host,
  InputError,
  type Kernel,
  type Plan,
  rollOut,
  transcriptOf,
  withKernel,
} from '@rlvr/core'
import { providersOf } from '@rlvr/signal'
import { type Bench, isJudgedByOutcome, openBench } from './bench.js'
import { checkCost } from './cost.js'
import { brief, type Finding, shareOf } from './finding.js'
import { checkJudges } from './judge.js'
import { checkJunk } from './junk.js'
import { checkFormat, type Rendered, render, showPrompt } from './prompt.js'
import { checkReferences } from './references.js'
import { type Budget, drawSample } from './sample.js'
import { checkSignal, hasMixedRewards } from './signal.js'

export type CheckOptions = Partial<Budget>

/** No time limit, so that the findings are the same on a busy machine. */
export const DEFAULT_BUDGET: Budget = { tokens: 12_288, seconds: Infinity }

const PROMPTS = 64
/** With one of these, even a model that knows the answer gets no credit. */
const SET_UP_FAULTS = ['format-mismatch', 'unreadable-references', 'json-as-text']
/** The shares of a time limit that the two slow checks get. The rest is for loading and for timing the learner. */
const TIME_SHARES = { references: 0.15, sample: 0.65 }

/** Finds what would go wrong in each stage of `plan`. It trains nothing and writes nothing. */
export async function checkPlan(plan: Plan, options: CheckOptions = {}, host: Partial<Host> = {}): Promise<Finding[]> {
  const { tokens = DEFAULT_BUDGET.tokens, seconds = DEFAULT_BUDGET.seconds } = options
  const { length } = plan.stages
  return withKernel(await countSteps(plan, host), host, async (kernel) => {
    // A config that is only part of a run, with no learner, can still be checked.
    if (providersOf(kernel, 'learner').length > 0) checkTrainable(plan)
    await kernel.find('reporter')
    const findings: Finding[] = []
    for (const [at, { name }] of plan.stages.entries()) {
      if (at > 0) await kernel.enter(at)
      const isWarmedUp = findings.some(({ check }) => check === 'demonstration')
      const budget = { tokens: tokens / length, seconds: seconds / length }
      const found = await checkStage(kernel, budget, { isWarmedUp, effort: tokens / DEFAULT_BUDGET.tokens })
      findings.push(...found.map((finding) => (length > 1 ? { ...finding, stage: name } : finding)))
    }
    return findings
  })
}

interface Circumstances {
  /** A supervised stage comes before this one. */
  isWarmedUp: boolean
  /** The budget of tokens, as a multiple of the default. */
  effort: number
}

async function checkStage(kernel: Kernel, budget: Budget, { isWarmedUp, effort }: Circumstances): Promise<Finding[]> {
  const [bench, dataFindings] = await withDataWarnings(kernel, () => openBench(kernel))
  await bench.sampler.sync(0)
  const drawn = await bench.dataset.take(PROMPTS)
  const tasks = [...new Map(drawn.map((task) => [task.id, task])).values()]
  if (tasks.length === 0) throw new InputError('The dataset gives no tasks. Check the entry that provides it.')
  const prompts = await render(bench, tasks)
  const findings = [...showPrompt(bench, prompts), ...dataFindings]
  if (prompts[0]!.attempt.demonstrate) return [...findings, ...(await checkSupervised(bench, prompts))]

  if (!bench.environment.ownVerdicts) {
    const answering = prompts.filter(({ task }) => !isJudgedByOutcome(bench, task))
    if (answering.length > 0) findings.push(...checkFormat(bench, answering))
    findings.push(...(await checkReferences(bench, tasks, effort, budget.seconds * TIME_SHARES.references)))
    findings.push(...(await checkJunk(bench, prompts)))
  }
  findings.push(...(await checkJudges(bench, tasks)))
  const sampled = await drawSample(bench, tasks, { ...budget, seconds: budget.seconds * TIME_SHARES.sample })
  const isSetUpWrong = findings.some(({ check, severity }) => severity === 'error' && SET_UP_FAULTS.includes(check))
  const signal = checkSignal(bench, sampled, { isWarmedUp, isSetUpWrong })
  findings.push(...(kernel.position.stage > 0 && !isWarmedUp ? signal.map(beforeEarlierStages) : signal))
  // Tied groups are skipped in training, but fewer of them are tied once the model starts to learn.
  const { groups, replies, seconds } = sampled.usual
  const trained = replies.length > groups.length ? Math.max(0.5, shareOf(groups, hasMixedRewards)) : 1
  return [...findings, ...(await checkCost(bench, { groups, seconds, trained }))]
}

const beforeEarlierStages = (finding: Finding): Finding =>
  finding.severity === 'info'
    ? finding
    : {
        ...finding,
        severity: 'warning',
        message: `${finding.message} This is the model before the earlier stages, which may fix it.`,
      }

async function checkSupervised(bench: Bench, prompts: Rendered[]): Promise<Finding[]> {
  // A hook may choose the tasks that can be taught.
  const tasks = await bench.kernel.emit(
    'tasks',
    prompts.slice(0, 16).map(({ task }) => task),
  )
  const groups = await rollOut(tasks, bench, { ...bench.kernel.stage.settings, groupSize: 1, demonstrate: true })
  const reply = transcriptOf(groups[0]!.episodes[0]!)
  const shown: Finding = {
    check: 'demonstration',
    severity: 'info',
    message: `The first demonstration: ${brief(reply, 300)}`,
    details: { reply },
  }
  return [shown, ...(await checkCost(bench, { groups, seconds: 0, trained: 1 }))]
}

/** What a data set warns of as it loads, such as bad rows, becomes findings. */
async function withDataWarnings<T>(kernel: Kernel, work: () => Promise<T>): Promise<[T, Finding[]]> {
  const { host } = kernel
  const { reporter } = host
  const ids = providersOf(kernel, 'dataset').map(({ id }) => id)
  const findings: Finding[] = []
  host.reporter = {
    progress: (progress) => reporter.progress(progress),
    message(message) {
      const { level, from, text } = message
      if (level !== 'warn' || !ids.includes(from)) return reporter.message(message)
      findings.push({
        check: 'data',
        severity: 'warning',
        message: text,
        cure: `Fix the file in ${from}.path, or set the option named above.`,
      })
    },
  }
  try {
    return [await work(), findings]
  } catch (error) {
    for (const { message } of findings) reporter.message({ level: 'warn', from: 'check', text: message })
    throw error
  } finally {
    host.reporter = reporter
  }
}
