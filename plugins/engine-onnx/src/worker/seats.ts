// Decides which replies have room in the cache, and keeps what ended ones leave there for the prompts that follow.
import { InputError } from '@rlvr/core'
import { type OpenReply, sharedLength } from '@rlvr/core/engines'
import { PAGE } from '../graph/attention.js'
import type { Network } from './network.js'
import { PagePool, pagesFor, type Stored } from './pages.js'
import { MAX_ROWS } from './waves.js'

export interface Row extends Stored {
  id: number
  reply: OpenReply
  /** The prompt and the reply so far. The cache holds the first `length`. */
  tokens: number[]
  topLogprobs: number | undefined
}

/** Of the budget. The rest is for logits and activations. */
const CACHE_SHARE = 7 / 8
/** Ended rows stay up to this number and this share of the cache. The last one stays at any size. */
const [MAX_ENDED, ENDED_SHARE] = [32, 1 / 8]

export class Seats {
  readonly pool: PagePool
  /** Both in order of arrival. Every seated row came before every waiting one. */
  readonly seated: Row[] = []
  readonly waiting: Row[] = []
  private readonly ended: Row[] = []
  private readonly maxRows: number

  constructor({ arch, resources, logitRows }: Network) {
    this.pool = new PagePool(arch, resources.budget * CACHE_SHARE)
    this.maxRows = Math.min(MAX_ROWS, logitRows)
  }

  /** A reply is cut off where it would fill the cache alone, as it is at the end of the context. */
  add(row: Row): void {
    const most = this.pool.limit * PAGE
    if (row.tokens.length >= most) {
      const message = `The prompt has ${row.tokens.length} tokens, and engine.memory has room for ${most} with the reply.`
      throw new InputError(`${message} Shorten the prompt, or raise engine.memory.`, { code: 'context-length' })
    }
    row.reply.limit = Math.min(row.reply.limit, most - row.tokens.length)
    this.waiting.push(row)
  }

  remove(id: number): void {
    for (const rows of [this.seated, this.waiting]) {
      const at = rows.findIndex((row) => row.id === id)
      if (at >= 0) this.keep(rows.splice(at, 1)[0]!)
    }
  }

  /** Gives each seated row a place for its next token, at the cost of the newest ones, and then seats those that fit. */
  fill(): void {
    const { pool, seated, waiting } = this
    for (const row of seated) {
      while (!this.reserve(row)) {
        const newest = seated.pop()!
        pool.release(newest)
        waiting.unshift(newest)
        if (newest === row) break
      }
    }
    // With a spare page for each, a row is not put back as soon as its prompt is computed.
    while (waiting[0] && seated.length < this.maxRows && this.reserve(waiting[0], seated.length))
      seated.push(waiting.shift()!)
  }

  /** Copies the longest start of `row` that another row has computed. Its last token is left to run. */
  reuse(row: Row): void {
    let [source, most] = [row, row.length]
    for (const other of [...this.seated, ...this.ended]) {
      if (other.length <= most) continue
      const length = Math.min(sharedLength(row.tokens, other.tokens), other.length, row.tokens.length - 1)
      if (length > most) [source, most] = [other, length]
    }
    if (source !== row) this.pool.copy(source, row, most)
  }

  /** Empties the cache. Open replies go on after their tokens are computed again. */
  clear(): void {
    for (const row of [...this.seated, ...this.ended.splice(0)]) this.pool.release(row)
    this.waiting.unshift(...this.seated.splice(0))
    this.pool.shrink()
  }

  private reserve(row: Row, spare = 0): boolean {
    const needed = pagesFor(row.tokens.length) - row.pages.length
    if (needed === 0) return true
    if (this.pool.free + this.endedPages < needed + spare) return false
    while (this.pool.free < needed) this.pool.release(this.ended.shift()!)
    this.pool.reserve(row, row.tokens.length)
    return true
  }

  private get endedPages(): number {
    return this.ended.reduce((total, { pages }) => total + pages.length, 0)
  }

  private keep(row: Row): void {
    const { pool, ended } = this
    if (row.length > 0) ended.push(row)
    else pool.release(row)
    while (ended.length > MAX_ENDED || (ended.length > 1 && this.endedPages > pool.limit * ENDED_SHARE))
      pool.release(ended.shift()!)
    if (this.seated.length + this.waiting.length === 0) pool.shrink()
  }
}
