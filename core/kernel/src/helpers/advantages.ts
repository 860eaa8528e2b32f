// The arithmetic that advantage estimators share.
import { policyLength, type RewardedEpisode } from '@rlvr/contracts'

import { mean, sum } from './stats.js'

/** The reward at each policy token: any token rewards, plus the episode's total on the last. */
export function rewardsByToken(episode: RewardedEpisode): number[] {
  const length = policyLength(episode)
  return Array.from(
    { length },
    (_, t) => (episode.tokenRewards?.[t] ?? 0) + (t === length - 1 ? episode.reward.total : 0),
  )
}

/** Each value minus the mean. Equal values give exactly 0, which rounding would not. */
export function centred(values: readonly number[]): number[] {
  const middle = values.every((value) => value === values[0]) ? values[0]! : mean(values)
  return values.map((value) => value - middle)
}

/** Unbiased, and 0 for fewer than two values. */
export const variance = (values: readonly number[]): number =>
  sum(centred(values).map((value) => value * value)) / Math.max(1, values.length - 1)

/** Scales rows of per-token values to mean 0 and variance 1, over all their tokens together. */
export function whiten(rows: readonly (readonly number[])[]): number[][] {
  const all = rows.flat()
  const [shifted, scale] = [centred(all), Math.sqrt(variance(all) + 1e-8)]
  let at = 0
  return rows.map((row) => row.map(() => shifted[at++]! / scale))
}
