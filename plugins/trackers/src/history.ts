// A run's figures as its folder holds them, for a tracker that has fallen behind.
import type { Run } from '@rlvr/run'
import { evaluationPoint, stepPoint } from './points.js'
import type { Point } from './sink.js'

/** Oldest first. An evaluation follows the step that it measures. */
export async function* historyOf(run: Run): AsyncGenerator<Point> {
  const evaluations = run.scores().map((score) => evaluationPoint(score, score.stage))
  // The run may be half-way through writing its last line, which then comes through the hook.
  for await (const metrics of run.metrics()) {
    while (evaluations[0] && evaluations[0].step < metrics.step) yield evaluations.shift()!
    yield stepPoint(metrics)
  }
  yield* evaluations
}
