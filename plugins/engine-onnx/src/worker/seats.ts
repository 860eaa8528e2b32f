// Decides which replies have room in the cache, and keeps what ended ones leave there for the prompts that follow.
import { sum } from '@rlvr/core'
import { type OpenReply, sharedLength } from '@rlvr/core/engines'
import type { Network } from './network.js'
import { PagePool, type Stored } from './pages.js'

export interface Row extends Stored {
  /** Replies to one prompt that are the same so far. They share a row until they differ. */
  replies: OpenReply[]
  /** The prompt and the reply so far. The cache holds the first `length`. */
  tokens: number[]
}

export const rowFor = (replies: OpenReply[]): Row => ({
  replies,
  tokens: [...replies[0]!.request.promptIds],
  pages: [],
  length: 0,
})

/** Ended rows stay up to this number and this share of the cache. The last one stays at any size. */
export interface Retention {
  rows: number
  share: number
}

/** Of the budget. The rest is for logits and activations. */
const CACHE_SHARE = 7 / 8
/** More replies than this gain nothing, and their logits take memory. */
const MAX_REPLIES = 128

export class Seats {
  readonly pool: PagePool
  /** Both in order of arrival. Every seated row came before every waiting one. */
  readonly seated: Row[] = []
  readonly waiting: Row[] = []
  readonly ended: Row[] = []
  readonly maxReplies: number

  constructor(
    network: Network,
    public retention: Retention,
  ) {
    this.pool = new PagePool(network, network.resources.budget * CACHE_SHARE)
    this.maxReplies = Math.min(MAX_REPLIES, 2 * network.logitRows)
  }

  get isEmpty(): boolean {
    return this.seated.length + this.waiting.length === 0
  }

  /** Gives these replies of a seated row their own. */
  fork(row: Row, replies: OpenReply[]): Row {
    const own: Row = { replies, tokens: [...row.tokens], pages: [], length: 0 }
    this.pool.share(row, own, row.length)
    this.seated.splice(this.seated.indexOf(row) + 1, 0, own)
    return own
  }

  remove(row: Row): void {
    const { pool, ended, retention } = this
    for (const rows of [this.seated, this.waiting]) if (rows.includes(row)) rows.splice(rows.indexOf(row), 1)
    if (row.length > 0) ended.push(row)
    const isTooMuch = (): boolean => new Set(ended.flatMap(({ pages }) => pages)).size > pool.limit * retention.share
    while (ended.length > retention.rows || (ended.length > 1 && isTooMuch())) pool.release(ended.shift()!)
    if (this.isEmpty) pool.shrink()
  }

  /** Makes room for the tokens of each seated row, at the cost of the newest ones, and then seats those that fit. */
  fill(): void {
    const { pool, seated, waiting } = this
    const needOf = (row: Row): number => pool.needed(row, row.tokens.length)
    const need = (): number => sum(seated.map(needOf))
    if (seated.length === 0) seated.push(...waiting.splice(0, 1))
    while (pool.free < need()) {
      const spare = this.ended.shift() ?? waiting.findLast(({ length }) => length > 0)
      if (!spare && seated.length === 1) break
      if (!spare) waiting.unshift(seated.pop()!)
      pool.release(spare ?? waiting[0]!)
    }
    let replies = sum(seated.map((row) => row.replies.length))
    while (waiting[0] && replies + waiting[0].replies.length <= this.maxReplies) {
      // With a spare page for each reply, a row is not put back as soon as its prompt is computed.
      const isShort = (): boolean => pool.free < need() + needOf(waiting[0]!) + replies
      while (isShort() && this.ended.length > 0) pool.release(this.ended.shift()!)
      if (isShort()) break
      replies += waiting[0].replies.length
      seated.push(waiting.shift()!)
    }
  }

  /** Shares the longest start of `row` that one of `others` holds. Its last token is left to run. */
  reuse(row: Row, others = [...this.seated, ...this.ended]): void {
    let [source, most] = [row, row.length]
    for (const other of others) {
      if (other.length <= most) continue
      const length = Math.min(sharedLength(row.tokens, other.tokens), other.length, row.tokens.length - 1)
      if (length > most) [source, most] = [other, length]
    }
    if (source !== row) this.pool.share(source, row, most)
  }

  forgetEnded(): void {
    for (const row of this.ended.splice(0)) this.pool.release(row)
  }

  /** Empties the cache. Open replies go on after their tokens are computed again. */
  clear(): void {
    this.forgetEnded()
    this.waiting.unshift(...this.seated.splice(0))
    for (const row of this.waiting) this.pool.release(row)
    this.pool.shrink()
  }
}
