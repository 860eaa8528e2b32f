// The server that agents call. An episode's key leads to that episode's requests.
import { randomBytes } from 'node:crypto'
import { InputError, messageOf, type PluginContext } from '@rlvr/core'
import { type ApiServer, type Backend, startServer } from '@rlvr/server'
import type { Requests } from './requests.js'

/** Requests wait for their round, and not in the server's queue. `maxTurns` bounds those of an episode. */
const ROOM = { concurrency: 2 ** 14, queue: 0, connections: 2 ** 14 }

export interface Access {
  baseURL: string
  apiKey: string
  revoke(): void
}

export type Endpoint = (requests: Requests) => Promise<Access>

/** It listens on loopback from its first use until the plugin closes. */
export function createEndpoint(ctx: PluginContext, contextLength: number): Endpoint {
  const episodes = new Map<string, Requests>()
  const backend: Backend = {
    model: 'policy',
    contextLength,
    reply(question, caller) {
      const requests = episodes.get(caller.key)
      if (!requests) throw new InputError('The episode is over.')
      return requests.add(question, caller)
    },
  }
  let server: Promise<ApiServer> | undefined
  ctx.onDispose(async () => (await server)?.close())

  return async (requests) => {
    server ??= startServer(() => backend, {
      acceptsKey: (key) => episodes.has(key),
      limits: ROOM,
      report: (error) => ctx.log.warn(`An agent's request failed: ${messageOf(error)}`),
    })
    const { url } = await server
    const apiKey = `sk-${randomBytes(24).toString('hex')}`
    episodes.set(apiKey, requests)
    return { baseURL: url, apiKey, revoke: () => void episodes.delete(apiKey) }
  }
}
