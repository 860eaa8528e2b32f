// A stage that left the model worse than it found it.
import type { Evaluation } from '@rlvr/core'
import { percent } from '../finding.js'
import type { Claim } from './check.js'

/** A drop whose sign test is above this could well be chance. The run's summary names those too. */
const CHANCE = 0.05

export function regression({ stageChange }: Pick<Evaluation, 'stageChange'>): Claim | undefined {
  if (!stageChange || stageChange.second >= stageChange.first || stageChange.p > CHANCE) return undefined
  const { first, second, wins, losses } = stageChange
  return {
    severity: 'critical',
    message: `The model got worse: test accuracy fell from ${percent(first)} to ${percent(second)}, with ${losses} tasks lost and ${wins} gained.`,
    advice:
      'Keep the weights that are best on validation, with --set eval.every=10 --set eval.keepBest=true, and limit each ' +
      'RL step with --set optimizer.maxKl=0.05. Check also that the reward favors correct completions.',
    evidence: { before: first, after: second, lost: losses, gained: wins },
    topics: [],
    lasting: true,
  }
}
