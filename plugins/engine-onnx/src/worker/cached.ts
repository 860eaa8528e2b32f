// Runs new tokens through the layers, where they see the cache and each other.
import { PAGE } from '../graph/attention.js'
import { NEXT } from '../graph/step.js'
import { tidy } from './garbage.js'
import type { Network } from './network.js'
import type { Page, PagePool, Stored } from './pages.js'
import { type Lookup, lookupsOf, type Query } from './readers.js'
import { type Feeds, type Floats, floats, type Rows, rowOf, rowsOf, stack } from './rows.js'
import type { Frame, Tape } from './tape.js'

/** The network, and for each layer its feeds under the policy's weights, with those of the next. */
export interface Policy {
  network: Network
  layers: Feeds[]
}

/** The tokens of one sequence that a turn computes, from `start` up to its `length`. */
export interface Chunk<Row extends Stored = Stored> {
  row: Row
  start: number
  /** A shared page, whose copy the chunk goes on with. An earlier chunk of the turn may be filling it. */
  original: Page | undefined
}

const asNext = (feeds: Feeds = {}): Feeds =>
  Object.fromEntries(Object.entries(feeds).map(([name, feed]) => [NEXT + name, feed]))

function ofNext(outputs: Rows): Rows {
  const own: Rows = {}
  for (const name in outputs) if (name.startsWith(NEXT)) own[name.slice(NEXT.length)] = outputs[name]!
  return own
}

export function policyOf(network: Network, weights: Float32Array): Policy {
  const layers = network.layersWith(weights)
  return { network, layers: layers.map((own, at) => ({ ...own, ...asNext(layers[at + 1]) })) }
}

/** One turn's way through the layers. The first of `queries` are the chunks' tokens, in order. */
export class CachedPass {
  private readonly lookups = new Map<number | undefined, Lookup[]>()

  constructor(
    private readonly policy: Policy,
    private readonly pool: PagePool,
    private readonly chunks: Chunk[],
    private readonly queries: Query[],
  ) {}

  /** The frame ends with the last layer's rows. Without a tape it has nothing else. */
  async run(tape: Tape | undefined, tick?: () => void): Promise<Frame> {
    const [{ network, layers }, { queries }] = [this.policy, this]
    let { x, angles } = network.embed(
      queries.map(({ token }) => token),
      queries.map(({ position }) => position),
    )
    const [programs, mode] = [network.forSampling(queries.length).layers, tape ? 'taping' : 'forward'] as const
    const anglesAt = (layer: number): Rows => angles.get(network.arch.layers[layer]!) ?? {}
    const frame: Frame = []
    let early = await network.run(programs[0]![0][mode], layers[0]!, anglesAt(0), { x })
    for (const [at, weights] of layers.entries()) {
      tidy()
      this.store(at, early)
      const mixing = network.lookBack[at] ? this.earlier(at) : await this.attend(at, early.q!)
      const attention = mixing.mixed ? undefined : network.attention.paged
      const step = network.step(attention, programs[at]![1][mode], programs[at + 1]?.[0][mode])
      const outputs = await network.run(step, weights, early, mixing, { x, ...asNext(anglesAt(at + 1)) })
      if (tape) frame.push(tape.keep(early.taped!), tape.keep(outputs.taped!))
      ;[x, early] = [outputs.y!, ofNext(outputs)]
      tick?.()
    }
    return [...frame, x]
  }

  /** All tokens are stored before any of them attends. */
  private store(layer: number, rows: Rows): void {
    for (const [name, tensor] of Object.entries(this.pool.layers[layer]!)) {
      let at = 0
      for (const { row, start, original } of this.chunks) {
        if (original) tensor.copy(original.slot, row.pages[Math.floor(start / PAGE)]!.slot)
        for (let position = start; position < row.length; position++) tensor.store(row, position, rows[name]!, at++)
      }
    }
  }

  private earlier(layer: number): Feeds {
    const { lookBack, arch } = this.policy.network
    const [history, count] = [this.pool.layers[layer]!.history!, lookBack[layer]!]
    const mixed = floats(this.queries.length, count * arch.hidden)
    for (const [row, { stored, position }] of this.queries.entries()) {
      for (let at = 0; at < Math.min(count, position); at++) {
        const start = history.offsetOf(stored, position - 1 - at)
        rowOf(mixed, row).set(history.data.subarray(start, start + arch.hidden), at * arch.hidden)
      }
    }
    return { mixed }
  }

  /** The feeds of attention, if one run of it serves all queries. Otherwise its result. */
  private async attend(layer: number, q: Floats): Promise<Feeds> {
    const { network } = this.policy
    const [{ window }, { k, v }] = [network.arch.layers[layer]!, this.pool.layers[layer]!]
    if (!this.lookups.has(window)) this.lookups.set(window, lookupsOf(network.arch, this.queries, window))
    const [lookups, pages] = [this.lookups.get(window)!, { keys: k!.feed, values: v!.feed }]
    if (lookups.length === 1) return { ...lookups[0]!.feeds, ...pages }
    const parts: Floats[] = []
    for (const { start, end, feeds } of lookups)
      parts.push((await network.run(network.attention.paged, feeds, pages, { q: rowsOf(q, start, end) })).mixed!)
    return { mixed: stack(parts) }
  }
}
