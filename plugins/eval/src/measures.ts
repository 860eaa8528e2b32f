// Figures from a meter, which need no verifier.
import type { EvaluatedReply, Evaluation } from '@rlvr/core'
import type { Scores } from '@rlvr/run'
import { meanByTask } from './scores.js'
import { accuracy, average, metricsOf } from './statistics.js'

type Replies = readonly EvaluatedReply[]

export const kindsOf = (replies: Replies): NonNullable<Evaluation['measures']> =>
  Object.fromEntries(
    replies.flatMap(({ measures = {} }) =>
      Object.entries(measures).map(([name, value]) => [name, typeof value === 'boolean' ? 'share' : 'mean']),
    ),
  )

const having = (replies: Replies, name: string): Replies =>
  replies.filter(({ measures }) => Number.isFinite(Number(measures?.[name] ?? Number.NaN)))

export const measureByTask = (replies: Replies, name: string): Map<string, number> =>
  meanByTask(having(replies, name), ({ measures }) => measures![name])

export function addMeasures(scores: Scores & Pick<Evaluation, 'measures'>, replies: Replies): void {
  scores.measures = {}
  for (const [name, kind] of Object.entries(kindsOf(replies))) {
    const values = [...measureByTask(replies, name).values()]
    if (values.length === 0) continue
    scores.measures[name] = kind
    const figure = kind === 'share' ? accuracy(values, having(replies, name).length) : average(values)
    Object.assign(scores.metrics, metricsOf(name, figure))
  }
}
