import type { EvalOptions } from './options.js'

/** A stage's course so far, as kept in checkpoints. */
export type Course = {
  /** Validation accuracies, oldest first. Null where nothing could be scored. */
  history: { step: number; score: number | null }[]
  seconds: number
  /** The validation tasks that a time limit left out. */
  unreached?: number
}

/** Of equal scores the later is better trained, but the stage's first weights give way only to a higher one. */
export function bestOf({ history }: Course): { step: number; score: number } | undefined {
  const scored = history.flatMap(({ step, score }) => (score === null ? [] : { step, score }))
  const top = Math.max(...scored.map(({ score }) => score))
  return scored[0]?.score === top ? scored[0] : scored.findLast(({ score }) => score === top)
}

/** Why the stage should end now, if it should. */
export function reasonToStop({ history, seconds }: Course, { stop, metric }: EvalOptions): string | undefined {
  const { target, patience, minGain = 0, minutes } = stop
  const scores = history.flatMap(({ score }) => score ?? [])
  if (target !== undefined && (scores.at(-1) ?? 0) >= target) {
    return `${metric} validation accuracy reached the target of ${target}`
  }
  let [best, since] = [Number.NEGATIVE_INFINITY, 0]
  // Accuracies are ratios of counts, so a gain of exactly `minGain` may round either way.
  for (const score of scores) [best, since] = score > best + minGain + 1e-9 ? [score, 0] : [best, since + 1]
  if (patience !== undefined && since >= patience) {
    return `${metric} validation accuracy has not risen in ${since} validation${since === 1 ? '' : 's'}`
  }
  return minutes !== undefined && seconds >= minutes * 60 ? `the time budget of ${minutes} minutes is spent` : undefined
}
