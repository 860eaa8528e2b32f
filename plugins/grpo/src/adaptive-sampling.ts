// Reinforce-Ada: a task that has no correct completion yet gets more samples, and the others do not.
import { definePlugin, type Group, isDemonstration, type RewardedEpisode } from '@rlvr/core'

const isCorrect = ({ verdict }: RewardedEpisode): boolean => verdict?.verdict === 'accepted'

const isUnsolved = ({ episodes }: Group<RewardedEpisode>): boolean =>
  episodes.every((episode) => episode.verdict && !isCorrect(episode) && !isDemonstration(episode))

/** Joins the groups of one task, so that its baseline is the mean of all its samples. */
function pooled(groups: Group<RewardedEpisode>[]): Group<RewardedEpisode>[] {
  const byTask = new Map<string, Group<RewardedEpisode>>()
  for (const { task, episodes } of groups) {
    byTask.set(task.id, { task, episodes: [...(byTask.get(task.id)?.episodes ?? []), ...episodes] })
  }
  return [...byTask.values()]
}

export const adaptiveSampling = definePlugin({
  name: '@rlvr/plugin-grpo#adaptiveSampling',
  kernel: '^1.0.0',
  schema: {
    type: 'object',
    properties: {
      maxRounds: {
        type: 'integer',
        minimum: 1,
        default: 3,
        description: 'The most rounds of `run.groupSize` completions that one task gets in a step.',
      },
    },
    additionalProperties: false,
  },
  setup(ctx, { maxRounds }) {
    let unsolved: Group<RewardedEpisode>[] = []
    ctx.on('selectGroups', pooled)
    ctx.on('refill', ({ selected, rounds }) => {
      unsolved = rounds < maxRounds ? selected.filter(isUnsolved) : []
      ctx.report({ samplingRounds: rounds })
      return unsolved.length > 0 || undefined
    })
    ctx.on('draw', () => (unsolved.length > 0 ? unsolved.map(({ task }) => task) : undefined))
  },
})
