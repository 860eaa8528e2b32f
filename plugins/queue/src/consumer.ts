// A worker's side of one queue: says that it is there, takes jobs, and sends their verdicts back.
import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { type Host, InputError, type Verdict, type Verifier, type VerifyRequest } from '@rlvr/core'
import { DelayedError, type Job, WaitingError, Worker } from 'bullmq'
import type { Redis } from 'ioredis'
import { type Address, isRefusedLogin, placeOf, redisProblem } from './address.js'
import type { Identity } from './identity.js'
import type { QueueOptions } from './options.js'
import { isJobData, type JobData, KEEP_SECONDS, keysOf, queueFault, type Reply } from './protocol.js'
import { BULLMQ, connect, liveWorkers, renewQueue, runAll } from './redis.js'
import type { Turns } from './turns.js'

/** A queue entry of the worker's own config. */
export interface QueueEntry {
  stage: number
  id: string
  address: Address
  options: QueueOptions
  identity: Identity
}

/** What the queues of one process share. */
interface Shared {
  host: Host
  concurrency: number
  turns: Turns
}

const CLOSE_MS = 3000
const MAX_BEAT_MS = 1000
const HAND_ON_MS = 100

export class Consumer {
  /** Verdicts sent. */
  done = 0
  private readonly name = randomUUID()
  private readonly keys: ReturnType<typeof keysOf>
  private readonly redis: Redis
  /** Ends the wait of each job in hand. */
  private readonly interrupts = new Set<() => void>()
  private worker: Worker | undefined
  private heartbeat: NodeJS.Timeout | undefined
  private beating = false
  private error: Error | undefined
  private stopping = false

  constructor(
    private readonly entry: QueueEntry,
    private readonly verifier: Verifier,
    private readonly shared: Shared,
  ) {
    this.keys = keysOf(entry.options.prefix)
    this.redis = connect(entry.address, (error) => this.complain(error), { maxRetriesPerRequest: null })
  }

  /** Returns once trainers can see this worker. From then on it outlasts any outage. */
  async start(): Promise<void> {
    await this.reachRedis()
    const { identity, options } = this.entry
    const leaseMs = Math.round(options.lease * 1000)
    this.worker = new Worker(identity.digest, (job, token) => this.process(job, token), {
      ...BULLMQ,
      connection: this.redis,
      prefix: options.prefix,
      concurrency: this.shared.concurrency,
      lockDuration: leaseMs,
      stalledInterval: Math.round(leaseMs / 2),
      // BullMQ's own count would also blame the jobs that only shared a worker with the culprit.
      maxStalledCount: Number.MAX_SAFE_INTEGER,
      removeOnComplete: { count: 0 },
      removeOnFail: { count: 0 },
      autorun: false,
      drainDelay: 1,
      runRetryDelay: 500,
    }).on('error', (error) => {
      // After a restart of Redis, jobs and locks are missing. Their trainer sends them again.
      if (error.name === 'ReplyError') this.complain(error)
    })
    this.heartbeat = setInterval(() => this.beat(), Math.min(leaseMs / 3, MAX_BEAT_MS))
    this.redis.on('ready', () => this.beat())
    await this.announce().catch((error: unknown) => {
      throw new Error(redisProblem(this.entry.address, error))
    })
    this.worker.run().catch((error: Error) => this.complain(error))
  }

  /** Hands the jobs in hand back to the queue. If Redis is away, their leases run out instead. */
  async close(): Promise<void> {
    this.stopping = true
    clearInterval(this.heartbeat)
    if (this.worker) {
      const leaving = this.redis.multi().del(this.keys.worker(this.name)).srem(this.keys.workers, this.name).exec()
      const closing = Promise.allSettled([leaving, this.worker.close()])
      for (const interrupt of this.interrupts) interrupt()
      await Promise.race([closing, sleep(CLOSE_MS, undefined, { ref: false })])
      this.worker.disconnect().catch(() => {})
    }
    this.redis.disconnect()
  }

  private async reachRedis(): Promise<void> {
    const { address, options } = this.entry
    const due = performance.now() + options.wait * 1000
    while (this.redis.status !== 'ready') {
      if (isRefusedLogin(this.error)) throw new InputError(redisProblem(address, this.error))
      if (performance.now() > due) throw new InputError(redisProblem(address, this.error ?? 'no connection'))
      await sleep(20, undefined, { signal: this.shared.host.signal })
    }
  }

  private async announce(): Promise<void> {
    const { identity, options } = this.entry
    const { workers, worker } = this.keys
    const commands = this.redis
      .pipeline()
      .set(worker(this.name), JSON.stringify(identity), 'PX', Math.round(options.lease * 1000))
      .sadd(workers, this.name)
      .expire(workers, KEEP_SECONDS)
      .srandmember(workers)
    const [, , , other] = await runAll(renewQueue(commands, this.worker!))
    // A killed worker cannot take its own name off the list.
    if (!(await this.redis.exists(worker(String(other))))) await this.redis.srem(workers, String(other))
  }

  private async beat(): Promise<void> {
    if (this.beating || this.stopping || this.redis.status !== 'ready') return
    this.beating = true
    try {
      await this.announce()
      if (this.error) this.say('info', `Redis at ${placeOf(this.entry.address)} is back.`)
      this.error = undefined
    } catch (error) {
      this.complain(error as Error)
    } finally {
      this.beating = false
    }
  }

  /** One warning for each outage. */
  private complain(error: Error): void {
    const isNews = !this.error && !this.stopping && (this.worker || !isRefusedLogin(error))
    if (isNews) this.say('warn', `${redisProblem(this.entry.address, error)} The worker keeps trying.`)
    if (!isRefusedLogin(this.error)) this.error = error
  }

  private say(level: 'info' | 'warn', text: string): void {
    this.shared.host.reporter.message({ level, from: this.entry.id, text })
  }

  private async process(job: Job, token: string | undefined): Promise<void> {
    // A job that has expired, or that no trainer of ours wrote, has nobody waiting for it.
    if (!isJobData(job.data)) return
    const { client, request } = job.data
    const strikes = Number(job.progress) || 0
    const verdict = await this.unlessStopped(this.judge(job, request, strikes))
    if (!verdict) {
      await job.updateProgress(strikes)
      await job.moveToWait(token)
      throw new WaitingError()
    }
    if (verdict.details?.failure === 'unavailable' && (await this.hasUntriedPeer(job))) {
      await job.updateProgress(strikes)
      await job.moveToDelayed(Date.now() + HAND_ON_MS, token)
      throw new DelayedError()
    }
    const [key, reply] = [this.keys.replies(client), { id: job.id!, verdict } satisfies Reply]
    await runAll(this.redis.multi().rpush(key, JSON.stringify(reply)).expire(key, KEEP_SECONDS))
    this.done++
  }

  /** Notes that the job failed here. A machine without its sandbox fails fastest, and would spoil most of the jobs. */
  private async hasUntriedPeer(job: Job<JobData>): Promise<boolean> {
    const tried = new Set(job.data.tried).add(this.name)
    await job.updateData({ ...job.data, tried: [...tried] })
    const workers = [...(await liveWorkers(this.redis, this.keys))]
    return workers.some(([name, { digest }]) => digest === this.entry.identity.digest && !tried.has(name))
  }

  /** A job that has lost a worker runs alone, with a strike noted first. So a second loss is its own doing. */
  private async judge(job: Job, request: VerifyRequest, strikes: number): Promise<Verdict> {
    const { id, options } = this.entry
    const isSuspect = job.stalledCounter > 0
    if (isSuspect && strikes >= options.retries) {
      const cause = `a worker was lost each time that it ran this job (${strikes + 1} in all).`
      return queueFault(id, `${cause} If the verifier can crash or hang, do not mark it "bounded".`)
    }
    return this.shared.turns.run(isSuspect, async () => {
      this.shared.host.signal.throwIfAborted()
      if (isSuspect) await job.updateProgress(strikes + 1)
      return this.verifier.verify(request)
    })
  }

  /** Ctrl-C also reaches the verifier's own processes, so a verdict that comes after it is not trusted. */
  private unlessStopped(work: Promise<Verdict>): Promise<Verdict | undefined> {
    return new Promise<Verdict | undefined>((resolve, reject) => {
      const interrupt = (): void => resolve(undefined)
      const { signal } = this.shared.host
      this.interrupts.add(interrupt)
      work
        .then(
          (verdict) => resolve(signal.aborted ? undefined : verdict),
          (error: unknown) => (signal.aborted ? interrupt() : reject(error)),
        )
        .finally(() => this.interrupts.delete(interrupt))
    })
  }
}
