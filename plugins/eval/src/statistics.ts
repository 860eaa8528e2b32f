// Estimates and their 95% intervals. The task is the unit, since replies to one task are not independent.

import { type Metrics, mean, sum } from '@rlvr/core'
import { variance } from '@rlvr/core/helpers'

export interface Estimate {
  value: number
  low: number
  high: number
}

export type Figure = Pick<Estimate, 'value'> & Partial<Estimate>

export const metricsOf = (name: string, { value, low, high }: Figure): Metrics => ({
  [name]: value,
  ...(low !== undefined && { [`${name}Low`]: low, [`${name}High`]: high! }),
})

const Z = 1.959963984540054

/**
 * Wilson's interval for the mean of per-task accuracies. With several replies to a task, the count is the
 * effective one: the number of single replies that would give the same variance, at most `replies`.
 */
export function accuracy(scores: readonly number[], replies = scores.length): Estimate {
  const value = mean(scores)
  const tasks = scores.length
  // One task's worth of the widest variance keeps a few tasks that happen to agree from looking certain.
  const spread = (sum(scores.map((score) => (score - value) ** 2)) + value * (1 - value)) / (tasks + 1)
  // The variance is itself an estimate, which Student's t allows for.
  const t = Z + (Z ** 3 + Z) / (4 * Math.max(1, tasks - 1))
  const effective = spread > 0 ? ((tasks * value * (1 - value)) / spread) * (Z / t) ** 2 : tasks
  const n = Math.max(tasks, Math.min(replies, effective))
  const centre = (value + Z ** 2 / (2 * n)) / (1 + Z ** 2 / n)
  const margin = (Z * Math.sqrt((value * (1 - value)) / n + Z ** 2 / (4 * n ** 2))) / (1 + Z ** 2 / n)
  return { value, low: value === 0 ? 0 : centre - margin, high: value === 1 ? 1 : centre + margin }
}

/** Student's t at 97.5%, from a table where its series in 1 / degrees is poor. */
const studentT = (degrees: number): number =>
  [12.7062, 4.3027, 3.1824, 2.7764, 2.5706, 2.4469, 2.3646, 2.306][degrees - 1] ??
  Z +
    (Z ** 3 + Z) / (4 * degrees) +
    (5 * Z ** 5 + 16 * Z ** 3 + 3 * Z) / (96 * degrees ** 2) +
    (3 * Z ** 7 + 19 * Z ** 5 + 17 * Z ** 3 - 15 * Z) / (384 * degrees ** 3)

/** The mean of per-task figures that have no bounds, with Student's interval. One task gives none. */
export function average(values: readonly number[]): Figure {
  const value = mean(values)
  if (values.length < 2) return { value }
  const margin = studentT(values.length - 1) * Math.sqrt(variance(values) / values.length)
  return { value, low: value - margin, high: value + margin }
}

/** The mean of per-task differences, with Agresti and Min's interval: half a pair is added to each of the four outcomes. */
export function pairedGain(differences: readonly number[]): Estimate {
  const n = differences.length + 2
  const centre = sum(differences) / n
  const margin = Z * Math.sqrt(((sum(differences.map((one) => one ** 2)) + 1) / n - centre ** 2) / n)
  return { value: mean(differences), low: Math.max(-1, centre - margin), high: Math.min(1, centre + margin) }
}

/** The two-sided exact sign test, which for one reply a task is McNemar's. */
export function signTest(wins: number, losses: number): number {
  const n = wins + losses
  let logTerm = -n * Math.LN2
  let tail = 0
  for (let k = 0; k <= Math.min(wins, losses); k++) {
    tail += Math.exp(logTerm)
    logTerm += Math.log((n - k) / (k + 1))
  }
  return Math.min(1, 2 * tail)
}

/** The unbiased estimate, from `n` replies of which `correct` are right, that one of `k` is right. */
export function passAtK(n: number, correct: number, k: number): number {
  if (n - correct < k) return 1
  let miss = 1
  for (let i = n - correct + 1; i <= n; i++) miss *= 1 - k / i
  return 1 - miss
}

interface Vote {
  answer: string | null
  correct: boolean
}

/**
 * How often the commonest answer among `k` replies is right, over the disjoint sets of `k` that the replies make.
 * A reply without an answer has no vote, and a tie counts as a draw by lot would.
 */
export function majorityAtK(votes: readonly Vote[], k: number): number {
  const winnerOf = (voters: readonly Vote[]): number => {
    const ballots = new Map<string, number[]>()
    for (const { answer, correct } of voters) {
      const key = answer?.replace(/\s+/g, ' ').trim()
      if (key !== undefined) ballots.set(key, [...(ballots.get(key) ?? []), Number(correct)])
    }
    const most = Math.max(...[...ballots.values()].map(({ length }) => length))
    const winners = [...ballots.values()].filter(({ length }) => length === most)
    return winners.length > 0 ? mean(winners.map(mean)) : 0
  }
  return mean(
    Array.from({ length: Math.floor(votes.length / k) }, (_, at) => winnerOf(votes.slice(at * k, at * k + k))),
  )
}
