// A control for the quickstart: each group's rewards are dealt out at random, so they say nothing about a reply.
import { createRandom, defineConfig, definePlugin } from 'rlvr'

const shuffle = definePlugin({
  name: 'shuffle-rewards',
  kernel: '^1.0.0',
  setup(ctx) {
    ctx.on('reward', (groups, { step }) =>
      groups.map(({ task, episodes }) => {
        const rewards = createRandom(ctx.settings.seed, step, task.id).shuffle(episodes.map(({ reward }) => reward))
        return { task, episodes: episodes.map((episode, at) => ({ ...episode, reward: rewards[at] ?? null })) }
      }),
    )
  },
})

export default defineConfig({ plugins: ['quickstart', shuffle] })
