import { resolve } from 'node:path'
import { definePlugin } from '@rlvr/core'
import { Budget } from './budget.js'
import { torchrun } from './command.js'
import { createLearner } from './learner.js'
import { newAdapter } from './lora.js'
import { check, schema } from './options.js'
import type { Workers } from './passes.js'
import { createSampler } from './sampler.js'
import { Sets } from './sets.js'
import { start } from './start.js'

function describe({ facts: { device, dtype, obstacles }, ranks }: Workers): string {
  const group = ranks.count > 1 ? `, ${ranks.count} ranks (${ranks.shards ? 'FSDP' : 'DDP'})` : ''
  const sharing = obstacles.sharing ? ` This model does not let a group share its prompt (${obstacles.sharing}).` : ''
  const caching = obstacles.caching ? ` It samples without a cache, which is slow (${obstacles.caching}).` : ''
  return `PyTorch on ${device} in ${dtype}${group}.${sharing}${caching}`
}

export default definePlugin({
  name: '@rlvr/plugin-engine-torch',
  kernel: '^1.0.0',
  mayChange: [
    'device',
    'dtype',
    'python',
    'processes',
    'parallel',
    'listen',
    'recompute',
    'compile',
    'deterministic',
    'threads',
    'memory',
    'timeout',
  ],
  lifetime: 'run',
  schema,
  check,
  commands: { torchrun },
  provides: ['sampler', 'learner'],
  requires: ({ model }) => [{ kind: 'model', id: model }],
  async setup(ctx, options) {
    const model = ctx.get('model')
    // A wrong folder shows before the weights download.
    const given = options.adapter && (await model.readAdapter(resolve(ctx.baseOf('adapter'), options.adapter)))
    const [ranks, facts] = await start(ctx, model, options)
    const budget = new Budget(facts, { ...options, shards: ranks.shards }, ctx.log.warn)
    const workers = { ranks, facts, budget, recompute: options.recompute }
    ctx.log.info(describe(workers))

    const sets = new Sets(workers, model, ctx.settings.seed)
    if (options.weights === 'all') await sets.restart()
    else await sets.setAdapter(given || newAdapter(facts, options, ctx.settings.seed))
    // Not before, since a model that is too large to train here may still be evaluated.
    ctx.on('runStart', () => sets.checkRoom())
    ctx.provide('learner', createLearner(workers, sets, model, options.weights === 'all'))
    ctx.provide('sampler', createSampler(workers, model.tokenizer))
  },
})
