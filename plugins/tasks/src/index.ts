import { definePlugin, type Task } from '@rlvr/core'
import { wordProblem } from './problems.js'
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
        description: 'The kinds of problem, which take turns.',
      },
      maxTerm: { type: 'integer', minimum: 9, maximum: 1e9, default: 20, description: 'The largest term of a sum.' },
      maxFactor: {
        type: 'integer',
        minimum: 9,
        maximum: 1e6,
        default: 12,
        description: 'The largest factor of a product.',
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
      take: (count) => Array.from({ length: count }, () => wordProblem(options, seed, 'train', next++)),
      heldOut(split, limit) {
        const tasks = new Map<string, Task>()
        // Repeats are passed over, but a limit beyond all that the stories can tell must still end.
        for (let index = 0; tasks.size < limit && index < 2 * limit; index++) {
          const task = wordProblem(options, seed, split, index)
          tasks.set(task.id, task)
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
