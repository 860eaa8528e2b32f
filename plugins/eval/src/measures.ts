// Figures from a meter, which need no verifier.
import { type EvaluatedReply, type Evaluation, type Metrics, mean } from '@rlvr/core'
import { groupBy, type Scores, taskKey } from './scores.js'
import { accuracy, average, pairedGain, signTest } from './statistics.js'

type Kinds = NonNullable<Evaluation['measures']>
type Replies = readonly EvaluatedReply[]
type Figure = ReturnType<typeof average>

/** `value` is the second minus the first. `wins` counts the tasks on which the second is higher. */
export interface MeasureDifference extends Figure {
  kind: Kinds[string]
  n: number
  first: number
  second: number
  wins: number
  losses: number
  p: number
}

const kindsOf = (replies: Replies): Kinds =>
  Object.fromEntries(
    replies.flatMap(({ measures = {} }) =>
      Object.entries(measures).map(([name, value]) => [name, typeof value === 'boolean' ? 'share' : 'mean']),
    ),
  )

const having = (replies: Replies, name: string): Replies =>
  replies.filter(({ measures }) => Number.isFinite(Number(measures?.[name] ?? Number.NaN)))

/** The task is the unit, so its replies are averaged first. */
function byTask(replies: Replies, name: string): Map<string, number> {
  const tasks = [...groupBy(having(replies, name), ({ task }) => taskKey(task))]
  return new Map(tasks.map(([key, some]) => [key, mean(some.map(({ measures }) => Number(measures![name])))]))
}

const metricsOf = (name: string, { value, low, high }: Figure): Metrics => ({
  [name]: value,
  ...(low !== undefined && { [`${name}Low`]: low, [`${name}High`]: high! }),
})

export function addMeasures(scores: Scores & Pick<Evaluation, 'measures'>, replies: Replies): void {
  scores.measures = {}
  for (const [name, kind] of Object.entries(kindsOf(replies))) {
    const values = [...byTask(replies, name).values()]
    if (values.length === 0) continue
    scores.measures[name] = kind
    const figure = kind === 'share' ? accuracy(values, having(replies, name).length) : average(values)
    Object.assign(scores.metrics, metricsOf(name, figure))
  }
}

/** For each measure that both have, the difference on the tasks that both measured. */
export function compareMeasures(
  first: Pick<Evaluation, 'replies'>,
  second: Pick<Evaluation, 'replies'>,
): Record<string, MeasureDifference> {
  const differences: Record<string, MeasureDifference> = {}
  for (const [name, kind] of Object.entries(kindsOf(second.replies))) {
    const [a, b] = [byTask(first.replies, name), byTask(second.replies, name)]
    const shared = [...a.keys()].filter((key) => b.has(key))
    if (shared.length === 0) continue
    const gains = shared.map((key) => b.get(key)! - a.get(key)!)
    const [wins, losses] = [gains.filter((gain) => gain > 0).length, gains.filter((gain) => gain < 0).length]
    differences[name] = {
      kind,
      n: shared.length,
      first: mean(shared.map((key) => a.get(key)!)),
      second: mean(shared.map((key) => b.get(key)!)),
      ...(kind === 'share' ? pairedGain(gains) : average(gains)),
      wins,
      losses,
      p: signTest(wins, losses),
    }
  }
  return differences
}

export function measureGains(before: Evaluation, after: Evaluation): Metrics {
  const gains = Object.entries(compareMeasures(before, after)).map(([name, difference]) => ({
    ...metricsOf(`${name}Gain`, difference),
    [`${name}GainP`]: difference.p,
  }))
  return Object.assign({}, ...gains)
}
