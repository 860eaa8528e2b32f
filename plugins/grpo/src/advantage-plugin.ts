import { definePlugin, episodesOf, type Group, mapEpisodes, type RewardedEpisode, sum } from '@rlvr/core'
import { centred, rewardsByToken } from '@rlvr/core/helpers'
import { groupEstimators, reinforcePlusPlus } from './advantages.js'

export const advantage = definePlugin({
  name: '@rlvr/plugin-grpo#advantage',
  kernel: '^1.0.0',
  schema: {
    type: 'object',
    properties: {
      method: {
        enum: ['grpo', 'dr-grpo', 'maxrl', 'rloo', 'reinforce++', 'reinforce++-baseline'],
        default: 'grpo',
        description: 'The advantage estimator.',
      },
      epsilon: {
        type: 'number',
        minimum: 0,
        default: 1e-4,
        description: "Added to the group's standard deviation, for grpo.",
      },
      gamma: {
        type: 'number',
        minimum: 0,
        maximum: 1,
        default: 1,
        description: 'The discount per token, for reinforce++.',
      },
    },
    additionalProperties: false,
  },
  provides: ['advantage'],
  setup(ctx, { method, epsilon, gamma }) {
    if (method !== 'reinforce++' && ctx.settings.groupSize < 2) {
      ctx.log.warn(
        `${method} compares the completions in a group, so a group of 1 gives no learning signal. Raise run.groupSize.`,
      )
    }
    function estimate(groups: Group<RewardedEpisode>[]): (number | number[])[] {
      if (method === 'reinforce++') return reinforcePlusPlus(episodesOf(groups).map(rewardsByToken), gamma)
      if (method === 'reinforce++-baseline') return reinforcePlusPlus(groups.flatMap(lessBaseline), gamma)
      return groups.flatMap(({ episodes }) =>
        groupEstimators[method](
          episodes.map((one) => sum(rewardsByToken(one))),
          epsilon,
        ),
      )
    }
    ctx.provide('advantage', {
      estimate(groups) {
        const advantages = estimate(groups)
        return mapEpisodes(groups, (episode, at) => ({ ...episode, advantage: advantages[at]! }))
      },
    })
  },
})

function lessBaseline({ episodes }: Group<RewardedEpisode>): number[][] {
  const totals = centred(episodes.map(({ reward }) => reward.total))
  return episodes.map((episode, at) =>
    rewardsByToken({ ...episode, reward: { ...episode.reward, total: totals[at]! } }),
  )
}
