// Advantage estimators that need no critic. Each is a pure function from rewards to advantages.
import { mean } from '@rlvr/core'
import { centred, variance, whiten } from '@rlvr/core/helpers'

/** A group's rewards to one advantage each. Tied rewards give exactly 0. */
export const groupEstimators = {
  grpo(rewards: number[], epsilon: number): number[] {
    const spread = Math.sqrt(variance(rewards)) + epsilon
    return centred(rewards).map((value) => value && value / spread)
  },
  'dr-grpo': (rewards: number[]): number[] => centred(rewards),
  /** MaxRL, for rewards from 0 to 1: a rare success counts for more. */
  maxrl(rewards: number[]): number[] {
    // By size, so that a penalty which takes the mean to 0 or below neither inflates an advantage nor flips it.
    const scale = mean(rewards.map(Math.abs)) + 1e-6
    return centred(rewards).map((value) => value && value / scale)
  },
  rloo: (rewards: number[]): number[] =>
    centred(rewards).map((value) => value && (value * rewards.length) / (rewards.length - 1)),
}

/** REINFORCE++: each token's discounted return, whitened over the whole batch. `rewards` has a row per episode. */
export function reinforcePlusPlus(rewards: number[][], gamma: number): number[][] {
  const returns = rewards.map((row) => {
    const discounted = [...row]
    for (let t = row.length - 2; t >= 0; t--) discounted[t]! += gamma * discounted[t + 1]!
    return discounted
  })
  return whiten(returns)
}
