import { definePlugin, episodesOf, mapEpisodes, mean, policyLength, sum, type Update } from '@rlvr/core'
import { rewardsByToken, whiten } from '@rlvr/core/helpers'
import { explainedVariance, gae, valueLoss } from './gae.js'

const shifted = (values: number[], by: number): number[] => values.map((value) => value + by)

export const critic = definePlugin({
  name: '@rlvr/plugin-ppo',
  kernel: '^1.0.0',
  schema: {
    type: 'object',
    properties: {
      gamma: { type: 'number', minimum: 0, maximum: 1, default: 1, description: 'The discount per token.' },
      lambda: {
        type: 'number',
        minimum: 0,
        maximum: 1,
        default: 1,
        description: "GAE's lambda, which trades bias for variance.",
      },
      valueClip: {
        type: 'number',
        exclusiveMinimum: 0,
        default: 0.5,
        description: 'How far a value may move in one rollout.',
      },
      criticRate: {
        type: 'number',
        exclusiveMinimum: 0,
        default: 2,
        description: "The critic's learning rate, as a multiple of the policy's.",
      },
      center: {
        type: 'boolean',
        default: true,
        description:
          "Subtracts the values' mean from each batch's returns, so that the critic learns only how states differ.",
      },
    },
    additionalProperties: false,
  },
  storedDefaults: { center: false },
  provides: ['advantage'],
  requires: ['learner', 'optimizer'],
  setup(ctx, { gamma, lambda, valueClip, criticRate, center }) {
    const [learner, optimizer] = [ctx.get('learner'), ctx.get('optimizer')]
    // Hidden states share one large direction. Left to the head, the mean's error would swamp Adam's every step.
    const offsetOf = (values: number[], returns: number[]): number => (center ? mean(returns) - mean(values) : 0)
    let offset = 0
    let updates: Update[] = []
    let skipped = 0

    ctx.provide('advantage', {
      async estimate(groups) {
        const episodes = episodesOf(groups)
        const rewards = episodes.map(rewardsByToken)
        const guesses = (await learner.score(episodes, { weights: 'critic' })).map((scores) => scores.values!)
        // The returns that really came. With lambda under 1, GAE's returns hold the critic's own guesses.
        const observed = rewards.flatMap((row, at) => gae(row, guesses[at]!, gamma, 1).returns)
        offset = offsetOf(guesses.flat(), observed)
        const values = guesses.map((row) => shifted(row, offset))
        const estimates = rewards.map((row, at) => gae(row, values[at]!, gamma, lambda))
        const advantages = whiten(estimates.map(({ advantages }) => advantages))
        const explained = explainedVariance(values.flat(), observed)
        if (explained !== undefined) ctx.report({ explainedVariance: explained })
        updates = []
        return mapEpisodes(groups, (episode, at) => ({
          ...episode,
          advantage: advantages[at]!,
          values: values[at]!,
          returns: estimates[at]!.returns,
        }))
      },
    })

    ctx.on('update', async ({ batch, update: ofPolicy }, at) => {
      // A checkpoint takes the policy's version as proof that no weights have moved.
      if (!ofPolicy.applied) return
      const tokens = sum(batch.map(policyLength))
      const settings = optimizer.settings(at)
      const [old, returns] = [batch.map(({ values }) => values!), batch.map(({ returns }) => returns!)]
      const own = offsetOf(old.flat(), returns.flat())
      const update = await learner.update(
        batch,
        ({ values }, index) =>
          valueLoss(shifted(values!, offset + own), shifted(old[index]!, own), returns[index]!, valueClip, tokens),
        { weights: 'critic', optimizer: { ...settings, learningRate: settings.learningRate * criticRate } },
      )
      skipped = update.applied ? 0 : skipped + 1
      if (skipped >= ctx.settings.maxSkipped) {
        throw new Error(`${skipped} critic updates in a row were not finite. Check the rewards, or lower "criticRate".`)
      }
      if (!update.applied) return ctx.log.warn('A critic update was not finite, and was skipped.')
      updates.push(update)
      ctx.report({
        valueLoss: mean(updates.map(({ loss }) => loss)),
        criticGradNorm: mean(updates.map(({ gradNorm }) => gradNorm)),
      })
    })
  },
})
