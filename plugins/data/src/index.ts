import { resolve } from 'node:path'
import { createRandom, definePlugin, deriveSeed, InputError, type Task } from '@rlvr/core'
import { readRows } from './reader.js'

export { type Reader, reader } from './reader.js'

export default definePlugin({
  name: '@rlvr/plugin-data',
  kernel: '^1.0.0',
  schema: {
    type: 'object',
    properties: { path: { type: 'string', minLength: 1, description: 'The file of tasks.' } },
    required: ['path'],
    additionalProperties: false,
  },
  provides: ['dataset'],
  async setup(ctx, { path }) {
    const splits: Record<'train' | 'validation' | 'test', Task[]> = { train: [], validation: [], test: [] }
    for await (const { task } of readRows(resolve(ctx.baseOf('path'), path))) {
      const bucket = deriveSeed('split', task.id) % 20
      splits[bucket === 0 ? 'test' : bucket === 1 ? 'validation' : 'train'].push(task)
    }
    if (splits.train.length === 0) throw new InputError(`${path} has no rows to train on. Add rows.`)
    let taken = 0
    let order: Task[] = []
    const next = (): Task => {
      const [epoch, at] = [Math.floor(taken / splits.train.length), taken++ % splits.train.length]
      if (at === 0 || order.length === 0) order = createRandom(ctx.settings.seed, 'data', epoch).shuffle(splits.train)
      return order[at]!
    }
    ctx.provide('dataset', {
      take: (count) => Array.from({ length: count }, next),
      heldOut: (split, limit) => splits[split].slice(0, limit),
    })
    ctx.on('checkpoint', (state) => {
      state[ctx.id] = { taken }
    })
    ctx.on('restore', (state) => {
      taken = (state[ctx.id] as { taken: number }).taken
    })
  },
})
