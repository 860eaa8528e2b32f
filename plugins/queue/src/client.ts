// The trainer's side of the queue. This process, and not Redis, is the record of what is owed: a job may be sent
// and run any number of times, and its first verdict settles it.
import { setTimeout as sleep } from 'node:timers/promises'
import { messageOf, type PluginContext, type Verdict, type VerifyRequest } from '@rlvr/core'
import { type Address, placeOf } from './address.js'
import { type Identity, nearestDifference } from './identity.js'
import { Link } from './link.js'
import type { QueueOptions } from './options.js'
import { isVerdict, queueFault, type Reply } from './protocol.js'

interface Ticket {
  id: string
  request: VerifyRequest
  bytes: number
  resolve(verdict: Verdict): void
  reject(reason: unknown): void
  /** `missing` was not in Redis at the last look. Its reply may be on its way. */
  state: 'unsent' | 'sending' | 'sent' | 'missing'
  /** When its deadline passes. Set on admission. */
  due?: number
}

interface Outage {
  cause: string
  since: number
  told: boolean
}

const TICK_MS = 250
const QUIET_MS = 2000
const CLOSE_MS = 1000
const MIB = 1 << 20

export class Client {
  private readonly link: Link
  /** Held back until there is room in Redis, oldest first. */
  private readonly waiting = new Set<Ticket>()
  private readonly admitted = new Map<string, Ticket>()
  private readonly timer: NodeJS.Timeout
  private admittedBytes = 0
  private issued = 0
  private outage: Outage | undefined
  private withdrawing: Promise<unknown> = Promise.resolve()
  /** When the look at Redis that is under way began. */
  private surveyedAt: number | undefined
  private flushDue = false

  constructor(
    private readonly ctx: Pick<PluginContext, 'id' | 'log'>,
    private readonly address: Address,
    private readonly options: QueueOptions,
    private readonly identity: Identity,
  ) {
    this.link = new Link(address, options, identity.digest)
    this.fail(this.link.explain('no connection'))
    this.link.onConnect(() => this.survey())
    this.link.listen((reply) => this.receive(reply))
    this.timer = setInterval(() => {
      this.enforceDeadlines()
      this.survey()
    }, TICK_MS)
  }

  /** A fault of the queue is an unscorable verdict. Only `cancel` rejects. */
  async verify(request: VerifyRequest): Promise<Verdict> {
    if (this.outage && this.hasGivenUp()) return this.fault(this.outage.cause)
    let bytes: number
    try {
      bytes = Buffer.byteLength(JSON.stringify(request))
    } catch (error) {
      return this.fault(`the task cannot be sent as JSON: ${messageOf(error)}`)
    }
    const { maxSize } = this.options
    if (bytes > maxSize * MIB)
      return this.fault(`the task and completion are over ${maxSize} MiB. Raise ${this.ctx.id}.maxSize.`)
    return new Promise((resolve, reject) => {
      this.waiting.add({ id: `${this.link.client}-${this.issued++}`, request, bytes, resolve, reject, state: 'unsent' })
      this.flushSoon()
    })
  }

  /** Rejects every call in flight, and takes their jobs back. */
  cancel(reason: unknown): void {
    this.withdrawing = Promise.all([this.withdrawing, this.link.withdraw([...this.admitted.keys()])])
    for (const ticket of this.tickets()) this.release(ticket).reject(reason)
  }

  async close(): Promise<void> {
    clearInterval(this.timer)
    await Promise.race([this.withdrawing, sleep(CLOSE_MS, undefined, { ref: false })])
    this.link.close()
  }

  private tickets(): Ticket[] {
    return [...this.admitted.values(), ...this.waiting]
  }

  private release(ticket: Ticket): Ticket {
    this.waiting.delete(ticket)
    if (this.admitted.delete(ticket.id)) this.admittedBytes -= ticket.bytes
    return ticket
  }

  private receive({ id, verdict }: Partial<Reply>): void {
    const ticket = this.admitted.get(String(id))
    if (!ticket) return
    this.release(ticket).resolve(isVerdict(verdict) ? verdict : this.fault('a worker sent a malformed verdict.'))
    this.flushSoon()
  }

  /** The calls of one turn of the event loop travel together. */
  private flushSoon(): void {
    if (this.flushDue) return
    this.flushDue = true
    setImmediate(() => {
      this.flushDue = false
      if (!this.outage) this.flush().catch((error: unknown) => this.fail(this.link.explain(error)))
    })
  }

  private async flush(): Promise<void> {
    const { maxJobs, maxSize, deadline } = this.options
    for (const ticket of this.waiting) {
      if (this.admitted.size >= maxJobs || this.admittedBytes + ticket.bytes > maxSize * MIB) break
      this.waiting.delete(ticket)
      this.admitted.set(ticket.id, ticket)
      this.admittedBytes += ticket.bytes
      ticket.due = performance.now() + deadline * 1000
    }
    const batch = [...this.admitted.values()].filter(({ state }) => state === 'unsent')
    if (batch.length === 0) return
    for (const ticket of batch) ticket.state = 'sending'
    try {
      await this.link.send(batch)
    } catch (error) {
      for (const ticket of batch) ticket.state = 'unsent'
      throw error
    }
    for (const ticket of batch) ticket.state = 'sent'
  }

  /** Looks for a worker, and sends again what Redis has lost. No job is sent while no worker could take it. */
  private async survey(): Promise<void> {
    if (this.surveyedAt !== undefined) {
      const isSilent = !this.outage && performance.now() - this.surveyedAt > QUIET_MS
      if (isSilent) this.fail(this.link.explain('no reply'))
      return
    }
    this.surveyedAt = performance.now()
    try {
      const workers = await this.link.workers()
      if (!workers.some(({ digest }) => digest === this.identity.digest)) return this.fail(this.noWorker(workers))
      const sent = [...this.admitted.values()].filter(({ state }) => state === 'sent' || state === 'missing')
      const held = await this.link.holds(sent.map(({ id }) => id))
      for (const [at, ticket] of sent.entries()) {
        ticket.state = held[at] ? 'sent' : ticket.state === 'sent' ? 'missing' : 'unsent'
      }
      await this.flush()
      if (this.outage?.told) this.ctx.log.info('The queue is working.')
      this.outage = undefined
      this.flushSoon()
    } catch (error) {
      this.fail(this.link.explain(error))
    } finally {
      this.surveyedAt = undefined
    }
  }

  private noWorker(others: Identity[]): string {
    const place = `Redis at ${placeOf(this.address)}`
    if (others.length === 0) return `no worker is on ${place}. Start one with this config: rlvr worker CONFIG`
    return (
      `the workers on ${place} have another verifier config: ${nearestDifference(this.identity, others)}. ` +
      'Start one with the same config, --set flags and version of rlvr.'
    )
  }

  private fail(cause: string): void {
    this.outage = { since: performance.now(), told: false, ...this.outage, cause }
  }

  /** One clock serves all calls, so a long outage costs the wait once and not once a batch. */
  private hasGivenUp(): boolean {
    return !!this.outage && performance.now() - this.outage.since >= this.options.wait * 1000
  }

  private enforceDeadlines(): void {
    const { outage, options } = this
    const now = performance.now()
    if (outage && !outage.told && now - outage.since >= QUIET_MS && !this.hasGivenUp()) {
      outage.told = true
      this.ctx.log.warn(`The queue waits up to ${options.wait} s, because ${outage.cause}`)
    }
    const late = this.hasGivenUp() ? this.tickets() : [...this.admitted.values()].filter(({ due }) => due! <= now)
    if (late.length === 0) return
    const slow = `no verdict came within ${options.deadline} s. Add workers, or raise ${this.ctx.id}.deadline.`
    this.link.withdraw(late.filter(({ due }) => due !== undefined).map(({ id }) => id))
    for (const ticket of late) this.release(ticket).resolve(this.fault(outage?.cause ?? slow))
  }

  private fault(cause: string): Verdict {
    return queueFault(this.ctx.id, cause)
  }
}
