// DAPO's two changes outside the loss.
import {
  definePlugin,
  episodesOf,
  type Group,
  isDemonstration,
  mapEpisodes,
  policyLength,
  type RewardedEpisode,
} from '@rlvr/core'

/** Judged on correctness alone, so that a format or length bonus cannot make an all-wrong group look useful. */
function teaches({ episodes }: Group<RewardedEpisode>): boolean {
  const scores = episodes.map(({ verdict, reward }) => verdict?.score ?? reward.total)
  return episodes.some(isDemonstration) || scores.some((score) => score !== scores[0])
}

export const dynamicSampling = definePlugin({
  name: '@rlvr/plugin-grpo#dynamicSampling',
  kernel: '^1.0.0',
  schema: {
    type: 'object',
    properties: {
      maxRounds: {
        type: 'integer',
        minimum: 1,
        default: 4,
        description: 'The most rounds of sampling per step. After the last, the step trains on the groups that it has.',
      },
    },
    additionalProperties: false,
  },
  setup(ctx, { maxRounds }) {
    const { prompts } = ctx.settings
    ctx.on('selectGroups', (groups) => groups.filter(teaches).slice(0, prompts))
    ctx.on('refill', ({ selected, rounds }) => {
      ctx.report({ samplingRounds: rounds, batchFill: selected.length / prompts })
      return (
        (selected.length < prompts && rounds < maxRounds && !episodesOf(selected).some(isDemonstration)) || undefined
      )
    })
  },
})

/** 0 up to `maxTokens − buffer` tokens, then falling to −1 at the cap. */
const overlongPenalty = (length: number, maxTokens: number, buffer: number): number =>
  Math.max(-1, Math.min(0, (maxTokens - buffer - length) / buffer))

export const overlong = definePlugin({
  name: '@rlvr/plugin-grpo#overlong',
  kernel: '^1.0.0',
  schema: {
    type: 'object',
    properties: {
      buffer: {
        type: 'number',
        exclusiveMinimum: 0,
        maximum: 1,
        default: 0.2,
        description: 'The penalty grows over this final share of run.maxTokens.',
      },
      weight: { type: 'number', minimum: 0, default: 1, description: 'The penalty at the length cap.' },
      filter: { type: 'boolean', default: false, description: 'Leaves truncated completions out of training.' },
    },
    additionalProperties: false,
  },
  setup(ctx, { buffer, weight, filter }) {
    const { maxTokens } = ctx.settings
    ctx.on('reward', (groups) =>
      mapEpisodes(groups, (episode) => {
        const { reward } = episode
        const penalty = overlongPenalty(policyLength(episode), maxTokens, buffer * maxTokens)
        const shaped = reward && {
          ...reward,
          total: reward.total + weight * penalty,
          parts: { ...reward.parts, [ctx.id]: penalty },
        }
        return { ...episode, reward: shaped }
      }),
    )
    if (!filter) return
    // After the baseline: a cut-off reply is masked from the loss, but still tells how hard the task is.
    ctx.on('advantages', (groups) =>
      groups
        .map(({ task, episodes }) => ({ task, episodes: episodes.filter(({ stop }) => stop !== 'length') }))
        .filter(({ episodes }) => episodes.length > 0),
    )
  },
})
