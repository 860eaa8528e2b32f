import type { RunResult } from '@rlvr/core'
import type { RunSummary, Score, StoredEvaluation } from '@rlvr/run'

function scoreOf(evaluation: StoredEvaluation | undefined): Score {
  if (!evaluation) return { n: 0, strict: null, lenient: null, metrics: {} }
  const { n, strict, lenient, replies: _replies, when: _when, split: _split, ...rest } = evaluation
  return { n, strict, lenient, ...rest }
}

/** `tests` are the evaluations on the test split, oldest first. */
export function summarize(result: RunResult, seconds: number, tests: StoredEvaluation[]): Omit<RunSummary, 'folder'> {
  const before = tests.findLast(({ when }) => when === 'before')
  // A run that went on after it had finished still holds the older "after".
  const after = tests.findLast(({ when, step }) => when === 'after' && step === result.steps)
  const earlier = [...new Map(tests.flatMap((one) => (one.when === 'during' ? [[one.stage, one]] : []))).values()]
  const stages = earlier.length > 0 ? [...earlier, ...(after ? [after] : [])].map(scoreOf) : undefined
  const summary = { ...result, seconds, eval: { before: scoreOf(before), after: scoreOf(after), stages } }
  return { summary, before, after }
}
