import { definePlugin } from '@rlvr/core'
import { storeNeed, withCache } from '../cache.js'
import { checkOptions, schema, VERDICT_TOKENS } from './options.js'

export const endpoint = definePlugin({
  name: '@rlvr/plugin-reward-judge#endpoint',
  kernel: '^1.0.0',
  mayChange: ['apiKeyEnv', 'concurrency'],
  lifetime: 'run',
  schema,
  check: checkOptions,
  provides: ['judge'],
  requires: [storeNeed],
  async setup(ctx, options) {
    const { url, model, body, omit, maxTokens = VERDICT_TOKENS, normalize, folder } = options
    const { connect } = await import('./client.js')
    const identity = [url, model, body, omit, maxTokens, normalize]
    ctx.provide('judge', await withCache(ctx, connect(ctx, options), { name: model, identity, folder }))
  },
})
