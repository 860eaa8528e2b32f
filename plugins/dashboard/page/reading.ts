// Is the run learning, stuck or cheating? plugins/dashboard/README.md gives these rules, in this order.
import type { Finding, StoredScore } from '@rlvr/run'
import { isStalled, STALL_STEPS } from '@rlvr/signal/stall'
import type { RunUpdate } from '../src/protocol.js'
import { endsOf, lastStageOf, mean, sum } from './figures.js'
import { counted, number, percent, points } from './format.js'

export interface Reading {
  tone: 'good' | 'warning' | 'critical' | 'neutral'
  title: string
  detail: string
}

type Run = Pick<RunUpdate, 'table' | 'evaluations' | 'audit'>

const CHEATING = ['reward-without-accuracy', 'format-only', 'length-explosion', 'answer-collapse', 'hedging']
const FEWEST_STEPS = 10
const SOLVED = 0.95
/** In standard errors. It is high because the page looks again after every step. */
const CLEAR = 3

const reading = (tone: Reading['tone'], title: string, detail: string): Reading => ({ tone, title, detail })
const moved = (isUp: boolean, detail: string): Reading =>
  isUp ? reading('good', 'Learning', detail) : reading('critical', 'Getting worse', detail)

function fromAudit(findings: Finding[]): Reading | undefined {
  const critical = findings.filter(({ severity }) => severity === 'critical')
  const cheat = critical.find(({ kind }) => CHEATING.includes(kind))
  if (cheat) return reading('critical', 'May be cheating', cheat.message)
  return critical[0] && reading('critical', 'Needs attention', critical[0].message)
}

function fromTies({ table }: Run): Reading | undefined {
  // With a critic, tied groups still teach.
  if (lastStageOf(table, 'valueLoss').length > 0) return undefined
  const useful = lastStageOf(table, 'usefulGroups').slice(-STALL_STEPS)
  if (useful.length < STALL_STEPS || !isStalled(mean(useful)!)) return undefined
  const accuracy = mean(lastStageOf(table, 'accuracy').slice(-STALL_STEPS))
  const tied = `In the last ${STALL_STEPS} steps, ${percent(1 - mean(useful)!)} of groups had no reward variance`
  return accuracy !== null && accuracy >= SOLVED
    ? reading('neutral', 'Nothing left to learn', `${tied}, at an accuracy of ${percent(accuracy)}. Use harder tasks.`)
    : reading('warning', 'Stuck', `${tied}, so they give no learning signal.`)
}

function fromTest({ evaluations, table }: Run): Reading | undefined {
  const tests = evaluations.filter(({ split }) => split === 'test')
  const after = tests.findLast(({ when, step }) => when === 'after' && step === table.steps.at(-1))
  const { strictGain, strictGainLow: low, strictGainHigh: high, lenientGainLow } = after?.metrics ?? {}
  if (!after || low === undefined || high === undefined) return undefined
  const change =
    `Held-out accuracy is ${percent(after.strict)} on ${counted(after.n, 'task')}: ${points(strictGain)} points ` +
    `since the start (95% interval ${points(low)} to ${points(high)}).`
  const guess = after.constant?.score ?? 0
  if (low > 0 && after.strict! <= guess) {
    return reading('warning', 'No better than a guess', `${change} A constant answer scores ${percent(guess)}.`)
  }
  if (low > 0 && lenientGainLow !== undefined && lenientGainLow <= 0) {
    const lenient = `Ignoring the format, the change is ${points(after.metrics.lenientGain)}, which may be noise.`
    return reading('warning', 'Learning the format', `${change} ${lenient}`)
  }
  return low > 0 || high < 0 ? moved(low > 0, change) : reading('neutral', 'No clear gain', change)
}

function fromValidation({ evaluations }: Run): Reading | undefined {
  const all = evaluations.filter(({ split, strict }) => split === 'validation' && strict !== null)
  const last = all.at(-1)
  const first = all.find(({ stage }) => stage === last?.stage)
  if (!first || !last) return undefined
  const isAbove = (a: StoredScore, b: StoredScore) => a.metrics.strictLow! > b.metrics.strictHigh!
  if (!isAbove(last, first) && !isAbove(first, last)) return undefined
  const change = `Validation accuracy went from ${percent(first.strict)} to ${percent(last.strict)}`
  return moved(isAbove(last, first), `${change}, and the two 95% intervals do not overlap.`)
}

function fromTraining({ table }: Run): Reading {
  const hasAccuracy = lastStageOf(table, 'accuracy').length > 0
  const values = lastStageOf(table, hasAccuracy ? 'accuracy' : 'reward')
  if (values.length < FEWEST_STEPS) {
    return reading('neutral', 'Too early to tell', `A trend needs ${FEWEST_STEPS} steps, or a held-out evaluation.`)
  }
  const { first, last } = endsOf(values)
  const [before, now] = [mean(first)!, mean(last)!]
  // The noise comes from the differences between neighbouring steps, which a trend hardly touches.
  const variance = sum(values.slice(1).map((value, at) => (value - values[at]!) ** 2)) / (2 * (values.length - 1))
  const [name, write] = hasAccuracy ? ['Training accuracy', percent] : ['The reward', number]
  const change = `${name} went from ${write(before)} in the first ${first.length} steps to ${write(now)} in the last`
  return Math.abs(now - before) > Math.max(1e-9, CLEAR * Math.sqrt((2 * variance) / first.length))
    ? moved(now > before, `${change} ${last.length}. Held-out accuracy has not confirmed it.`)
    : reading('neutral', 'No clear trend', `${change} ${last.length}, which is within the noise.`)
}

export const readingOf = (run: Run): Reading =>
  fromAudit(run.audit?.findings ?? []) ?? fromTies(run) ?? fromTest(run) ?? fromValidation(run) ?? fromTraining(run)
