import { definePlugin } from '@rlvr/core'
import { schema } from './options.js'
import { namesColumns } from './row.js'
import { createSqlVerifier } from './verifier.js'

export type { SqlOptions } from './options.js'
export { createSqlVerifier } from './verifier.js'

export default definePlugin({
  name: '@rlvr/plugin-verifier-sql',
  kernel: '^1.0.0',
  schema,
  provides: ['verifier'],
  async setup(ctx, options) {
    const verifier = createSqlVerifier(options, ctx.baseOf('database'))
    ctx.onDispose(verifier.close)
    // A wrong file stops the command now, before a model has sampled anything.
    if (options.database !== undefined && !namesColumns(options.database)) await verifier.schemaOf({})
    ctx.provide('verifier', verifier)
  },
})
