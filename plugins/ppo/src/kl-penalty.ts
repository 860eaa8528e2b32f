import { definePlugin, episodesOf, isDemonstration, mapEpisodes, mean, sum } from '@rlvr/core'

/** A proportional controller: the weight moves by at most 20% per `horizon` episodes. */
export const adaptWeight = (weight: number, kl: number, target: number, episodes: number, horizon: number): number =>
  weight * (1 + Math.max(-0.2, Math.min(0.2, kl / target - 1)) * Math.min(1, episodes / horizon))

/** Charges each token its log-ratio to the reference, as a reward. Every estimator takes token rewards. */
export const klPenalty = definePlugin({
  name: '@rlvr/plugin-ppo#klPenalty',
  kernel: '^1.0.0',
  schema: {
    type: 'object',
    properties: {
      weight: {
        type: 'number',
        minimum: 0,
        default: 0.001,
        description: 'The initial penalty per nat of KL. 0 turns it off.',
      },
      target: {
        type: 'number',
        exclusiveMinimum: 0,
        description: 'Adapts the weight toward this KL per episode, in nats.',
      },
      horizon: { type: 'integer', minimum: 1, default: 10_000, description: 'Episodes over which the weight adapts.' },
    },
    additionalProperties: false,
  },
  requires: ['learner'],
  check: ({ weight, target }) =>
    weight === 0 && target ? 'a weight of 0 cannot adapt. Raise "weight", or remove "target".' : undefined,
  setup(ctx, { weight, target, horizon }) {
    if (weight === 0) return
    const learner = ctx.get('learner')
    const { temperature } = ctx.settings
    ctx.on('reward', async (groups) => {
      // An episode whose reset failed has no tokens.
      const episodes = episodesOf(groups).filter(({ tokens }) => tokens.length > 0)
      if (episodes.length === 0 || episodes.some(isDemonstration)) return
      const policy = await learner.score(episodes, { temperature })
      const reference = await learner.score(episodes, { weights: 'reference', temperature })
      const logRatios = policy.map(({ logprobs }, at) =>
        logprobs.map((logprob, t) => logprob - reference[at]!.logprobs[t]!),
      )
      const charged = mapEpisodes(groups, (episode) => {
        const at = episodes.indexOf(episode)
        const tokenRewards = logRatios[at]?.map((logRatio, t) => (episode.tokenRewards?.[t] ?? 0) - weight * logRatio)
        return tokenRewards ? { ...episode, oldLogprobs: policy[at]!.logprobs, tokenRewards } : episode
      })
      ctx.report({ kl: mean(logRatios.flat()), klWeight: weight })
      if (target) weight = adaptWeight(weight, mean(logRatios.map(sum)), target, episodes.length, horizon)
      return charged
    })
    ctx.on('checkpoint', (state) => {
      state[ctx.id] = { weight }
    })
    ctx.on('restore', (state) => {
      // A fixed weight is the option's, which a resume may change on purpose.
      if (target) weight = (state[ctx.id] as { weight: number } | undefined)?.weight ?? weight
    })
  },
})
