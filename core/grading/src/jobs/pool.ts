// Warm worker processes. A worker takes another job whenever those that it holds are only waiting.
import { type ChildProcess, fork } from 'node:child_process'
import type { PlanSource } from '@rlvr/core'
import { type Fault, type Outcome, timedOut } from '@rlvr/faults'
import type { Job } from './job.js'

export interface Limits {
  /** Seconds for one call. */
  timeout: number
  concurrency: number
  workers: number
  /** In MiB. */
  workerMemory: number
}

/** What a worker needs to rebuild the targets of the instance `id`. */
export interface WorkerSetup {
  source: PlanSource
  stage: number
  id: string
  verifiers: string[]
}

export type Request = { setup: WorkerSetup } | { ticket: number; job: Job } | { close: true }
export type Reply = { ready: true } | { waiting: number } | { ticket: number; outcome: Outcome } | { fatal: string }

interface Ticket {
  number: number
  job: Job
  resolve(outcome: Outcome): void
  /** A second try, with a worker to itself, so that whatever happens is its own doing. */
  alone: boolean
  shared: boolean
  timer?: NodeJS.Timeout
}

interface Worker {
  process: ChildProcess
  exited: Promise<void>
  ready: boolean
  tickets: Map<number, Ticket>
  /** The ticket that holds its thread. */
  busy?: number | undefined
  /** Bounds its start-up. */
  timer: NodeJS.Timeout
}

const START_SECONDS = 120
const CLOSE_SECONDS = 2
const MAX_FAILED_STARTS = 3

export class Pool {
  private readonly workers = new Set<Worker>()
  private readonly exiting = new Set<Promise<void>>()
  private readonly queue: Ticket[] = []
  private issued = 0
  private failedStarts: string[] = []
  private closed = false

  constructor(
    private readonly setup: WorkerSetup,
    private readonly limits: Limits,
  ) {}

  run(job: Job): Promise<Outcome> {
    return new Promise((resolve) => {
      this.queue.push({ number: this.issued++, job, resolve, alone: false, shared: false })
      this.dispatch()
    })
  }

  /** Idle workers get a moment to dispose of their plugins. Nothing outlives this call. */
  async close(): Promise<void> {
    this.closed = true
    for (const worker of this.workers) {
      const idle = worker.ready && worker.tickets.size === 0
      if (idle) send(worker, { close: true })
      clearTimeout(worker.timer)
      worker.timer = setTimeout(() => this.remove(worker), idle ? CLOSE_SECONDS * 1000 : 0)
    }
    await Promise.all([...this.workers].map(({ exited }) => exited).concat([...this.exiting]))
  }

  private dispatch(): void {
    while (!this.closed && this.queue.length > 0) {
      const ticket = this.queue[0]!
      const [worker] = [...this.workers].filter(takes(ticket)).sort((a, b) => a.tickets.size - b.tickets.size)
      if (!worker) {
        this.grow()
        return
      }
      this.queue.shift()
      worker.tickets.set(ticket.number, ticket)
      if (worker.tickets.size > 1) for (const other of worker.tickets.values()) other.shared = true
      worker.busy = ticket.number
      const { timeout } = this.limits
      ticket.timer = setTimeout(() => this.lose(worker, timedOut(timeout)), timeout * 1000)
      send(worker, { ticket: ticket.number, job: ticket.job })
    }
  }

  private grow(): void {
    if (this.failedStarts.length >= MAX_FAILED_STARTS) {
      if (this.workers.size > 0) return
      const message = `a worker could not start: ${this.failedStarts.at(-1)}`
      for (const ticket of this.queue.splice(0)) ticket.resolve({ fault: { kind: 'infrastructure', message } })
    } else if (this.workers.size < this.limits.workers && [...this.workers].every(({ ready }) => ready)) {
      this.spawn()
    }
  }

  private spawn(): void {
    const child = fork(new URL('./worker.js', import.meta.url), [String(process.pid)], {
      // Its own process group hides it from Ctrl-C, and lets one signal end whatever it started.
      detached: process.platform !== 'win32',
      // Its stdout goes to stderr, because stdout belongs to `--json`.
      stdio: ['ignore', 2, 2, 'ipc'],
      execArgv: [`--max-old-space-size=${this.limits.workerMemory}`],
    })
    const crash = (message: string): void => this.lose(worker, { kind: 'crash', message })
    const worker: Worker = {
      process: child,
      exited: new Promise((done) => child.on('exit', () => done()).on('error', () => done())),
      ready: false,
      tickets: new Map(),
      timer: setTimeout(crash, START_SECONDS * 1000, `it was not ready after ${START_SECONDS} s`),
    }
    this.workers.add(worker)
    child.on('error', ({ message }) => crash(message))
    child.on('exit', (code, signal) => {
      const cause = signal === 'SIGABRT' ? 'SIGABRT, most likely for lack of memory' : (signal ?? `code ${code}`)
      // Its last message, which says more, may still be on its way.
      setImmediate(crash, `the process exited with ${cause}`)
    })
    child.on('message', (reply) => this.receive(worker, Object(reply)))
    // Timers keep the process alive while there is work, and idle workers should not.
    child.unref()
    child.channel?.unref()
    send(worker, { setup: this.setup })
  }

  private receive(worker: Worker, reply: Reply): void {
    if (this.closed || !this.workers.has(worker)) return
    if ('fatal' in reply) {
      this.lose(worker, { kind: 'crash', message: reply.fatal })
    } else if ('ready' in reply) {
      clearTimeout(worker.timer)
      worker.ready = true
      this.failedStarts = []
    } else if ('waiting' in reply) {
      if (worker.busy === reply.waiting) worker.busy = undefined
    } else if ('outcome' in reply) {
      const ticket = worker.tickets.get(reply.ticket)
      worker.tickets.delete(reply.ticket)
      if (worker.busy === reply.ticket) worker.busy = undefined
      clearTimeout(ticket?.timer)
      ticket?.resolve(reply.outcome)
    }
    this.dispatch()
  }

  /** A job takes the blame only if nothing else can have caused the fault. A crash may have come from outside. */
  private lose(worker: Worker, fault: Fault): void {
    if (!this.remove(worker)) return
    if (!worker.ready) this.failedStarts.push(fault.message)
    for (const ticket of [...worker.tickets.values()].reverse()) {
      if (ticket.alone || (fault.kind === 'timeout' && !ticket.shared)) ticket.resolve({ fault })
      else this.queue.unshift({ ...ticket, alone: true })
    }
    this.dispatch()
  }

  private remove(worker: Worker): boolean {
    if (!this.workers.delete(worker)) return false
    clearTimeout(worker.timer)
    for (const { timer } of worker.tickets.values()) clearTimeout(timer)
    const { process: child, exited } = worker
    this.exiting.add(exited)
    exited.then(() => this.exiting.delete(exited))
    child.ref()
    try {
      process.kill(-child.pid!, 'SIGKILL')
    } catch {
      child.kill('SIGKILL')
    }
    return true
  }
}

const takes =
  (ticket: Ticket) =>
  ({ ready, busy, tickets }: Worker): boolean =>
    ready && busy === undefined && (tickets.size === 0 || ![ticket, ...tickets.values()].some(({ alone }) => alone))

/** A failure to send shows as the worker's exit, so the callback has nothing to do. */
const send = ({ process: child }: Worker, request: Request): void => void child.send?.(request, () => {})
