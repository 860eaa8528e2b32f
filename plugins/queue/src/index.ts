import { definePlugin } from '@rlvr/core'
import { addressOf } from './address.js'
import type { Client } from './client.js'
import { identityOf } from './identity.js'
import { NAME, schema } from './options.js'
import { workerCommand } from './worker.js'

export { runWorker } from './worker.js'

/** Stands in for another verifier, whose calls it sends to `rlvr worker` processes. */
export default definePlugin({
  name: NAME,
  kernel: '^1.0.0',
  mayChange: true,
  schema,
  commands: { worker: workerCommand },
  provides: ['verifier'],
  requires: ({ verifier }) => [{ kind: 'verifier', id: verifier }],
  async setup(ctx, options) {
    const address = addressOf(ctx.id, options.url)
    const identity = await identityOf(ctx.plan, ctx.position.stage, options)
    let client: Client | undefined
    const disposed = new AbortController()
    const ended = AbortSignal.any([ctx.signal, disposed.signal])
    ended.addEventListener('abort', () => client?.cancel(ended.reason))
    ctx.onDispose(() => {
      disposed.abort()
      return client?.close()
    })

    let loading: Promise<typeof import('./client.js')> | undefined
    const inner = ctx.get('verifier', options.verifier)
    ctx.provide('verifier', {
      answerKind: inner.answerKind,
      schemaOf: inner.schemaOf?.bind(inner),
      bounded: true,
      ownDeadline: true,
      async verify(request) {
        loading ??= import('./client.js')
        const { Client } = await loading
        ended.throwIfAborted()
        client ??= new Client(ctx, address, options, identity)
        return client.verify(request)
      },
    })
  },
})
