import { definePlugin, type Task } from '@rlvr/core'
import { COLOURS, GOALS, robotTask } from './generate.js'

/** This many repeats in a row mean that the split has little more to give. */
const MAX_REPEATS = 100

export const tasks = definePlugin({
  name: '@rlvr/plugin-env-robot#tasks',
  kernel: '^1.0.0',
  schema: {
    type: 'object',
    properties: {
      goals: {
        type: 'array',
        items: { enum: GOALS },
        minItems: 1,
        uniqueItems: true,
        default: GOALS,
        description: 'The kinds of goal, which take turns.',
      },
      blocks: { type: 'integer', minimum: 2, maximum: COLOURS.length, default: 4, description: 'Blocks in a scene.' },
      minMoves: {
        type: 'integer',
        minimum: 1,
        default: 1,
        description: 'The fewest moves that the expert needs. A move is two commands.',
      },
      maxMoves: { type: 'integer', minimum: 1, description: 'The most.' },
    },
    additionalProperties: false,
  },
  provides: ['dataset'],
  check({ goals, blocks, minMoves, maxMoves = Infinity }) {
    if (minMoves > maxMoves) return 'option "minMoves" is above "maxMoves". Change one.'
    return blocks < 3 && goals.includes('tower')
      ? 'a tower takes 3 blocks. Raise "blocks", or leave it out of "goals".'
      : undefined
  },
  setup(ctx, options) {
    const { seed } = ctx.settings
    // Each stage gets its own stretch of the list.
    let next = ctx.position.stage * 2 ** 40
    ctx.provide('dataset', {
      take: (count) => Array.from({ length: count }, () => robotTask(options, seed, 'train', next++)),
      heldOut(split, limit) {
        const found = new Map<string, Task>()
        for (let index = 0, repeats = 0; found.size < limit && repeats < MAX_REPEATS; index++) {
          const task = robotTask(options, seed, split, index)
          repeats = found.has(task.id) ? repeats + 1 : 0
          found.set(task.id, task)
        }
        return [...found.values()]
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
