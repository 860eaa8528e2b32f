// Puts the rewards of every domain on one scale before the advantage estimator sees them.
import { definePlugin, episodesOf, type Group, type Metrics, mean, type RewardedEpisode, sum } from '@rlvr/core'

/** Of one domain's rewards, with older ones counting less. `squares` sums their squared distances from the mean. */
type Moments = { count: number; mean: number; squares: number }

/** Chan's pairwise update, which stays exact where rewards are large and close together. */
function merged(old: Moments | undefined, rewards: number[], decay: number): Moments {
  const centre = mean(rewards)
  const earlier = decay * (old?.count ?? 0)
  const [count, shift] = [earlier + rewards.length, centre - (old?.mean ?? centre)]
  const own = sum(rewards.map((reward) => (reward - centre) ** 2))
  return {
    count,
    mean: centre - (shift * earlier) / count,
    squares: decay * (old?.squares ?? 0) + own + (shift ** 2 * earlier * rewards.length) / count,
  }
}

const domainOf = ({ task }: Group): string => task.domain ?? 'other'

function figuresOf(episodes: RewardedEpisode[]): Metrics {
  const verdicts = episodes.flatMap(({ verdict }) => (verdict ? [Number(verdict.verdict === 'accepted')] : []))
  return {
    episodes: episodes.length,
    reward: mean(episodes.map(({ reward }) => reward.total)),
    ...(verdicts.length > 0 && { accuracy: mean(verdicts) }),
  }
}

/** Wraps the estimator, so that rollouts and metrics keep the raw rewards. */
export const normalize = definePlugin({
  name: '@rlvr/plugin-reward#normalize',
  kernel: '^1.0.0',
  schema: {
    type: 'object',
    properties: {
      advantage: {
        type: 'string',
        default: 'advantage',
        description: 'The id of the estimator that gets the rewards.',
      },
      decay: {
        type: 'number',
        minimum: 0,
        maximum: 1,
        default: 0.9,
        description: "The weight that a domain's earlier rewards keep at each step that has it. 0 uses the step alone.",
      },
      minSpread: {
        type: 'number',
        exclusiveMinimum: 0,
        default: 0.1,
        description:
          'The smallest standard deviation to divide by, so that noise stays small in a domain whose rewards are nearly equal.',
      },
    },
    additionalProperties: false,
  },
  provides: ['advantage'],
  requires: ({ advantage }) => [{ kind: 'advantage', id: advantage }],
  setup(ctx, { decay, minSpread }) {
    const estimator = ctx.get('advantage')
    let moments = new Map<string, Moments>()
    const spreadOf = ({ squares, count }: Moments): number => Math.max(minSpread, Math.sqrt(squares / count))

    function observe(domain: string, episodes: RewardedEpisode[]): void {
      const rewards = episodes.map(({ reward }) => reward.total)
      const now = merged(moments.get(domain), rewards, decay)
      moments.set(domain, now)
      const figures = Object.entries({ ...figuresOf(episodes), spread: spreadOf(now) })
      ctx.report(Object.fromEntries(figures.map(([name, value]) => [`domain/${domain}/${name}`, value])))
    }

    function scaled(group: Group<RewardedEpisode>): Group<RewardedEpisode> {
      const now = moments.get(domainOf(group))!
      const episodes = group.episodes.map((episode) => ({
        ...episode,
        reward: { ...episode.reward, total: (episode.reward.total - now.mean) / spreadOf(now) },
      }))
      return { ...group, episodes }
    }

    ctx.provide('advantage', {
      estimate(groups, at) {
        for (const domain of new Set(groups.map(domainOf))) {
          observe(domain, episodesOf(groups.filter((group) => domainOf(group) === domain)))
        }
        return estimator.estimate(groups.map(scaled), at)
      },
    })
    ctx.on('checkpoint', (state) => {
      state[ctx.id] = [...moments]
    })
    ctx.on('restore', (state) => {
      moments = new Map(state[ctx.id] as [string, Moments][] | undefined)
    })
  },
})
