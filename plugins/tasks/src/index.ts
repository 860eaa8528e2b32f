import { definePlugin } from '@rlvr/core'
import { provideGenerated } from '@rlvr/core/helpers'
import { drillAt } from './drills.js'
import { operations } from './stories.js'

export default definePlugin({
  name: '@rlvr/plugin-tasks',
  kernel: '^1.0.0',
  schema: {
    type: 'object',
    properties: {
      operations: {
        type: 'array',
        items: { enum: operations },
        minItems: 1,
        uniqueItems: true,
        default: operations,
        description: 'The operations to practice, in rotation.',
      },
      maxTerm: { type: 'integer', minimum: 9, maximum: 1e9, default: 20, description: 'The largest term of a sum.' },
      maxFactor: {
        type: 'integer',
        minimum: 9,
        maximum: 1e6,
        default: 12,
        description: 'The largest factor of a product.',
      },
      testShare: {
        enum: [0.2, 0.3, 0.4, 0.5],
        default: 0.2,
        description: 'The share of number pairs that are reserved for the test. Raise it if there are few numbers.',
      },
    },
    additionalProperties: false,
  },
  storedDefaults: { testShare: 0.2 },
  provides: ['dataset'],
  setup: (ctx, options) => provideGenerated(ctx, (split, index) => drillAt(options, ctx.settings.seed, split, index)),
})
