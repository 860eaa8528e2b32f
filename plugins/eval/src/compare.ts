// Two evaluations, paired by task.
import { type EvaluatedReply, type Evaluation, type Metrics, mean } from '@rlvr/core'
import { ACCURACIES, type Accuracy, type Difference } from '@rlvr/run'
import { kindsOf, measureByTask } from './measures.js'
import { accuracyByTask, byDomain } from './scores.js'
import { average, type Figure, metricsOf, pairedGain, signTest } from './statistics.js'

type Side = Pick<Evaluation, 'replies'>

export type Comparison = { n: number } & Record<Accuracy, Difference>

/** As for an accuracy, but that a mean over one task has no interval. */
export type MeasureDifference = Omit<Difference, keyof Figure> & Figure & { kind: 'share' | 'mean'; n: number }

/** The gain from `a` to `b`, on the `n` tasks that both have. Undefined if there are none. */
function paired<Gain>(a: Map<string, number>, b: Map<string, number>, estimate: (gains: number[]) => Gain) {
  const shared = [...a.keys()].filter((key) => b.has(key))
  if (shared.length === 0) return undefined
  const meanOf = (side: Map<string, number>): number => mean(shared.map((key) => side.get(key)!))
  const gains = shared.map((key) => b.get(key)! - a.get(key)!)
  const [wins, losses] = [gains.filter((gain) => gain > 0).length, gains.filter((gain) => gain < 0).length]
  const difference = {
    first: meanOf(a),
    second: meanOf(b),
    ...estimate(gains),
    wins,
    losses,
    p: signTest(wins, losses),
  }
  return { n: shared.length, difference }
}

/** The gain of `second` over `first`, on the tasks that both scored. Undefined if there are none. */
export function compare(first: Side, second: Side): Comparison | undefined {
  const [strict, lenient] = ACCURACIES.map((kind) =>
    paired(accuracyByTask(first.replies, kind), accuracyByTask(second.replies, kind), pairedGain),
  )
  return strict && lenient && { n: strict.n, strict: strict.difference, lenient: lenient.difference }
}

/** For each measure that both have, the difference on the tasks that both measured. */
export function compareMeasures(first: Side, second: Side): Record<string, MeasureDifference> {
  const differences: Record<string, MeasureDifference> = {}
  for (const [name, kind] of Object.entries(kindsOf(second.replies))) {
    const estimate = kind === 'share' ? pairedGain : average
    const pair = paired(measureByTask(first.replies, name), measureByTask(second.replies, name), estimate)
    if (pair) differences[name] = { kind, n: pair.n, ...pair.difference }
  }
  return differences
}

/** Adds the paired gains over `before` to the metrics of `after`, and those in accuracy to each of its domains. */
export function addGains(before: Evaluation, after: Evaluation): void {
  function add(metrics: Metrics, differences: Record<string, Figure & { p: number }>): void {
    for (const [name, gain] of Object.entries(differences)) {
      Object.assign(metrics, metricsOf(`${name}Gain`, gain), { [`${name}GainP`]: gain.p })
    }
  }
  function accuracyGains(first: EvaluatedReply[], second: EvaluatedReply[]): Record<string, Difference> {
    const { n: _, ...differences } = compare({ replies: first }, { replies: second }) ?? {}
    return differences
  }
  add(after.metrics, { ...accuracyGains(before.replies, after.replies), ...compareMeasures(before, after) })
  const earlier = byDomain(before.replies, ({ task }) => task)
  for (const [domain, replies] of after.domains ? byDomain(after.replies, ({ task }) => task) : []) {
    add(after.domains![domain]!.metrics, accuracyGains(earlier.get(domain) ?? [], replies))
  }
}
