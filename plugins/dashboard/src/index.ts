import { setTimeout as sleep } from 'node:timers/promises'
import { Worker } from 'node:worker_threads'
import { definePlugin, messageOf, type PluginContext, shellWord } from '@rlvr/core'
import { report, ui } from './commands.js'
import type { ServeOptions } from './server.js'
import type { Notice } from './thread.js'

export { renderReport } from './report.js'
export { type Dashboard, type ServeOptions, serve } from './server.js'

const CLOSING_MS = 3000

/** Whatever goes wrong in the dashboard's thread is a warning. */
async function serveBeside(ctx: PluginContext, folder: string, options: ServeOptions): Promise<void> {
  const later = `rlvr ui ${shellWord(folder)}`
  const thread = new Worker(new URL('./thread.js', import.meta.url), {
    workerData: { folder, ...options },
    execArgv: [],
  })
  thread.on('error', (error) =>
    ctx.log.warn(`The dashboard failed (${messageOf(error)}). The run continues. Try: ${later}`),
  )
  const ended = new Promise<void>((resolve) => thread.on('exit', () => resolve()))
  ctx.onDispose(async () => {
    thread.postMessage('close')
    await Promise.race([ended, sleep(CLOSING_MS, undefined, { ref: false })])
    await thread.terminate()
    ctx.log.info(`The dashboard has closed. To look again: ${later}`)
  })
  const notices = await Promise.race([ended, new Promise<Notice[]>((resolve) => thread.once('message', resolve))])
  for (const [level, text] of notices ?? []) ctx.log[level](text)
}

export default definePlugin({
  name: '@rlvr/plugin-dashboard',
  kernel: '^1.0.0',
  mayChange: true,
  lifetime: 'run',
  schema: {
    type: 'object',
    properties: {
      port: {
        type: 'integer',
        minimum: 0,
        maximum: 65535,
        description: 'The port. Default: the first free one from 7587.',
      },
      host: { type: 'string', minLength: 1, default: '127.0.0.1', description: 'The address to listen on.' },
    },
    additionalProperties: false,
  },
  requires: ['store'],
  commands: { ui, report },
  setup(ctx, options) {
    const { folder } = ctx.get('store')
    ctx.on('runStart', () => serveBeside(ctx, folder, options))
  },
})
