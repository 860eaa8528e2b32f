// Carries points to one tracker in the background. The run only ever appends to a bounded list.
import { setTimeout as sleep } from 'node:timers/promises'
import { messageOf, type PluginContext, printable, type RunResult } from '@rlvr/core'
import { Ledger } from './ledger.js'
import type { TrackersOptions } from './options.js'
import type { Point, Sink, TrackedRun } from './sink.js'

export interface FeedSetup extends Pick<TrackersOptions, 'timeout' | 'wait' | 'buffer'> {
  run: Pick<TrackedRun, 'name' | 'config'>
  /** The ledger's file. */
  path: string
  /** The step that the run carries on from. Absent for a new run. */
  resumedAt?: number | undefined
  history(): AsyncIterable<Point>
  log: PluginContext['log']
}

const BATCH = 100
const FIRST_RETRY_MS = 500
const LAST_RETRY_MS = 60_000

export class Feed {
  private points: Point[] = []
  /** The run folder holds points that are neither here nor with the tracker. */
  private behind: boolean
  private ledger: Ledger | undefined
  private status: RunResult['status'] | undefined
  private problem: string | undefined
  private hasOpened = false
  private warned = false
  private recovered = false
  private wake = (): void => {}
  /** Cuts the pause before a retry short. */
  private readonly ending = new AbortController()
  private readonly timeUp = new AbortController()
  /** True once all is delivered. */
  private readonly delivered: Promise<boolean>

  constructor(
    private readonly sink: Sink,
    private readonly setup: FeedSetup,
  ) {
    this.behind = setup.resumedAt !== undefined
    this.delivered = this.keepTrying()
  }

  push(point: Point): void {
    if (this.points.length >= this.setup.buffer) [this.points, this.behind] = [[], true]
    this.points.push(point)
    this.wake()
  }

  /** Returns within `wait` seconds, and sooner if the tracker refuses a last try. Never rejects. */
  async close(status: RunResult['status']): Promise<void> {
    const { wait, log } = this.setup
    this.status = status
    this.ending.abort()
    this.wake()
    const deadline = sleep(wait * 1000, false, { signal: this.timeUp.signal }).catch(() => false)
    const isDelivered = await Promise.race([this.delivered, deadline])
    this.timeUp.abort()
    this.sink.close?.()
    if (isDelivered) return
    const cause = this.warned ? '' : ` (${this.problem ?? `it took more than ${wait} s`})`
    const text = `${this.sink.label} may lack the end of this run${cause}. Resume the run, even if finished, to send it.`
    log[this.warned ? 'info' : 'warn'](
      printable(this.hasOpened && this.sink.advice ? `${text} ${this.sink.advice}` : text),
    )
  }

  private async keepTrying(): Promise<boolean> {
    let pause = FIRST_RETRY_MS
    for (;;) {
      const isLastTry = this.status !== undefined
      try {
        await this.deliver()
        return true
      } catch (error) {
        this.sink.close?.()
        if (this.timeUp.signal.aborted) return false
        pause = this.problem === undefined ? FIRST_RETRY_MS : Math.min(2 * pause, LAST_RETRY_MS)
        this.problem = messageOf(error).replace(/\.$/, '')
        if (isLastTry) return false
        this.warnOnce()
        await sleep(pause, undefined, { signal: this.ending.signal }).catch(() => {})
      }
    }
  }

  /** Opens the tracker, and feeds it until the run has ended. */
  private async deliver(): Promise<void> {
    const ledger = this.ledger ?? (await this.openLedger())
    const run = { ...this.setup.run, id: ledger.id, step: ledger.step }
    if (ledger.moveTo(await this.call((signal) => this.sink.open(run, signal)))) this.behind = true
    this.hasOpened = true
    await ledger.save()
    for (;;) {
      if (this.behind) await this.catchUp(ledger)
      else if (this.points.length > 0) {
        const points = this.points
        const batch = points.slice(0, BATCH)
        await this.send(ledger, batch)
        points.splice(0, batch.length)
      } else if (this.status === undefined) {
        await new Promise<void>((resolve) => {
          this.wake = resolve
        })
      } else return this.call(async (signal) => this.sink.finish?.(this.status!, signal))
    }
  }

  private async openLedger(): Promise<Ledger> {
    const ledger = new Ledger(this.setup.path)
    if (this.sink.rewinds) ledger.rewind(this.setup.resumedAt ?? 0)
    // The id is stored before the tracker hears of it, so that no kill can leave two tracked runs.
    await ledger.save()
    this.ledger = ledger
    return ledger
  }

  private async catchUp(ledger: Ledger): Promise<void> {
    this.behind = false
    try {
      const batch: Point[] = []
      for await (const point of this.setup.history()) {
        if (!ledger.has(point)) batch.push(point)
        if (batch.length >= BATCH) await this.send(ledger, batch.splice(0))
      }
      await this.send(ledger, batch)
    } catch (error) {
      this.behind = true
      throw error
    }
  }

  private async send(ledger: Ledger, points: Point[]): Promise<void> {
    const fresh = points.filter((point) => !ledger.has(point))
    if (fresh.length === 0) return
    await this.call((signal) => this.sink.send(fresh, signal))
    for (const point of fresh) ledger.add(point)
    await ledger.save()
    if (this.problem !== undefined && this.warned && !this.recovered) {
      this.recovered = true
      this.setup.log.info(`${this.sink.label} works again, and is catching up.`)
    }
    this.problem = undefined
  }

  private async call<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const { timeout } = this.setup
    this.timeUp.signal.throwIfAborted()
    const limit = new AbortController()
    const stop = (): void => limit.abort(new Error(`no answer within ${timeout} s`))
    const timer = setTimeout(stop, timeout * 1000)
    this.timeUp.signal.addEventListener('abort', stop)
    try {
      return await work(limit.signal)
    } catch (error) {
      throw limit.signal.reason ?? error
    } finally {
      clearTimeout(timer)
      this.timeUp.signal.removeEventListener('abort', stop)
    }
  }

  private warnOnce(): void {
    if (this.warned) return
    this.warned = true
    const text = `${this.sink.label} failed: ${this.problem}. Training continues, and the tracker catches up when it works again.`
    this.setup.log.warn(printable(text))
  }
}
