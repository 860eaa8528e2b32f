import { definePlugin, type Task } from '@rlvr/core'
import { FORMS, writingTask } from './tasks.js'

/** This many repeats in a row mean that the split has little more to give. */
const MAX_REPEATS = 100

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
        description: 'The forms of text, which take turns.',
      },
      rules: {
        type: 'integer',
        minimum: 1,
        maximum: 4,
        default: 1,
        description: 'Rules beside the form, the length and the topic.',
      },
    },
    additionalProperties: false,
  },
  provides: ['dataset'],
  setup(ctx, options) {
    const { seed } = ctx.settings
    // Each stage gets its own stretch of the list.
    let next = ctx.position.stage * 2 ** 40
    ctx.provide('dataset', {
      take: (count) => Array.from({ length: count }, () => writingTask(options, seed, 'train', next++)),
      heldOut(split, limit) {
        const tasks = new Map<string, Task>()
        for (let index = 0, lastNew = 0; tasks.size < limit && index - lastNew <= MAX_REPEATS; index++) {
          const task = writingTask(options, seed, split, index)
          if (tasks.has(task.id)) continue
          tasks.set(task.id, task)
          lastNew = index
        }
        return [...tasks.values()]
      },
    })
    ctx.on('checkpoint', (state) => {
      state[ctx.id] = next
    })
    ctx.on('restore', (state) => {
      next = state[ctx.id] as number
    })
  },
})
