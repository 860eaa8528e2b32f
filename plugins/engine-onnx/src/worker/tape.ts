// What sampling computed, kept for the update. Until the policy changes, the update's forward pass would compute the
// same rows again.
import { collect } from './garbage.js'
import type { Pack } from './pack.js'
import type { Floats } from './rows.js'

/** The rows of one run through the network: what each half of each layer saved, joined, and then the last layer's output. */
export type Frame = Floats[]

/** Of the distribution after a prefix. */
export interface Prediction {
  temperature: number
  /** Of the tokens that were drawn. */
  logprobs: Map<number, number>
  entropy: number
  /** The mean of the head's rows under it. */
  expected: Float32Array
}

/** One token after one prefix. */
export interface Entry {
  frame: Frame
  row: number
  next: Map<number, Entry>
  prediction?: Prediction
}

/** Floats in a slab. */
const SLAB = 2 ** 22

export class Tape {
  private first = new Map<number, Entry>()
  private isFull = false
  private bytes = 0
  /** They serve step after step. Fresh buffers would make the collector mark its whole heap for every few of them. */
  private slabs: Float32Array[] = []
  private end = { slab: 0, offset: 0 }

  /** Forgets what it holds, and records again if it had given up. */
  clear(): void {
    this.first = new Map()
    this.isFull = false
    this.bytes = 0
    this.end = { slab: 0, offset: 0 }
  }

  /** Lets go of everything, and records nothing more until it is cleared. */
  abandon(): void {
    this.shrinkTo(0)
    this.isFull = true
  }

  /** Claims `bytes` for what is about to be recorded. Past `limit` it gives up: the starts of replies are of no use. */
  reserve(bytes: number, limit: number): boolean {
    if (this.isFull || this.bytes + bytes > limit) this.abandon()
    else this.bytes += bytes
    return !this.isFull
  }

  /** Gives back the slabs that are not in use if it takes more than `limit`, and all of them if it holds more. */
  shrinkTo(limit: number): void {
    if (this.bytes > limit) this.clear()
    const used = this.bytes > 0 ? this.end.slab + 1 : 0
    if (4 * SLAB * this.slabs.length > limit && this.slabs.splice(used).length > 0) collect()
  }

  /** A copy that lasts until the tape is cleared. */
  keep({ shape, data }: Floats): Floats {
    if (data.length > SLAB / 2) return { shape, data }
    if (this.end.offset + data.length > SLAB) this.end = { slab: this.end.slab + 1, offset: 0 }
    this.slabs[this.end.slab] ??= new Float32Array(SLAB)
    const copy = this.slabs[this.end.slab]!.subarray(this.end.offset, this.end.offset + data.length)
    copy.set(data)
    this.end.offset += data.length
    return { shape, data: copy }
  }

  /**
   * Notes that the tokens from `start` on are the rows of `frame` from `firstRow` on, and returns the last one's entry.
   * A prefix that is known keeps its entry. Nothing is noted if the tokens before them are not on the tape.
   */
  record(tokens: number[], start: number, frame: Frame, firstRow: number): Entry | undefined {
    let entry: Entry | undefined
    for (const [at, token] of tokens.entries()) {
      const siblings = entry?.next ?? this.first
      if (at >= start && !siblings.has(token))
        siblings.set(token, { frame, row: firstRow + at - start, next: new Map() })
      entry = siblings.get(token)
      if (!entry) break
    }
    return entry
  }

  /** The entry of each of a pack's rows, if all have one. */
  find({ tokens, parents }: Pack): Entry[] | undefined {
    const entries: Entry[] = []
    for (const [row, token] of tokens.entries()) {
      const entry = (entries[parents[row]!]?.next ?? this.first).get(token)
      if (!entry) return undefined
      entries.push(entry)
    }
    return entries
  }
}

/** Copies the entries' rows in one part of their frames into `parts`, which share out the columns. Spare rows are left alone. */
export function replay(entries: Entry[], place: number, parts: Floats[]): void {
  for (const [at, { frame, row }] of entries.entries()) {
    const source = frame[place]!
    let start = row * source.shape[1]!
    for (const { data, shape } of parts) {
      const width = shape[1]!
      data.set(source.data.subarray(start, start + width), at * width)
      start += width
    }
  }
}
