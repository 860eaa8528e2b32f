// A control for the quickstart. It shuffles the rewards within each group, so there is nothing to learn from them.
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
