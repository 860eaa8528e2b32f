import {
  createRandom,
  definePlugin,
  episodesOf,
  type Group,
  isDemonstration,
  type Random,
  type Sample,
} from '@rlvr/core'

/** Splits into `count` near-equal parts. Groups stay whole where there are enough, since a group shares its prompt. */
function split(groups: Group<Sample>[], count: number, random: Random): Sample[][] {
  const shuffled = random.shuffle(groups)
  const units =
    groups.length >= count ? shuffled.map(({ episodes }) => episodes) : episodesOf(shuffled).map((one) => [one])
  const edge = (part: number): number => Math.round((part * units.length) / count)
  return Array.from({ length: count }, (_, part) => units.slice(edge(part), edge(part + 1)).flat())
}

export default definePlugin({
  name: '@rlvr/plugin-buffer',
  kernel: '^1.0.0',
  schema: {
    type: 'object',
    properties: {
      epochs: { type: 'integer', minimum: 1, default: 1, description: 'Passes over each rollout.' },
      minibatches: { type: 'integer', minimum: 1, default: 1, description: 'Optimizer steps per pass.' },
      maxStaleness: {
        type: 'integer',
        minimum: 0,
        default: 64,
        description:
          'An episode is dropped once the policy is this many optimizer steps past the version that generated it.',
      },
    },
    additionalProperties: false,
  },
  provides: ['buffer'],
  requires: ['learner', 'loss', { kind: 'sampler', optional: true }],
  setup(ctx, { epochs, minibatches, maxStaleness }) {
    const [learner, loss] = [ctx.get('learner'), ctx.get('loss')]
    const { seed, temperature } = ctx.settings
    if (epochs * minibatches - 1 > maxStaleness) {
      ctx.log.warn(
        `Only ${maxStaleness + 1} of each rollout's ${epochs * minibatches} updates fit within ${ctx.id}.maxStaleness.`,
      )
    }
    // A rollout that is sampled ahead waits out the last step's updates, and then all but one of its own.
    const oldestAhead = 2 * epochs * minibatches - 1
    const needsFresh = oldestAhead > maxStaleness
    if (needsFresh && ctx.find('sampler')?.remote?.overlap) {
      ctx.log.warn(`Sampling does not overlap training, since that needs a ${ctx.id}.maxStaleness of ${oldestAhead}.`)
    }

    /** Ratios need the logprobs from before the first update. That update itself reads them off its own pass. */
    async function recordOldLogprobs(samples: Sample[]): Promise<void> {
      const needed = samples.filter(
        (sample) => !sample.oldLogprobs && !isDemonstration(sample) && !loss.inert?.(sample),
      )
      if (needed.length === 0) return
      for (const [at, { logprobs }] of (await learner.score(needed, { temperature })).entries())
        needed[at]!.oldLogprobs = logprobs
    }

    ctx.provide('buffer', {
      needsFresh,
      async *batches(groups, at) {
        const parts = Array.from({ length: epochs }, (_, epoch) =>
          split(groups, minibatches, createRandom(seed, at.stage, at.stageStep, 'minibatches', epoch)),
        ).flat()
        await recordOldLogprobs([...new Set(parts.slice(1).flat())])
        const age = (sample: Sample): number =>
          isDemonstration(sample) ? 0 : at.version - Math.min(...sample.spans.map(({ version }) => version))
        let [dropped, oldest] = [0, 0]
        for (const part of parts) {
          const fresh = part.filter((sample) => age(sample) <= maxStaleness)
          dropped += part.length - fresh.length
          oldest = fresh.reduce((most, sample) => Math.max(most, age(sample)), oldest)
          if (fresh.length > 0) yield fresh
        }
        ctx.report({ staleness: oldest, staleShare: dropped / Math.max(1, parts.flat().length) })
      },
    })
  },
})
