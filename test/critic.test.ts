// PPO's critic, where the values that it should learn are known.
import { configure, createRandom, type Entry, episodesOf, mapEpisodes, mean, use } from '@rlvr/core'
import critic from '@rlvr/plugin-ppo'
import { expect, test } from 'vitest'
import { useEngine } from './support/shared-engine.js'
import { inline, trainToy } from './support/toy.js'

const engine = useEngine({ rank: 8 })

/** Half for the task "odd", and half for an odd first token. So the prompt alone explains half of the variance. */
const halves = inline('halves', (ctx) =>
  ctx.on('reward', (groups) =>
    mapEpisodes(groups, (one) => ({
      ...one,
      reward: { ...one.reward!, total: (Number(one.taskId === 'odd') + (one.tokens[0]! % 2)) / 2 },
    })),
  ),
)

/** The critic trains at 0.003 while the policy all but stands still, which keeps the true values fixed. */
const criticAlone = [
  use(critic, { id: 'advantage', options: { criticRate: 1e6 } }),
  configure('optimizer', { learningRate: 3e-9 }),
]

/** The control: the critic trains on other episodes' returns. */
const shuffleReturns = inline('shuffle-returns', (ctx) =>
  ctx.on('advantages', (groups, { step }) => {
    const returns = createRandom(ctx.settings.seed, step).shuffle(episodesOf(groups).map((one) => one.returns![0]!))
    return mapEpisodes(groups, (one, at) => ({ ...one, returns: one.returns!.map(() => returns[at]!) }))
  }),
)

/** Means over the last ten steps. */
async function trainCritic(more: Entry[] = []) {
  const { reports } = await trainToy([engine(), criticAlone, halves, configure('run', { steps: 40, prompts: 2 }), more])
  const last = reports.slice(-10)
  const samples = episodesOf(last.flatMap(({ batch }) => batch))
  const firstValue = (id: string) => mean(samples.flatMap(({ taskId, values }) => (taskId === id ? values![0]! : [])))
  return {
    explained: mean(last.map(({ metrics }) => metrics.explainedVariance!)),
    firstValues: ['even', 'odd'].map(firstValue),
  }
}

test("the critic learns each prompt's expected reward, and explains the variance that goes with it", async () => {
  const { explained, firstValues } = await trainCritic()
  expect(explained).toBeGreaterThan(0.4)
  expect(Math.abs(firstValues[0]! - 0.25)).toBeLessThan(0.1)
  expect(Math.abs(firstValues[1]! - 0.75)).toBeLessThan(0.1)
})

test('it explains nothing when it is trained on shuffled returns', async () => {
  expect((await trainCritic([shuffleReturns])).explained).toBeLessThan(0.1)
})
