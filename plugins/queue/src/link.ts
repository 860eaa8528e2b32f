// The trainer's side of Redis. While Redis is away, each call here fails at once.
import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import type { VerifyRequest } from '@rlvr/core'
import { Queue } from 'bullmq'
import type { Redis } from 'ioredis'
import { type Address, redisProblem } from './address.js'
import type { Identity } from './identity.js'
import type { QueueOptions } from './options.js'
import { type JobData, keysOf, parseRecord, type Reply } from './protocol.js'
import { BULLMQ, connect, liveWorkers, renewQueue, runAll } from './redis.js'

const REPLIES_AT_ONCE = 1000
const RETRY_MS = 100

export class Link {
  readonly client = randomUUID()
  private readonly keys: ReturnType<typeof keysOf>
  private readonly redis: Redis
  /** Blocks on the list of replies. */
  private readonly listener: Redis
  private readonly queue: Queue<JobData>
  private connectionError: Error | undefined
  private closed = false

  constructor(
    private readonly address: Address,
    private readonly options: QueueOptions,
    digest: string,
  ) {
    const failFast = { enableOfflineQueue: false, maxRetriesPerRequest: 0, autoResendUnfulfilledCommands: false }
    const onError = (error: Error): void => {
      this.connectionError = error
    }
    this.keys = keysOf(options.prefix)
    this.redis = connect(address, onError, failFast).on('ready', () => {
      this.connectionError = undefined
    })
    this.listener = connect(address, () => {}, failFast)
    this.queue = new Queue<JobData>(digest, {
      ...BULLMQ,
      connection: this.redis,
      prefix: options.prefix,
      skipWaitingForReady: true,
      defaultJobOptions: { removeOnComplete: true, removeOnFail: true },
    }).on('error', () => {})
  }

  onConnect(handler: () => void): void {
    this.redis.on('ready', handler)
  }

  /** Why a call failed. Without a connection, the call's own error says only that. */
  explain(error: unknown): string {
    const isConnected = this.redis.status === 'ready'
    return redisProblem(this.address, isConnected ? error : (this.connectionError ?? 'no connection'))
  }

  async workers(): Promise<Identity[]> {
    return [...(await liveWorkers(this.redis, this.keys)).values()]
  }

  /** An id that Redis holds already changes nothing, so a job can be sent again whenever there is doubt. */
  async send(jobs: { id: string; request: VerifyRequest }[]): Promise<void> {
    const { client } = this
    await this.queue.addBulk(
      jobs.map(({ id, request }) => ({ name: 'verify', data: { client, request }, opts: { jobId: id } })),
    )
    // In case this process is killed, and no worker ever takes them.
    const expiry = renewQueue(this.redis.pipeline(), this.queue)
    for (const { id } of jobs) expiry.expire(this.queue.toKey(id), Math.ceil(this.options.deadline) + 60)
    await runAll(expiry)
  }

  /** For each id, whether Redis still holds the job. */
  async holds(ids: string[]): Promise<boolean[]> {
    return (await runAll(this.redis.pipeline(ids.map((id) => ['exists', this.queue.toKey(id)])))).map(Boolean)
  }

  /** Takes jobs back as far as it can. The rest run once more, or expire. */
  async withdraw(ids: string[]): Promise<void> {
    await Promise.allSettled(ids.map((id) => this.queue.remove(id)))
  }

  /** Hands over replies until the link closes. */
  async listen(receive: (reply: Partial<Reply>) => void): Promise<void> {
    const key = this.keys.replies(this.client)
    while (!this.closed) {
      try {
        const first = await this.listener.blpop(key, 1)
        if (!first) continue
        receive(parseRecord(first[1]))
        for (const text of (await this.listener.lpop(key, REPLIES_AT_ONCE)) ?? []) receive(parseRecord(text))
      } catch {
        // The other connection names the cause, and a job whose reply was lost is sent again.
        await sleep(RETRY_MS)
      }
    }
  }

  close(): void {
    this.closed = true
    this.redis.disconnect()
    this.listener.disconnect()
  }
}
