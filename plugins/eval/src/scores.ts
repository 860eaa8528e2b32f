// From graded replies to figures.
import { type EvaluatedReply, type Evaluation, type Metrics, mean, sum, type Task } from '@rlvr/core'
import { accuracy, type Estimate, majorityAtK, pairedGain, passAtK, signTest } from './statistics.js'

export type Scores = Pick<Evaluation, 'n' | 'strict' | 'lenient' | 'metrics' | 'constant'>

declare module '@rlvr/core' {
  interface EvaluatedReply {
    lenientAnswer?: string | null
    /** The verifier's reason for the strict verdict. Absent without a verifier. */
    reason?: string
  }
  interface Evaluation {
    /** The answer that scores best when given to every task. */
    constant?: { answer: string; score: number }
    /** True if a decoding strategy chose each token's settings. */
    strategy?: boolean
    /** In a test at a stage's end: the change in strict accuracy since the stage began. */
    stageChange?: Difference
    /** In such a test, if the stage went back to earlier weights: their step and validation score, and the last ones'. */
    kept?: { step: number; score: number; lastScore: number | null; isStart: boolean }
    /** Present where tasks have domains. */
    domains?: Record<string, Scores>
  }
}

export const KINDS = ['strict', 'lenient'] as const
export type Kind = (typeof KINDS)[number]

export function groupBy<T>(items: readonly T[], keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>()
  for (const item of items) {
    const key = keyOf(item)
    if (!groups.get(key)?.push(item)) groups.set(key, [item])
  }
  return groups
}

/** An id alone may be a row number, which another data set has too. */
export const taskKey = ({ id, prompt, context, reference }: Task): string =>
  JSON.stringify([id, prompt, context, reference])

const isScored = ({ strict, lenient }: EvaluatedReply): boolean => strict !== null && lenient !== null
const scoredByTask = (replies: readonly EvaluatedReply[]) =>
  groupBy(replies.filter(isScored), (one) => taskKey(one.task))
const shareRight = (replies: EvaluatedReply[], kind: Kind): number => mean(replies.map((reply) => Number(reply[kind])))

/** True if the task's answers can be compared as text. Unless every task's can, there is no maj@k. */
type CanVote = (task: Task) => boolean

/** `ks` are the k of pass@k and maj@k. A task with fewer than k scorable replies is left out of that figure. */
export function scoresOf(
  replies: readonly EvaluatedReply[],
  ks: readonly number[] = [],
  canVote: CanVote = () => true,
): Scores {
  if (replies.length === 0) return { n: 0, strict: null, lenient: null, metrics: {} }
  const tasks = [...scoredByTask(replies).values()]
  const unscorable = replies.filter((reply) => reply.reason !== undefined && !isScored(reply)).length
  const metrics: Metrics = {
    replies: replies.length,
    unscorable,
    cutOff: mean(replies.map(({ cutOff }) => Number(cutOff))),
    length: mean(replies.map(({ tokens }) => tokens)),
  }
  if (tasks.length === 0) {
    const n = unscorable > 0 ? 0 : new Set(replies.map(({ task }) => taskKey(task))).size
    return { n, strict: null, lenient: null, metrics }
  }
  const record = (name: string, { value, low, high }: Estimate): number => {
    Object.assign(metrics, { [`${name}Low`]: low, [`${name}High`]: high })
    return value
  }
  const [strict, lenient] = KINDS.map((kind) => {
    const shares = tasks.map((task) => shareRight(task, kind))
    return record(kind, accuracy(shares, sum(tasks.map(({ length }) => length))))
  })
  const hasVotes = replies.every(({ task }) => canVote(task))
  for (const k of ks) {
    const enough = tasks.filter(({ length }) => length >= k)
    for (const kind of enough.length > 0 ? KINDS : []) {
      const votes = enough.map((task) =>
        task.map((reply) => ({
          answer: (kind === 'strict' ? reply.answer : reply.lenientAnswer) ?? null,
          correct: reply[kind]!,
        })),
      )
      const pass = votes.map((task) => passAtK(task.length, task.filter(({ correct }) => correct).length, k))
      const majority = hasVotes && { [`maj@${k}`]: votes.map((task) => majorityAtK(task, k)) }
      for (const [name, shares] of Object.entries({ [`pass@${k}`]: pass, ...majority })) {
        const key = kind === 'strict' ? name : `lenient/${name}`
        metrics[key] = record(key, accuracy(shares))
      }
    }
  }
  return { n: tasks.length, strict: strict!, lenient: lenient!, metrics }
}

export const byDomain = <T>(items: readonly T[], taskOf: (item: T) => Task): Map<string, T[]> =>
  groupBy(items, (item) => taskOf(item).domain ?? 'other')

export function domainScores(
  replies: readonly EvaluatedReply[],
  ks: readonly number[],
  canVote?: CanVote,
): Evaluation['domains'] {
  if (replies.every(({ task }) => task.domain === undefined)) return undefined
  const domains = [...byDomain(replies, ({ task }) => task)].sort(([a], [b]) => (a < b ? -1 : 1))
  return Object.fromEntries(domains.map(([domain, some]) => [domain, scoresOf(some, ks, canVote)]))
}

export interface Difference extends Estimate {
  first: number
  second: number
  /** Tasks on which the second did better, and worse. */
  wins: number
  losses: number
  p: number
}

export type Comparison = { n: number } & Record<Kind, Difference>

/** The gain of `second` over `first`, on the tasks that both scored. Undefined if there are none. */
export function compare(
  first: Pick<Evaluation, 'replies'>,
  second: Pick<Evaluation, 'replies'>,
): Comparison | undefined {
  const [a, b] = [scoredByTask(first.replies), scoredByTask(second.replies)]
  const shared = [...a.keys()].filter((key) => b.has(key))
  if (shared.length === 0) return undefined
  const difference = (kind: Kind): Difference => {
    const [before, after] = [a, b].map((side) => shared.map((key) => shareRight(side.get(key)!, kind)))
    const gains = after!.map((share, at) => share - before![at]!)
    const [wins, losses] = [gains.filter((gain) => gain > 0).length, gains.filter((gain) => gain < 0).length]
    return { first: mean(before!), second: mean(after!), ...pairedGain(gains), wins, losses, p: signTest(wins, losses) }
  }
  return { n: shared.length, strict: difference('strict'), lenient: difference('lenient') }
}

/** Adds the paired gains over `before` to the metrics of `after`, and to those of each of its domains. */
export function addGains(before: Evaluation, after: Evaluation): void {
  Object.assign(after.metrics, gainMetrics(compare(before, after)))
  const earlier = byDomain(before.replies, ({ task }) => task)
  for (const [domain, replies] of after.domains ? byDomain(after.replies, ({ task }) => task) : []) {
    const gains = gainMetrics(compare({ replies: earlier.get(domain) ?? [] }, { replies }))
    Object.assign(after.domains![domain]!.metrics, gains)
  }
}

export function gainMetrics(comparison: Comparison | undefined): Metrics {
  const entries = (comparison ? KINDS : []).flatMap((kind) => {
    const { value, low, high, p } = comparison![kind]
    return Object.entries({ Gain: value, GainLow: low, GainHigh: high, GainP: p }).map(([end, x]) => [kind + end, x])
  })
  return Object.fromEntries(entries)
}
