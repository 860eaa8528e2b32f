// The workers as a group. Every wait ends with an answer, a rank's end or a deadline.
import { setTimeout as sleep } from 'node:timers/promises'
import pLimit from 'p-limit'
import type { Member } from './gate.js'
import type { Launch } from './launch.js'
import { Link } from './link.js'
import type { Args, Methods, Result } from './methods.js'

/** When a rank dies its peers fail too, and it is the one to name. */
const PEER_GRACE_MS = 2000
const OUTPUT_GRACE_MS = 10_000

/** Calls to one rank, which may run out of memory and be tried again. */
export type Call = <Name extends keyof Methods>(method: Name, args: Args<Name>) => Promise<Result<Name>>

/** One trip through the model. */
export type Trip = (call: Call) => Promise<void>

export class Ranks {
  private readonly links: Link[]
  private readonly watchdog: NodeJS.Timeout
  private lost?: Link
  private ending?: Promise<void>
  /** Whether each rank holds only a shard of the model. */
  readonly shards: boolean
  /** Runs one operation at a time, since a worker keeps state between an operation's calls. */
  readonly exclusive = pLimit(1)

  /** `launch` is absent if the user started the ranks. */
  constructor(
    members: Member[],
    private readonly launch: Launch | undefined,
    { shards, timeout, warn }: { shards: boolean; timeout: number; warn(text: string): void },
  ) {
    this.shards = shards && members.length > 1
    // Every rank has the same to say.
    const heard = new Set<string>()
    function onWarning(text: string): void {
      if (!heard.has(text)) warn(text)
      heard.add(text)
    }
    const events = { onFault: this.onFault.bind(this), onClose: this.onClose.bind(this), onWarning }
    this.links = members.map((member) => new Link(member, events))
    // Ticks are counted, not read off a clock, so a laptop that slept does not look like a hang.
    this.watchdog = setInterval(() => {
      const busy = this.links.filter((link) => link.doing !== undefined)
      for (const link of busy) link.silence++
      if (this.lost || busy.every(({ silence }) => silence <= timeout)) return
      const who = busy.map((link) => `${this.nameOf(link)} in "${link.doing}"`).join(' and ')
      this.fail(`${who} did not respond for ${timeout} s. Raise engine.timeout if the machine is just slow.`)
    }, 1000).unref()
  }

  get count(): number {
    return this.links.length
  }

  all<Name extends keyof Methods>(method: Name, args: Args<Name>): Promise<Result<Name>[]> {
    return Promise.all(this.links.map((link) => this.call(link, method, args)))
  }

  /**
   * Takes each rank through its trips, and stops them all at the first error. With shards every trip is a collective,
   * so the ranks go in step, and one that has run out of trips makes `idle` ones.
   */
  async travel(lanes: Iterator<Trip>[], idle: Trip): Promise<void> {
    const errors: unknown[] = []
    const take = (trip: Trip, rank: number): Promise<unknown> =>
      trip((method, args) => this.call(this.links[rank]!, method, args, !this.shards)).catch((error) =>
        errors.push(error),
      )
    if (this.shards) {
      while (errors.length === 0) {
        const round = lanes.map((lane) => lane.next())
        if (round.every(({ done }) => done)) break
        await Promise.all(round.map((next, rank) => take(next.done ? idle : next.value, rank)))
      }
    } else {
      const follow = async (lane: Iterator<Trip>, rank: number): Promise<void> => {
        for (let next = lane.next(); !next.done && errors.length === 0; next = lane.next()) await take(next.value, rank)
      }
      await Promise.all(lanes.map(follow))
    }
    if (errors.length > 0) throw errors[0]
  }

  close(): Promise<void> {
    return this.end(new Error('The PyTorch engine was closed.'), true)
  }

  /** Only the watchdog keeps the program alive, and only during a call, so one that never closes the engine still ends. */
  private call<Name extends keyof Methods>(
    link: Link,
    method: Name,
    args: Args<Name>,
    retries = false,
  ): Promise<Result<Name>> {
    this.watchdog.ref()
    return link.call(method, args, retries).finally(() => {
      if (this.links.every(({ doing }) => doing === undefined)) this.watchdog.unref()
    })
  }

  private nameOf({ member: { rank, host, pid } }: Link): string {
    return this.count === 1 ? 'worker' : `rank ${rank} (${host}, pid ${pid})`
  }

  private async onFault(link: Link, message: string): Promise<void> {
    const text = `${this.nameOf(link)} failed in "${link.doing}": ${message}`
    if (this.count > 1) await sleep(PEER_GRACE_MS, undefined, { ref: false })
    if (!this.lost) this.fail(text)
  }

  private async onClose(link: Link): Promise<void> {
    if (this.lost || this.ending) return
    this.lost = link
    // torchrun reports only when the other ranks have ended too, and they ignore its SIGTERM.
    if (this.launch) for (const other of this.links) if (other !== link) other.dismiss()
    const output = this.launch
      ? await Promise.race([this.launch.ended, sleep(OUTPUT_GRACE_MS, '', { ref: false })])
      : "The cause is in torchrun's output on that machine."
    this.fail(`${this.nameOf(link)} died. ${output}`.trim())
  }

  private fail(text: string): void {
    // `close` waits for the same ending, and reports any failure of it.
    this.end(new Error(`The PyTorch engine's ${text}`), false).catch(() => {})
  }

  private end(error: Error, isOrderly: boolean): Promise<void> {
    if (this.ending) return this.ending
    clearInterval(this.watchdog)
    for (const link of this.links) link.end(error, isOrderly)
    this.ending = this.launch?.stop() ?? Promise.resolve()
    return this.ending
  }
}
