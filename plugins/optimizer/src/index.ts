import { definePlugin } from '@rlvr/core'
import type {} from '@rlvr/run'
import { keepWithin } from './trust-region.js'

/** From the share of the decay that has passed to the share of the rate that is left. */
const decays = {
  constant: () => 1,
  linear: (progress: number) => 1 - progress,
  cosine: (progress: number) => (1 + Math.cos(Math.PI * progress)) / 2,
}

export default definePlugin({
  name: '@rlvr/plugin-optimizer',
  kernel: '^1.0.0',
  schema: {
    type: 'object',
    properties: {
      learningRate: { type: 'number', minimum: 0, default: 3e-5, description: 'The peak learning rate.' },
      warmup: {
        type: 'integer',
        minimum: 0,
        default: 0,
        description: 'Steps of learning-rate warm-up, over which the rate rises to its peak.',
      },
      schedule: {
        enum: ['constant', 'linear', 'cosine'],
        default: 'constant',
        description: 'How the learning rate decays after its warm-up.',
      },
      floor: {
        type: 'number',
        minimum: 0,
        maximum: 1,
        default: 0,
        description: 'The learning rate at the end of the decay, as a share of the peak.',
      },
      maxKl: {
        type: 'number',
        exclusiveMinimum: 0,
        description:
          'Scales each RL update down until it causes about this much KL per completion, at the peak learning rate.',
      },
      beta1: {
        type: 'number',
        minimum: 0,
        exclusiveMaximum: 1,
        default: 0.9,
        description: "The decay of Adam's mean.",
      },
      beta2: {
        type: 'number',
        minimum: 0,
        exclusiveMaximum: 1,
        default: 0.999,
        description: "The decay of Adam's variance.",
      },
      epsilon: { type: 'number', exclusiveMinimum: 0, default: 1e-8, description: "Added to Adam's denominator." },
      weightDecay: { type: 'number', minimum: 0, default: 0, description: 'Decoupled weight decay.' },
      maxGradNorm: {
        type: 'number',
        minimum: 0,
        default: 1,
        description: 'Clips the gradient to this norm. 0 is off.',
      },
    },
    additionalProperties: false,
  },
  provides: ['optimizer'],
  requires: ({ maxKl }) => [{ kind: 'budget', optional: true }, ...(maxKl ? (['learner'] as const) : [])],
  setup(ctx, { learningRate: peak, warmup, schedule, floor, maxKl, ...adam }) {
    const budget = ctx.find('budget')
    function share(step: number): number {
      // The rise starts above 0 and the decay ends above it, so that no rollout is wasted.
      if (step < warmup) return (step + 1) / warmup
      const steps = budget?.steps() ?? ctx.settings.steps
      return floor + (1 - floor) * decays[schedule]((step - warmup) / Math.max(1, steps - warmup))
    }
    const rate = (step: number): number => peak * share(step)
    ctx.provide('optimizer', { settings: ({ stageStep }) => ({ ...adam, learningRate: rate(stageStep) }) })
    ctx.on('advantages', (_, { stageStep }) => ctx.report({ learningRate: rate(stageStep) }))
    if (maxKl) keepWithin(ctx, () => maxKl * share(ctx.position.stageStep) ** 2)
  },
})
