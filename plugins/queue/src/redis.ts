// Connections, and the upkeep that trainers and workers share.
import type { QueueBase } from 'bullmq'
import { type ChainableCommander, Redis, type RedisOptions } from 'ioredis'
import type { Address } from './address.js'
import type { Identity } from './identity.js'
import { KEEP_SECONDS, type keysOf, parseRecord } from './protocol.js'

/** A server that says nothing for this long is reconnected to. No command of ours blocks for over a second. */
const SILENCE_MS = 15_000
const QUEUE_KEYS = ['meta', 'id', 'events', 'wait', 'active', 'marker', 'stalled', 'delayed']

/** It reconnects until it is closed. */
export function connect({ tls, ...address }: Address, onError: (error: Error) => void, more: RedisOptions): Redis {
  return new Redis({
    ...address,
    ...(tls && { tls: { servername: /^[\d.]+$|:/.test(address.host) ? undefined : address.host } }),
    retryStrategy: (tries: number) => Math.min(100 * tries, 1000),
    socketTimeout: SILENCE_MS,
    disconnectTimeout: 200,
    ...more,
  } as RedisOptions & { replyMapping?: undefined }).on('error', onError)
}

/** BullMQ asks for the server's version once only, and would stay broken if Redis were away just then. */
export const BULLMQ = { skipVersionCheck: true }

/** Runs a pipeline or a transaction, and throws its first error. */
export async function runAll(commands: ChainableCommander): Promise<unknown[]> {
  return ((await commands.exec()) ?? []).map(([error, result]) => {
    if (error) throw error
    return result
  })
}

/** The identities of the live workers by their names, whatever their queue. */
export async function liveWorkers(redis: Redis, keys: ReturnType<typeof keysOf>): Promise<Map<string, Identity>> {
  const names = await redis.smembers(keys.workers)
  const found = names.length > 0 ? await redis.mget(names.map(keys.worker)) : []
  const all = names.map((name, at) => [name, parseRecord<Identity>(found[at]!)] as const)
  return new Map(all.filter((one): one is [string, Identity] => one[1].facts instanceof Object))
}

/** BullMQ keeps a queue for ever. This lets one go once every trainer and worker has stopped renewing it. */
export function renewQueue(commands: ChainableCommander, queue: QueueBase): ChainableCommander {
  for (const key of QUEUE_KEYS) commands.expire(queue.toKey(key), KEEP_SECONDS)
  return commands
}
