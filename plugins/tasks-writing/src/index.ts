import { definePlugin } from '@rlvr/core'
import { provideGenerated } from '@rlvr/core/helpers'
import { FORMS, writingTask } from './tasks.js'

export default definePlugin({
  name: '@rlvr/plugin-tasks-writing',
  kernel: '^1.0.0',
  schema: {
    type: 'object',
    properties: {
      forms: {
        type: 'array',
        items: { enum: FORMS },
        minItems: 1,
        uniqueItems: true,
        default: FORMS,
        description: 'The forms of text to ask for, in rotation.',
      },
      rules: {
        type: 'integer',
        minimum: 1,
        maximum: 4,
        default: 1,
        description: 'How many rules a task has besides its form, length and topic.',
      },
    },
    additionalProperties: false,
  },
  provides: ['dataset'],
  setup: (ctx, options) =>
    provideGenerated(ctx, (split, index) => writingTask(options, ctx.settings.seed, split, index)),
})
