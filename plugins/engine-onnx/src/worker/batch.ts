// Continuous batching. One turn computes the next token of every reply, and a part of the prompts that have come.
import { CachedPass, type Chunk, type Policy } from './cached.js'
import { sharpnessOf } from './draw.js'
import type { Network } from './network.js'
import type { Query } from './readers.js'
import { pickRows, rowOf } from './rows.js'
import type { Row, Seats } from './seats.js'
import type { Entry, Tape } from './tape.js'

export interface TurnOptions {
  /** About how many tokens of prompts to compute. */
  promptTokens: number
  /** Where to record what is computed, if an update will follow. */
  tape?: Tape | undefined
  /** Called after each layer. It throws to abort. */
  tick?(): void
}

/** The distribution after a row's last token. */
export interface Next {
  row: Row
  probs: Float32Array
  entropy: number
  /** The tape's entry for that token. */
  entry: Entry | undefined
}

/** A smaller part of a prompt is not worth a turn's while. */
const MIN_CHUNK = 16

export const unread = ({ tokens, length }: Row): number => tokens.length - length

/** A product of one row has a kernel of its own. It rounds differently, which int8 would magnify. */
const padded = <T>({ base }: Network, rows: T[]): T[] =>
  base.quantized && rows.length === 1 ? [rows[0]!, rows[0]!] : rows

export class Batch {
  /** When a row's prompt last had a turn. */
  private readonly served = new WeakMap<Row, number>()
  private turns = 0

  constructor(readonly seats: Seats) {}

  /** Turns must not overlap each other, or a change of the weights. */
  async turn(policy: Policy, options: TurnOptions): Promise<Next[]> {
    this.seats.fill()
    const chunks = this.plan(policy.network, options.promptTokens)
    try {
      return await this.compute(policy, chunks, options)
    } finally {
      for (const { original } of chunks) if (original) this.seats.pool.letGo(original)
    }
  }

  /** Prompts take turns, so that a short one does not wait for the end of a long one. */
  private plan({ arch }: Network, allowance: number): Chunk<Row>[] {
    const { seats } = this
    const take = (row: Row, count: number): Chunk<Row> => ({
      row,
      start: row.length,
      original: seats.pool.extend(row, count),
    })
    const lastServed = (row: Row): number => this.served.get(row) ?? 0
    const prompts = seats.seated.filter((row) => unread(row) > 1).sort((a, b) => lastServed(a) - lastServed(b))
    // Rows of like length attend together.
    const replies = seats.seated.filter((row) => unread(row) === 1).sort((a, b) => a.length - b.length)
    const chunks = replies.map((row) => take(row, 1))
    let left = allowance
    this.turns++
    for (const row of prompts) {
      if (left < MIN_CHUNK) break
      seats.reuse(row)
      // A token costs about twice as much once it attends to this many others.
      const cost = 1 + row.length / (4 * arch.hidden)
      const count = Math.min(unread(row), Math.max(MIN_CHUNK, Math.floor(left / cost)))
      chunks.push(take(row, count))
      this.served.set(row, this.turns)
      left -= count * cost
    }
    return chunks
  }

  private async compute(policy: Policy, chunks: Chunk<Row>[], { tape, tick }: TurnOptions): Promise<Next[]> {
    const [{ network }, { pool }] = [policy, this.seats]
    const fresh = chunks.flatMap(({ row, start }) =>
      row.tokens.slice(start, row.length).map((token, at): Query => ({ stored: row, position: start + at, token })),
    )
    const queries = padded(network, fresh)
    const isTaping = tape?.reserve(queries.length * network.bytesPerTapedRow, network.resources.budget - pool.bytes)
    const frame = await new CachedPass(policy, pool, chunks, queries).run(isTaping ? tape : undefined, tick)

    let end = 0
    const ends = chunks.flatMap(({ row, start }) => {
      const entry = isTaping ? tape!.record(row.tokens.slice(0, row.length), start, frame, end) : undefined
      end += row.length - start
      return unread(row) === 0 ? [{ row, entry, last: end - 1 }] : []
    })
    if (ends.length === 0) return []
    const asked = padded(network, ends)
    const { probs, entropy } = await network.run(network.forSampling(asked.length).predict, {
      x: pickRows(
        frame.at(-1)!,
        asked.map(({ last }) => last),
      ),
      sharpness: sharpnessOf(asked.map(({ row }) => row.replies[0]!)),
    })
    return ends.map(({ row, entry }, at) => ({ row, entry, probs: rowOf(probs!, at), entropy: entropy!.data[at]! }))
  }
}
