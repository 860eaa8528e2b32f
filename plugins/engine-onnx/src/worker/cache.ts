// The keys and values of a batch being decoded. They live here and not in the graph, because inputs cross into
// ONNX Runtime without a copy and outputs do not.
import type { Architecture } from '../families/family.js'
import { MASKED } from '../graph/attention.js'
import { discard } from './garbage.js'
import { type Feed, type Feeds, type Floats, floats } from './session.js'

/** A reply's place in the cache. `keep` moves it. */
export interface Seat {
  group: number
  slot: number
}

/** Reply tokens that a full slot gains. It balances copying the cache against attending to its empty part. */
const growthAt = (length: number): number => Math.max(16, Math.ceil(2 * Math.sqrt(length)))

const int64 = (...values: number[]): Feed => ({ shape: [values.length], data: BigInt64Array.from(values, BigInt) })

export class KeyValueCache {
  /** Two entries a layer, keys then values. [groups, kv, longest prompt, dim]: a prompt is stored once per group. */
  private prompts: Floats[]
  /** [groups, kv, slots, capacity, dim] */
  private replies: Floats[]
  /** Reply tokens stored. It is the same for all, since they started together. */
  private length = 0
  private slots = 1

  constructor(
    private readonly arch: Architecture,
    private promptLengths: number[],
  ) {
    const { layers, kvHeads, headDim } = arch
    const perLayer = (...shape: number[]): Floats[] => Array.from({ length: 2 * layers.length }, () => floats(...shape))
    this.prompts = perLayer(promptLengths.length, kvHeads, Math.max(...promptLengths), headDim)
    this.replies = perLayer(promptLengths.length, kvHeads, this.slots, 0, headDim)
  }

  static bytesPerToken = ({ layers, kvHeads, headDim }: Architecture): number => 8 * layers.length * kvHeads * headDim

  get bytes(): number {
    return this.prompts.length * (this.prompts[0]!.data.byteLength + this.replies[0]!.data.byteLength)
  }

  /** Copies a group's prompt out of one layer's prefill, where `rows` are its tokens. */
  storePrompt(layer: number, group: number, rows: number[], pair: [keys: Floats, values: Floats]): void {
    for (const [kind, source] of pair.entries()) {
      const target = this.prompts[2 * layer + kind]!
      const stride = target.shape[2]!
      for (const [position, row] of rows.entries()) {
        this.copyHeads(source, row, target, group * this.arch.kvHeads * stride + position, stride)
      }
    }
  }

  /** Stores the new token of each seat, from a row that holds the keys and values of one layer after another. */
  append(seats: Seat[], source: Floats): void {
    for (const [at, target] of this.replies.entries()) {
      const capacity = target.shape[3]!
      for (const [row, seat] of seats.entries()) {
        const first = this.slotIndex(seat, 0) * capacity + this.length
        this.copyHeads(source, row * this.replies.length + at, target, first, this.slots * capacity)
      }
    }
    this.length++
  }

  /**
   * Makes room for one more token, and gives seats that share a place a copy each.
   * When it must do either, or enough replies have ended, it closes the gaps too. Seats come in order of group.
   */
  keep(seats: Seat[]): void {
    const byGroup = new Map<number, Seat[]>()
    for (const seat of seats) byGroup.set(seat.group, [...(byGroup.get(seat.group) ?? []), seat])
    const slots = Math.max(...[...byGroup.values()].map(({ length }) => length))
    const isFull = this.length === this.replies[0]!.shape[3]
    const isShared = new Set(seats.map((seat) => this.slotIndex(seat, 0))).size < seats.length
    if (!isFull && !isShared && byGroup.size * slots > 0.7 * this.promptLengths.length * this.slots) return

    const { kvHeads, headDim } = this.arch
    const groups = [...byGroup.keys()]
    const capacity = this.length + growthAt(this.length)
    const promptLengths = groups.map((group) => this.promptLengths[group]!)
    const heads = [...Array(kvHeads).keys()]
    if (groups.length < this.promptLengths.length) {
      const moves = groups.flatMap((from, to) =>
        heads.map((head): Move => [from * kvHeads + head, to * kvHeads + head]),
      )
      relocate(this.prompts, [groups.length, kvHeads, Math.max(...promptLengths), headDim], moves)
    }
    const moves = [...byGroup.values()].flatMap((members, group) =>
      members.flatMap((seat, slot) => {
        const own = heads.map((head): Move => [this.slotIndex(seat, head), (group * kvHeads + head) * slots + slot])
        Object.assign(seat, { group, slot })
        return own
      }),
    )
    relocate(this.replies, [groups.length, kvHeads, slots, capacity, headDim], moves)
    this.promptLengths = promptLengths
    this.slots = slots
  }

  /** What `cachedAttention` takes, for rows in the order of `seats`. An empty slot reads row 0, and is never read back. */
  feeds(seats: Seat[]): Feeds {
    const { heads, kvHeads } = this.arch
    const [groups, repeat] = [this.promptLengths.length, heads / kvHeads]
    const promptEnd = this.prompts[0]!.shape[2]!
    const slotRows = new Int32Array(groups * kvHeads * this.slots)
    const rowSlots = new Int32Array(seats.length * kvHeads)
    for (const [row, seat] of seats.entries()) {
      for (let head = 0; head < kvHeads; head++) {
        slotRows[this.slotIndex(seat, head)] = row * kvHeads + head
        rowSlots[row * kvHeads + head] = this.slotIndex(seat, head)
      }
    }
    const width = promptEnd + this.replies[0]!.shape[3]! + 1
    const mask = floats(groups, 1, 1, 1, width)
    for (const [group, length] of this.promptLengths.entries()) {
      mask.data
        .subarray(group * width)
        .fill(MASKED, length, promptEnd)
        .fill(MASKED, promptEnd + this.length, width - 1)
    }
    const feeds: Feeds = {
      mask,
      slotRows: { shape: [groups, kvHeads, this.slots], data: slotRows },
      rowSlots: { shape: [rowSlots.length], data: rowSlots },
      promptEnd: int64(promptEnd),
      bySlot: int64(groups, kvHeads, this.slots, repeat, -1),
      byGroup: int64(groups, kvHeads, this.slots * repeat, -1),
    }
    for (const [at, prompt] of this.prompts.entries()) {
      const kind = at % 2 ? 'Values' : 'Keys'
      feeds[`${at >> 1}.prompt${kind}`] = prompt
      feeds[`${at >> 1}.reply${kind}`] = this.replies[at]!
    }
    return feeds
  }

  private slotIndex({ group, slot }: Seat, head: number): number {
    return (group * this.arch.kvHeads + head) * this.slots + slot
  }

  /** Copies each head of token `row` of `source` to vector `first`, `first + stride` and so on of `target`. */
  private copyHeads(source: Floats, row: number, target: Floats, first: number, stride: number): void {
    const { kvHeads, headDim } = this.arch
    for (let head = 0; head < kvHeads; head++) {
      const start = (row * kvHeads + head) * headDim
      target.data.set(source.data.subarray(start, start + headDim), (first + head * stride) * headDim)
    }
  }
}

type Move = [from: number, to: number]

/** Gives each tensor a new shape, and moves blocks of its last two axes. One at a time, so memory does not double. */
function relocate(tensors: Floats[], shape: number[], moves: Move[]): void {
  const blockOf = (dims: number[]): number => dims.at(-2)! * dims.at(-1)!
  const [before, after] = [blockOf(tensors[0]!.shape), blockOf(shape)]
  for (const [at, { data }] of tensors.entries()) {
    const moved = floats(...shape)
    for (const [from, to] of moves)
      moved.data.set(data.subarray(from * before, from * before + Math.min(before, after)), to * after)
    tensors[at] = moved
    discard(data)
  }
}
