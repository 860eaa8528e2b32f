import { definePlugin } from '@rlvr/core'
import { provideGenerated } from '@rlvr/core/helpers'
import { COLOURS, GOALS, robotTask } from './generate.js'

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
        description: 'The kinds of goal to generate, in rotation.',
      },
      blocks: { type: 'integer', minimum: 2, maximum: COLOURS.length, default: 4, description: 'Blocks in a scene.' },
      minMoves: {
        type: 'integer',
        minimum: 1,
        default: 1,
        description: 'The fewest moves that the expert needs. A move is two commands.',
      },
      maxMoves: { type: 'integer', minimum: 1, description: 'The most moves that the expert needs.' },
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
  setup: (ctx, options) => provideGenerated(ctx, (split, index) => robotTask(options, ctx.settings.seed, split, index)),
})
