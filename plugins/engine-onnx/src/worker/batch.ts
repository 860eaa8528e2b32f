// Continuous batching. Each turn computes a little of the prompts that have come, and then one token of every reply.
import type { DrawnToken, StreamRequest } from '@rlvr/core'
import { likeliestFew, replyOpener } from '@rlvr/core/engines'
import { drawNext, sharpnessOf } from './draw.js'
import { discard } from './garbage.js'
import { type Network, withLayerPrefix } from './network.js'
import { type Row, Seats } from './seats.js'
import { type Floats, rowOf } from './session.js'

export interface BatchEvents {
  drawn(tokens: [id: number, token: DrawnToken][]): void
  dropped(id: number, error: unknown): void
}

/** The network and its weights at this moment. */
export type Policy = () => { network: Network; weights: Float32Array }

/** Prompt tokens in a turn. There are more when most rows are still in their prompts. */
const [PROMPT_TOKENS, MORE_PROMPT_TOKENS] = [64, 256]
/** A run over fewer rows takes as long: it reads all the weights. */
const MIN_CHUNK = 16

/** A prompt's last token runs with the replies, since only it needs logits. */
const unread = ({ tokens, length }: Row): number => tokens.length - 1 - length

/** Its methods must not overlap each other, or a change of the weights. */
export class RunningBatch {
  private readonly seats: Seats
  /** When a row's prompt last had a turn. */
  private readonly served = new WeakMap<Row, number>()
  private turns = 0
  private loaded: { network: Network; layers: Record<string, Floats>[]; all: Record<string, Floats> } | undefined

  constructor(
    private readonly policy: Policy,
    private readonly stopIds: readonly number[],
    private readonly events: BatchEvents,
  ) {
    this.seats = new Seats(policy().network)
  }

  get isEmpty(): boolean {
    return this.seats.seated.length + this.seats.waiting.length === 0
  }

  async join(id: number, { seed, topLogprobs, ...request }: StreamRequest): Promise<void> {
    const open = await replyOpener([{ ...request, seeds: [seed] }], this.policy().network, 0)
    this.seats.add({ id, reply: open()[0]![0]!, tokens: [...request.promptIds], topLogprobs, pages: [], length: 0 })
  }

  leave(id: number): void {
    this.seats.remove(id)
  }

  /** The weights have changed, so nothing that they computed holds. */
  invalidate(): void {
    this.loaded = undefined
    this.seats.clear()
  }

  async turn(): Promise<void> {
    const { seated } = this.seats
    const ready = (): Row[] => seated.filter((row) => unread(row) === 0)
    try {
      this.seats.fill()
      await this.readPrompts(2 * ready().length < seated.length ? MORE_PROMPT_TOKENS : PROMPT_TOKENS)
      if (ready().length > 0) await this.step(ready())
    } catch (error) {
      for (const row of seated.length > 0 ? [...seated] : this.seats.waiting.slice(0, 1)) this.drop(row, error)
    }
  }

  private get model(): NonNullable<RunningBatch['loaded']> {
    if (this.loaded) return this.loaded
    const { network, weights } = this.policy()
    const layers = network.layersWith(weights)
    this.loaded = { network, layers, all: withLayerPrefix(layers) }
    return this.loaded
  }

  /** Prompts take turns, so that a short one does not wait for the end of a long one. */
  private async readPrompts(allowance: number): Promise<void> {
    const { arch } = this.model.network
    const lastServed = (row: Row): number => this.served.get(row) ?? 0
    const rows = this.seats.seated.filter((row) => unread(row) > 0).sort((a, b) => lastServed(a) - lastServed(b))
    let left = allowance
    this.turns++
    for (const row of rows) {
      if (left < MIN_CHUNK) break
      this.seats.reuse(row)
      // A token costs about twice as much once it attends to this many others.
      const cost = 1 + row.length / (4 * arch.hidden)
      const count = Math.min(unread(row), Math.max(MIN_CHUNK, Math.floor(left / cost)))
      if (count === 0) continue
      await this.readChunk(row, count)
      this.served.set(row, this.turns)
      left -= Math.max(MIN_CHUNK, count) * cost
    }
  }

  private async readChunk(row: Row, count: number): Promise<void> {
    const { network, layers } = this.model
    const { pool } = this.seats
    const positions = Array.from({ length: count }, (_, at) => row.length + at)
    const tokens = row.tokens.slice(row.length, row.length + count)
    const feeds = { ...network.embed(tokens, positions), ...pool.chunkFeeds(row, count) }
    let { x } = feeds
    for (const [layer, weights] of layers.entries()) {
      const { y, keys, values } = await network.run('chunk', feeds, weights, pool.layer(layer), { x })
      for (const [at, position] of positions.entries()) {
        pool.store(2 * layer, row, position, keys!, at)
        pool.store(2 * layer + 1, row, position, values!, at)
      }
      for (const { data } of [x, keys!, values!]) discard(data)
      x = y!
    }
    row.length += count
  }

  private async step(rows: Row[]): Promise<void> {
    const { network, all } = this.model
    const { pool } = this.seats
    const tokens = rows.map((row) => row.tokens.at(-1)!)
    const positions = rows.map(({ length }) => length)
    const own = { ...network.embed(tokens, positions), sharpness: sharpnessOf(rows.map(({ reply }) => reply)) }
    const [feeds, pages] = pool.stepFeeds(rows)
    const program = rows.length === 1 ? 'stepOne' : 'step'
    const { cached, probs, entropy } = await network.run(program, own, feeds, withLayerPrefix(pages), all)
    const tensors = 2 * network.arch.layers.length
    const drawn: [number, DrawnToken][] = []
    for (const [at, row] of rows.entries()) {
      for (let tensor = 0; tensor < tensors; tensor++)
        pool.store(tensor, row, row.length, cached!, at * tensors + tensor)
      row.length++
      try {
        drawn.push([row.id, this.extend(row, rowOf(probs!, at), entropy!.data[at]!)])
      } catch (error) {
        this.drop(row, error)
      }
    }
    this.events.drawn(drawn)
    for (const [id, { stop }] of drawn) if (stop) this.leave(id)
    for (const { data } of [probs!, cached!]) discard(data)
  }

  private extend({ reply, tokens, topLogprobs }: Row, probs: Float32Array, entropy: number): DrawnToken {
    const { completion, limit } = reply
    const scored = (id: number): DrawnToken => ({ id, logprob: Math.log(probs[id]!) })
    const token = scored(drawNext(reply, probs, entropy, this.stopIds))
    tokens.push(token.id)
    if (topLogprobs !== undefined) token.top = likeliestFew(probs, topLogprobs).map(scored)
    if (completion.stop !== 'length' || completion.tokens.length >= limit) token.stop = completion.stop
    return token
  }

  private drop(row: Row, error: unknown): void {
    // What it computed may not be finite.
    this.seats.pool.release(row)
    this.leave(row.id)
    this.events.dropped(row.id, error)
  }
}
