// Counts the completions that could teach the task, and says when they are too few.
import { type Group, isDemonstration, type ScoredEpisode } from '@rlvr/core'

/** The rewards that measure the task itself, without bonuses. */
export type Merits = (episode: ScoredEpisode) => number[]

/** A stage so far, as kept in checkpoints. */
export type Tally = {
  steps: number
  completions: number
  correct: number
  /** Those that were correct, or had more merit than another in their group. */
  hits: number
  /** The share that gave an answer in the format, in the first step and in the last. */
  formatted: [first: number, last: number]
}

export const NO_TALLY: Tally = { steps: 0, completions: 0, correct: 0, hits: 0, formatted: [0, 0] }

/** With fewer, a run that is right a few times in a hundred could have no hit by chance. */
const MIN_COMPLETIONS = 128
/** After this many there is something to learn from, however rare they are. */
const ENOUGH_HITS = 16
/** The share of hits that a run needs at first, and from `LATE` times its patience on. Luck alone stays under these. */
const NEEDED = { early: 0.01, late: 0.02 }
const LATE = 3
const FORMAT_GAIN = 0.15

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

export function isStarved({ steps, completions, hits, formatted: [first, last] }: Tally, patience: number): boolean {
  if (steps < patience || completions < MIN_COMPLETIONS || hits >= ENOUGH_HITS) return false
  if (steps >= LATE * patience) return hits < NEEDED.late * completions
  // A model that is picking up the format may be about to score.
  return hits < NEEDED.early * completions && last - first < FORMAT_GAIN
}
