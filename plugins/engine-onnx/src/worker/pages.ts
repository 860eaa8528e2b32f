// What the layers keep of each token, in pages. No sequence is padded to the length of another, and those that start
// alike share the pages of that start.
/// <reference lib="es2024.arraybuffer" />
import { sum } from '@rlvr/core'
import { PAGE } from '../graph/attention.js'
import type { Network } from './network.js'
import type { Floats } from './rows.js'

/** The pool moves a page by changing its slot. */
export interface Page {
  slot: number
  holders: number
}

/** The pages of one sequence, and how many of its tokens they hold. */
export interface Stored {
  pages: Page[]
  length: number
}

export const pagesFor = (tokens: number): number => Math.ceil(tokens / PAGE)

/** Node 20 has no larger resizable buffer. */
const MAX_TENSOR_BYTES = 2 ** 32 - 1

/** One of the things that a layer keeps, for all pages: [slots · heads, PAGE, width]. */
export class PagedTensor {
  readonly data: Float32Array<ArrayBuffer>
  /** Floats of a page. */
  readonly size: number

  constructor(
    private readonly heads: number,
    private readonly width: number,
    mostPages: number,
  ) {
    this.size = heads * PAGE * width
    const maxByteLength = Math.min(MAX_TENSOR_BYTES, 4 * mostPages * this.size)
    this.data = new Float32Array(new ArrayBuffer(0, { maxByteLength }))
  }

  get feed(): Floats {
    const { data, width } = this
    return { shape: [data.length / (PAGE * width), PAGE, width], data: data.subarray(0, data.length) }
  }

  copy(from: number, to: number): void {
    this.data.copyWithin(to * this.size, from * this.size, (from + 1) * this.size)
  }

  /** Where a token's vector for one head starts. */
  offsetOf({ pages }: Stored, position: number, head = 0): number {
    const { slot } = pages[Math.floor(position / PAGE)]!
    return slot * this.size + (head * PAGE + (position % PAGE)) * this.width
  }

  store(stored: Stored, position: number, source: Floats, row: number): void {
    const { heads, width } = this
    for (let head = 0; head < heads; head++) {
      const start = (row * heads + head) * width
      this.data.set(source.data.subarray(start, start + width), this.offsetOf(stored, position, head))
    }
  }
}

export class PagePool {
  /** The pages that the budget has room for. One sequence alone may have more. */
  readonly limit: number
  /** By the names that the layers give them. */
  readonly layers: Record<string, PagedTensor>[]
  private readonly tensors: PagedTensor[]
  private readonly pageBytes: number
  private slots: (Page | undefined)[] = []
  private used = 0

  constructor({ arch, lookBack }: Network, bytes: number) {
    const { hidden, kvHeads, headDim, contextLength } = arch
    const widths = lookBack.flatMap((count) => (count ? [hidden] : [kvHeads * headDim, kvHeads * headDim]))
    this.pageBytes = 4 * PAGE * sum(widths)
    this.limit = Math.floor(Math.min(bytes / this.pageBytes, MAX_TENSOR_BYTES / (4 * PAGE * Math.max(...widths))))
    const most = Math.max(this.limit, pagesFor(contextLength) + 1)
    const byHead = (): PagedTensor => new PagedTensor(kvHeads, headDim, most)
    this.layers = lookBack.map(
      (count): Record<string, PagedTensor> =>
        count ? { history: new PagedTensor(1, hidden, most) } : { k: byHead(), v: byHead() },
    )
    this.tensors = this.layers.flatMap((layer) => Object.values(layer))
  }

  get free(): number {
    return this.limit - this.used
  }

  get bytes(): number {
    return this.slots.length * this.pageBytes
  }

  /** The pages that `extend` would take for a sequence of `length`. */
  needed(stored: Stored, length: number): number {
    return pagesFor(length) - stored.pages.length + (sharesItsEnd(stored) ? 1 : 0)
  }

  /**
   * Makes room for `count` more tokens. A last page that others hold too is replaced by an empty one, and returned:
   * the caller copies it over, and then lets go of it.
   */
  extend(stored: Stored, count: number): Page | undefined {
    const shared = sharesItsEnd(stored) ? stored.pages.pop() : undefined
    stored.length += count
    while (stored.pages.length < pagesFor(stored.length)) stored.pages.push(this.take())
    return shared
  }

  /** Makes `target` hold the first `length` tokens of `source`. */
  share(source: Stored, target: Stored, length: number): void {
    const pages = source.pages.slice(0, pagesFor(length))
    for (const page of pages) page.holders++
    this.release(target)
    Object.assign(target, { pages, length })
  }

  release(stored: Stored): void {
    for (const page of stored.pages.splice(0)) this.letGo(page)
    stored.length = 0
  }

  letGo(page: Page): void {
    if (--page.holders > 0) return
    this.slots[page.slot] = undefined
    this.used--
  }

  /** Gives memory back once most of it is unused. */
  shrink(): void {
    if (2 * this.used >= this.slots.length) return
    for (const page of this.slots.slice(this.used)) {
      if (!page) continue
      const slot = this.slots.indexOf(undefined)
      for (const tensor of this.tensors) tensor.copy(page.slot, slot)
      this.slots[slot] = Object.assign(page, { slot })
    }
    this.resize(this.used)
  }

  private take(): Page {
    if (this.used++ === this.slots.length) this.resize(this.used)
    const page = { slot: this.slots.indexOf(undefined), holders: 1 }
    // A weight of 0 would not hide a NaN that the last holder left.
    for (const { data, size } of this.tensors) data.fill(0, page.slot * size, (page.slot + 1) * size)
    this.slots[page.slot] = page
    return page
  }

  /** In place. Copies would leave the allocator holding several times the cache. */
  private resize(length: number): void {
    for (const { data, size } of this.tensors) data.buffer.resize(4 * length * size)
    this.slots = Array.from({ length }, (_, slot) => this.slots[slot])
  }
}

const sharesItsEnd = ({ pages, length }: Stored): boolean => length % PAGE > 0 && pages.at(-1)!.holders > 1
