// An evaluation's progress: completions as they end, then any later turns, then what is left to grade.
import type { Grader, Reporter, RolloutOptions } from '@rlvr/core'

type Grading = Pick<Grader, 'grade'>

/** For one call of `rollOut`, which comes after `before` of the evaluation's `total` episodes. */
export const samplingProgress =
  (reporter: Reporter, label: string, before: number, total: number): NonNullable<RolloutOptions['onProgress']> =>
  (done, ofTurn, turn) =>
    reporter.progress(
      turn === undefined
        ? { label, done: before + done, total }
        : { label: `${label} (turn ${turn + 1})`, done, total: ofTurn },
    )

/** Grades that are ready within this time are not worth a line of their own. */
const PATIENCE_MS = 1000

/** The same grader, which counts its `total` grades once they keep the evaluation waiting. */
export function counting(grader: Grading, reporter: Reporter, label: string, total: number): Grading {
  const since = performance.now()
  let done = 0
  return {
    async grade(...args) {
      const grade = await grader.grade(...args)
      done++
      if (performance.now() - since > PATIENCE_MS) reporter.progress({ label: `${label} (grading)`, done, total })
      return grade
    },
  }
}
