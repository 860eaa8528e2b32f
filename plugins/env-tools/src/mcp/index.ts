import { definePlugin } from '@rlvr/core'
import { schema } from './schema.js'

/** The tools of an MCP server. The environment's option `tools` names its id. */
export const mcp = definePlugin({
  name: '@rlvr/plugin-env-tools#mcp',
  kernel: '^1.0.0',
  mayChange: ['env', 'url', 'headers'],
  schema,
  provides: ['tool'],
  check({ command, env, url, headers }) {
    if (!command === !url) return 'give either "command" or "url".'
    if (url && !URL.canParse(url)) return '"url" is not a valid address.'
    return (url ? env : headers) && '"env" goes with "command", and "headers" with "url".'
  },
  async setup(ctx, options) {
    const { openServer } = await import('./server.js')
    ctx.provide('tool', await openServer(ctx, options))
  },
})
