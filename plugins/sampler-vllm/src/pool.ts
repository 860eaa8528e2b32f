// Spreads jobs over the servers. One that fails is set aside until it answers again, and its jobs go to the others.
import { setMaxListeners } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { InputError, type PluginContext } from '@rlvr/core'
import { HttpError } from '@rlvr/http'
import type { VllmOptions } from './options.js'
import type { Server } from './server.js'

const FIRST_REST_MS = 250
const LONGEST_REST_MS = 30_000
/** A flapping server is worth one warning in this time. */
const QUIET_MS = 60_000

export type Job<T> = (server: Server, signal: AbortSignal) => Promise<T>

interface Member {
  server: Server
  busy: number
  /** Why it is set aside. */
  fault?: HttpError | undefined
  /** Failures since its last finished job. */
  strikes: number
  warnedAt: number
}

interface Waiter {
  signal: AbortSignal
  resolve(member: Member): void
  reject(error: unknown): void
}

export class Pool {
  /** Attempts that failed. Whoever reports it sets it back. */
  failures = 0
  private readonly members: Member[]
  private readonly waiters = new Set<Waiter>()
  private outage: NodeJS.Timeout | undefined

  constructor(
    servers: Server[],
    private readonly options: Pick<VllmOptions, 'concurrency' | 'retries' | 'wait'>,
    private readonly ctx: Pick<PluginContext, 'id' | 'log'>,
    private readonly closing: AbortSignal,
  ) {
    this.members = servers.map((server) => ({ server, busy: 0, strikes: 0, warnedAt: -Infinity }))
  }

  get up(): Server[] {
    return this.members.filter(({ fault }) => !fault).map(({ server }) => server)
  }

  /** The results, in order. The first job to fail for good cancels the rest. */
  async runAll<T>(jobs: Job<T>[], signal: AbortSignal | undefined): Promise<T[]> {
    const failed = new AbortController()
    const ended = AbortSignal.any([failed.signal, this.closing, signal ?? []].flat())
    ended.throwIfAborted()
    setMaxListeners(0, ended)
    ended.addEventListener('abort', () => this.turnAway(ended.reason, ended))
    try {
      return await Promise.all(jobs.map((job) => this.run(job, ended)))
    } finally {
      failed.abort()
    }
  }

  setAside(server: Server, fault: HttpError): void {
    const member = this.members.find((one) => one.server === server)!
    if (member.fault) return
    member.fault = fault
    if (performance.now() - member.warnedAt > QUIET_MS) {
      member.warnedAt = performance.now()
      this.ctx.log.warn(`${server.address} ${fault.message}. It is not used until it answers again.`)
    }
    void this.revive(member)
  }

  private async run<T>(job: Job<T>, signal: AbortSignal): Promise<T> {
    for (let attempt = 0; ; attempt++) {
      const member = await new Promise<Member>((resolve, reject) => {
        signal.throwIfAborted()
        this.waiters.add({ signal, resolve, reject })
        this.dispatch()
      })
      try {
        const result = await job(member.server, signal)
        member.strikes = 0
        return result
      } catch (error) {
        signal.throwIfAborted()
        if (!(error instanceof HttpError)) throw error
        this.failures++
        this.setAside(member.server, error)
        if (attempt >= this.options.retries) {
          const tries = attempt === 0 ? 'once' : `${attempt + 1} times`
          throw new Error(`${this.ctx.id}: a completion failed ${tries}. ${member.server.address} ${error.message}.`)
        }
      } finally {
        member.busy--
        this.dispatch()
      }
    }
  }

  /** Gives each waiting job the least busy server that has room, and keeps the deadline while there is none up. */
  private dispatch(): void {
    const up = this.members.filter(({ fault }) => !fault)
    for (const waiter of up.length > 0 ? this.waiters : []) {
      const member = up.reduce((best, one) => (one.busy < best.busy ? one : best))
      if (member.busy >= this.options.concurrency) break
      member.busy++
      this.waiters.delete(waiter)
      waiter.resolve(member)
    }
    const { wait } = this.options
    const { id } = this.ctx
    if (up.length > 0 || this.waiters.size === 0) {
      clearTimeout(this.outage)
      this.outage = undefined
    } else if (this.members.every(({ fault }) => !fault?.retryable)) {
      this.turnAway(new InputError(`${id}: ${this.faults()}`))
    } else {
      this.outage ??= setTimeout(() => {
        const fix = `Check the servers, or raise ${id}.wait or ${id}.timeout.`
        this.turnAway(new Error(`${id}: no server has been up for ${wait} s. ${this.faults()} ${fix}`))
      }, 1000 * wait)
    }
  }

  /** Fails the waiting jobs: all, or those of one call. */
  private turnAway(error: unknown, only?: AbortSignal): void {
    for (const waiter of this.waiters) {
      if (only && waiter.signal !== only) continue
      this.waiters.delete(waiter)
      waiter.reject(error)
    }
    this.dispatch()
  }

  private faults(): string {
    return this.members.map(({ server, fault }) => `${server.address} ${fault?.message}.`).join(' ')
  }

  private async revive(member: Member): Promise<void> {
    while (member.fault && !this.closing.aborted) {
      const rest = member.fault.retryable ? FIRST_REST_MS * 2 ** member.strikes++ : LONGEST_REST_MS
      try {
        await sleep(Math.min(rest, LONGEST_REST_MS), undefined, { signal: this.closing })
        await member.server.probe()
        member.fault = undefined
        this.dispatch()
      } catch {
        // The first fault stays, since it says most about the cause.
      }
    }
  }
}
