// When a run has nothing to learn from. A group teaches only if its rewards differ, and each rule here counts such groups
// or their best completions. The graver the consequence, the more evidence a rule asks for.
// The dashboard's page runs this file too, so it imports nothing.

/** The sign of `a − b`. A difference that is only rounding is none. */
export const compare = (a = 0, b = 0): number =>
  Math.abs(a - b) <= 1e-9 * Math.max(Math.abs(a), Math.abs(b)) ? 0 : Math.sign(a - b)

/** Whether one group's rewards, or scores, differ. Those that are missing do not count. */
export function hasVariance(values: readonly (number | null | undefined)[]): boolean {
  const known = values.filter((value) => typeof value === 'number')
  return known.some((value) => compare(value, known[0]) !== 0)
}

/** Before a run: `rlvr check` warns if `varied` of its sample's groups are too few. */
export const isTiedSample = (varied: number, groups: number): boolean => groups >= 4 && varied <= 0.1 * groups

export const STALL_STEPS = 5

/** During a run: the audit and the dashboard warn if `share` of the latest steps' groups is too few. */
export const isStalled = (share: number): boolean => share < 0.05

/** `usual` steps, or fewer for a stage that has never had a group with reward variance. */
export function stepsToStall(usual: number, stage: Record<'steps' | 'groups' | 'varied', number>): number {
  const isBarren = stage.varied === 0 && stage.groups >= 24
  return isBarren ? Math.min(usual, Math.max(3, stage.steps)) : usual
}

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

/** With fewer, a run that is right a few times in a hundred could have no hit by chance. */
const MIN_COMPLETIONS = 128
/** After this many there is something to learn from, however rare they are. */
const ENOUGH_HITS = 16
/** The share of hits that a run needs at first, and from `LATE` times its patience on. Luck alone stays under these. */
const NEEDED = { early: 0.01, late: 0.02 }
const LATE = 3
const FORMAT_GAIN = 0.15

/** The guard stops a stage whose hits are too few. Bonuses make no hits, so it may stop one whose groups all vary. */
export function isStarved({ steps, completions, hits, formatted: [first, last] }: Tally, patience: number): boolean {
  if (patience === 0 || steps < patience || completions < MIN_COMPLETIONS || hits >= ENOUGH_HITS) return false
  if (steps >= LATE * patience) return hits < NEEDED.late * completions
  // A model that is picking up the format may be about to score.
  return hits < NEEDED.early * completions && last - first < FORMAT_GAIN
}
