import { definePlugin, provideGenerated } from '@rlvr/core'
import { mathTask, taskKinds } from './tasks.js'

export { heldOutTasks, mathTask, type TaskKind, type TaskSettings, taskKinds } from './tasks.js'

const level = { type: 'integer', minimum: 1, maximum: 5 } as const

export default definePlugin({
  name: '@rlvr/plugin-tasks-math',
  kernel: '^1.0.0',
  schema: {
    type: 'object',
    properties: {
      kinds: {
        type: 'array',
        items: { enum: taskKinds },
        minItems: 1,
        uniqueItems: true,
        default: taskKinds,
        description: 'The kinds of problem, which take turns.',
      },
      difficulty: {
        anyOf: [level, { type: 'array', items: level, minItems: 1 }],
        default: 1,
        description: 'A level from 1 to 5, or a list of levels to draw from.',
      },
    },
    additionalProperties: false,
  },
  provides: ['dataset'],
  setup: (ctx, options) =>
    provideGenerated(ctx, (split, index) => mathTask({ ...options, seed: ctx.settings.seed }, split, index)),
})
