// Counts the completions that could teach the task.
import { type Group, isDemonstration, type ScoredEpisode } from '@rlvr/core'
import type { Tally } from './stall.js'

/** The rewards that measure the task itself, without bonuses. */
export type Merits = (episode: ScoredEpisode) => number[]

export const NO_TALLY: Tally = { steps: 0, completions: 0, correct: 0, hits: 0, formatted: [0, 0] }

const isJudged = (episode: ScoredEpisode): boolean =>
  !isDemonstration(episode) && episode.verdict !== null && episode.verdict.verdict !== 'unscorable'

const isCorrect = ({ verdict }: ScoredEpisode): boolean => verdict?.verdict === 'accepted'

/** Those of `episodes` that beat another on one of the merits. */
export function aheadOf(episodes: ScoredEpisode[], merits: Merits): ScoredEpisode[] {
  const rewarded = episodes.filter(({ reward }) => reward !== null)
  const rows = rewarded.map(merits)
  const lowest = rows[0]?.map((_, column) => rows.reduce((low, row) => Math.min(low, row[column]!), Infinity)) ?? []
  return rewarded.filter((_, at) => rows[at]!.some((value, column) => value > lowest[column]!))
}

export function addStep(tally: Tally, groups: Group<ScoredEpisode>[], merits: Merits): Tally {
  const judged = groups.map(({ episodes }) => episodes.filter(isJudged))
  const all = judged.flat()
  if (all.length === 0) return tally
  // With groups of one, as PPO may have, the rivals are the rest of the step.
  const contests = groups.every(({ episodes }) => episodes.length === 1) ? [all] : judged
  const correct = all.filter(isCorrect)
  const hits = new Set([...correct, ...contests.flatMap((episodes) => aheadOf(episodes, merits))])
  const formatted = all.filter(({ answer }) => answer !== null).length / all.length
  return {
    steps: tally.steps + 1,
    completions: tally.completions + all.length,
    correct: tally.correct + correct.length,
    hits: tally.hits + hits.size,
    formatted: [tally.steps === 0 ? formatted : tally.formatted[0], formatted],
  }
}
