// Replies that join and leave a running batch one by one, for a model that is in use.
import { type DrawnToken, InputError, type StreamRequest } from '@rlvr/core'
import { likeliestFew, replyOpener } from '@rlvr/core/engines'
import { PAGE } from '../graph/attention.js'
import { Batch, type Next, unread } from './batch.js'
import type { Policy } from './cached.js'
import { drawNext } from './draw.js'
import { collect } from './garbage.js'
import { type Row, rowFor, Seats } from './seats.js'

export interface StreamEvents {
  drawn(tokens: [id: number, token: DrawnToken][]): void
  dropped(id: number, error: unknown): void
}

/** Prompt tokens in a turn. There are more when most rows are still in their prompts. */
const [PROMPT_TOKENS, MORE_PROMPT_TOKENS] = [64, 256]
/** The worker's heap may grow tenfold before V8 collects it, and a server makes no update that would. */
const TOKENS_PER_COLLECTION = 4096

export class Streams {
  private readonly batch: Batch
  private readonly seats: Seats
  private readonly open = new Map<Row, { id: number; topLogprobs: number | undefined }>()
  private uncollected = 0

  constructor(
    private readonly policy: () => Policy,
    private readonly stopIds: readonly number[],
    private readonly events: StreamEvents,
  ) {
    this.seats = new Seats(policy().network, { rows: 32, share: 1 / 8 })
    this.batch = new Batch(this.seats)
  }

  get isEmpty(): boolean {
    return this.seats.isEmpty
  }

  /** A reply is cut off where it would fill the cache alone, as it is at the end of the context. */
  async join(id: number, { seed, topLogprobs, ...request }: StreamRequest): Promise<void> {
    const [replies] = (await replyOpener([{ ...request, seeds: [seed] }], this.policy().network, 0))()
    const [row, reply, most] = [rowFor(replies!), replies![0]!, this.seats.pool.limit * PAGE]
    if (row.tokens.length >= most) {
      const message = `The prompt has ${row.tokens.length} tokens, and engine.memory has room for ${most} with the completion.`
      throw new InputError(`${message} Shorten the prompt, or raise engine.memory.`, { code: 'context-length' })
    }
    reply.limit = Math.min(reply.limit, most - row.tokens.length)
    this.open.set(row, { id, topLogprobs })
    this.seats.waiting.push(row)
  }

  leave(id: number): void {
    for (const [row, stream] of this.open) if (stream.id === id && this.open.delete(row)) this.seats.remove(row)
  }

  /** The weights have changed, so nothing that they computed holds. */
  invalidate(): void {
    this.seats.clear()
  }

  async turn(): Promise<void> {
    const { seated } = this.seats
    const isReading = 2 * seated.filter((row) => unread(row) === 1).length < this.open.size
    const drawn: [number, DrawnToken][] = []
    const promptTokens = isReading ? MORE_PROMPT_TOKENS : PROMPT_TOKENS
    const nexts = await this.batch.turn(this.policy(), { promptTokens }).catch((error: unknown) => {
      for (const row of [...seated]) this.drop(row, error)
      return []
    })
    for (const next of nexts) {
      try {
        drawn.push([this.open.get(next.row)!.id, this.extend(next)])
      } catch (error) {
        this.drop(next.row, error)
      }
    }
    if (drawn.length > 0) this.events.drawn(drawn)
    for (const [id, { stop }] of drawn) if (stop) this.leave(id)
    this.uncollected += drawn.length
    if (this.uncollected < TOKENS_PER_COLLECTION) return
    this.uncollected = 0
    collect()
  }

  private extend({ row, probs, entropy }: Next): DrawnToken {
    const [reply, { topLogprobs }] = [row.replies[0]!, this.open.get(row)!]
    const { completion, limit } = reply
    const scored = (id: number): DrawnToken => ({ id, logprob: Math.log(probs[id]!) })
    const token = scored(drawNext(reply, probs, entropy, this.stopIds))
    row.tokens.push(token.id)
    if (topLogprobs !== undefined) token.top = likeliestFew(probs, topLogprobs).map(scored)
    if (completion.stop !== 'length' || completion.tokens.length >= limit) token.stop = completion.stop
    return token
  }

  private drop(row: Row, error: unknown): void {
    const { id } = this.open.get(row)!
    // What it computed may not be finite.
    this.seats.pool.release(row)
    this.leave(id)
    this.events.dropped(id, error)
  }
}
