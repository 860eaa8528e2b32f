import { definePlugin } from '@rlvr/core'
import { heldOutTasks, logicTask, taskKinds } from './tasks.js'

export { heldOutTasks, logicTask, type Split, type TaskKind, type TaskSettings, taskKinds } from './tasks.js'

const level = { type: 'integer', minimum: 1, maximum: 5 } as const

export default definePlugin({
  name: '@rlvr/plugin-tasks-logic',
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
  setup(ctx, options) {
    const settings = { ...options, seed: ctx.settings.seed }
    // Each stage starts far along the list, so that it does not replay the last one.
    let position = ctx.position.stage * 2 ** 40
    ctx.provide('dataset', {
      take: (count) => Array.from({ length: count }, () => logicTask(settings, 'train', position++)),
      heldOut: (split, limit) => heldOutTasks(settings, split, limit),
    })
    ctx.on('checkpoint', (state) => {
      state[ctx.id] = position
    })
    ctx.on('restore', (state) => {
      const saved = state[ctx.id]
      if (typeof saved === 'number') position = saved
    })
  },
})
