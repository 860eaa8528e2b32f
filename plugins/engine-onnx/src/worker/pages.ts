// The keys and values of replies that come and go, in pages, so that none is padded to the length of another.
/// <reference lib="es2024.arraybuffer" />
import type { Architecture } from '../families/family.js'
import { MASKED, PAGE } from '../graph/attention.js'
import { type Feed, type Feeds, type Floats, floats, rowOf } from './session.js'

/** The pool moves a page by changing its slot. */
export interface Page {
  slot: number
}

/** The pages of one sequence, and how many of its tokens they hold. */
export interface Stored {
  pages: Page[]
  length: number
}

export const pagesFor = (tokens: number): number => Math.ceil(tokens / PAGE)

/** Node 20 has no larger resizable buffer. */
const MAX_TENSOR_BYTES = 2 ** 32 - 1

const indices = (data: number[], ...shape: number[]): Feed => ({ shape, data: Int32Array.from(data) })

export class PagePool {
  /** The most pages that it may hold. */
  readonly limit: number
  /** Two entries a layer, keys then values: [slots, kv, PAGE, dim] */
  private tensors: Float32Array<ArrayBuffer>[] = []
  private slots: (Page | undefined)[] = []
  /** Floats of a page in one tensor. */
  private readonly size: number

  constructor(
    private readonly arch: Architecture,
    bytes: number,
  ) {
    this.size = arch.kvHeads * PAGE * arch.headDim
    this.limit = Math.floor(Math.min(bytes / (2 * arch.layers.length), MAX_TENSOR_BYTES) / (4 * this.size))
  }

  get free(): number {
    return this.slots.reduce((free, page) => free - (page ? 1 : 0), this.limit)
  }

  /** Adds pages until there is room for `tokens`. The caller has made sure that enough are free. */
  reserve({ pages }: Stored, tokens: number): void {
    while (pages.length < pagesFor(tokens)) {
      if (!this.slots.includes(undefined)) this.resize(this.slots.length + 1)
      const page = { slot: this.slots.indexOf(undefined) }
      // A weight of 0 would not hide a NaN that the last owner left.
      for (const tensor of this.tensors) this.view(tensor, page.slot).fill(0)
      this.slots[page.slot] = page
      pages.push(page)
    }
  }

  release(stored: Stored): void {
    for (const { slot } of stored.pages.splice(0)) this.slots[slot] = undefined
    stored.length = 0
  }

  /** Gives memory back once most of it is unused. */
  shrink(): void {
    const used = this.slots.filter((page) => page !== undefined)
    if (2 * used.length >= this.slots.length) return
    this.bringForward(used)
    this.resize(used.length)
  }

  /** Makes `target` hold the first `length` tokens of `source`. */
  copy(source: Stored, target: Stored, length: number): void {
    for (let at = Math.floor(target.length / PAGE); at < pagesFor(length); at++) {
      for (const tensor of this.tensors)
        this.view(tensor, target.pages[at]!.slot).set(this.view(tensor, source.pages[at]!.slot))
    }
    target.length = length
  }

  /** Stores a token's keys or values in one tensor, from row `row` of `source`. */
  store(tensor: number, { pages }: Stored, position: number, source: Floats, row: number): void {
    const { kvHeads, headDim } = this.arch
    const page = this.view(this.tensors[tensor]!, pages[Math.floor(position / PAGE)]!.slot)
    for (let head = 0; head < kvHeads; head++) {
      const start = (row * kvHeads + head) * headDim
      page.set(source.data.subarray(start, start + headDim), (head * PAGE + (position % PAGE)) * headDim)
    }
  }

  /** A layer's keys and values in the first `count` slots. */
  layer(at: number, count = this.slots.length): Record<'pageKeys' | 'pageValues', Floats> {
    const shape = [count, this.arch.kvHeads, PAGE, this.arch.headDim]
    const front = (tensor: number): Floats => ({ shape, data: this.tensors[tensor]!.subarray(0, count * this.size) })
    return { pageKeys: front(2 * at), pageValues: front(2 * at + 1) }
  }

  /** What `chunkAttention` takes besides a `layer`, for the next `rows` tokens of one sequence. */
  chunkFeeds({ pages, length }: Stored, rows: number): Feeds {
    const { heads, kvHeads } = this.arch
    const repeat = heads / kvHeads
    const past = pages.slice(0, Math.max(1, pagesFor(length)))
    const blocks = [...Array(kvHeads).keys()].flatMap((head) => past.map(({ slot }) => slot * kvHeads + head))
    const end = past.length * PAGE
    const mask = floats(rows * repeat, end + rows)
    for (let at = 0; at < rows * repeat; at++) {
      const own = rowOf(mask, at)
      own.fill(MASKED, length, end).fill(MASKED, end + Math.floor(at / repeat) + 1)
    }
    return { blocks: indices(blocks, kvHeads, past.length), mask }
  }

  /** What `pagedAttention` takes for the next token of each sequence, with the pages of each layer. */
  stepFeeds(rows: Stored[]): [feeds: Feeds, layers: Record<string, Floats>[]] {
    const count = rows.reduce((total, { pages }) => total + pages.length, 0)
    this.bringForward(rows.flatMap(({ pages }) => pages))
    const most = Math.max(...rows.map(({ pages }) => pages.length))
    const [mask, owns, pageRows] = [floats(count, 1, 1, PAGE), floats(rows.length, count), new Array<number>(count)]
    for (const [row, { pages, length }] of rows.entries()) {
      for (const [at, { slot }] of pages.entries()) {
        pageRows[slot] = row
        owns.data[row * count + slot] = 1
        mask.data.fill(MASKED, slot * PAGE + Math.max(0, length - at * PAGE), (slot + 1) * PAGE)
      }
    }
    const rowPages = rows.flatMap(({ pages }) => Array.from({ length: most }, (_, at) => (pages[at] ?? pages[0]!).slot))
    const feeds = { mask, owns, pageRows: indices(pageRows, count), rowPages: indices(rowPages, rows.length, most) }
    return [feeds, Array.from({ length: this.arch.layers.length }, (_, at) => this.layer(at, count))]
  }

  private view(tensor: Float32Array, slot: number): Float32Array {
    return tensor.subarray(slot * this.size, (slot + 1) * this.size)
  }

  /** Swaps pages until these fill the first slots, which a graph can then read in place. */
  private bringForward(pages: Page[]): void {
    const wanted = new Set<Page | undefined>(pages)
    const spare = new Float32Array(this.size)
    let slot = 0
    for (const page of pages.filter((one) => one.slot >= pages.length)) {
      while (wanted.has(this.slots[slot])) slot++
      const other = this.slots[slot]
      for (const tensor of this.tensors) {
        const [front, back] = [this.view(tensor, slot), this.view(tensor, page.slot)]
        if (other) spare.set(front)
        front.set(back)
        if (other) back.set(spare)
      }
      if (other) other.slot = page.slot
      this.slots[page.slot] = other
      this.slots[slot] = page
      page.slot = slot
    }
  }

  /** In place. Copies would leave the allocator holding several times the cache. */
  private resize(length: number): void {
    const maxByteLength = 4 * this.limit * this.size
    while (this.tensors.length < 2 * this.arch.layers.length)
      this.tensors.push(new Float32Array(new ArrayBuffer(0, { maxByteLength })))
    for (const { buffer } of this.tensors) buffer.resize(4 * length * this.size)
    this.slots = Array.from({ length }, (_, slot) => this.slots[slot])
  }
}
