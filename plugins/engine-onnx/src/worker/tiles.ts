// The indices and mask that `treeAttention` takes for a pack.
import type { Architecture } from '../families/family.js'
import { MASKED, TILE } from '../graph/attention.js'
import type { Pack } from './pack.js'
import type { Feed, Feeds } from './session.js'

export const paddedRows = (rows: number): number => Math.ceil(rows / TILE) * TILE

/**
 * In depth-first order, whatever a row can see is either in its own tile or an ancestor of the tile's first row.
 * So a tile's keys are those ancestors, each in the slot of its position, and then the tile itself.
 */
export function tileFeeds({ heads, kvHeads }: Architecture, { parents, positions }: Pack): Feeds {
  const rows = paddedRows(parents.length)
  const tiles = rows / TILE
  const repeat = heads / kvHeads
  let ancestors = 0
  for (let tile = 0; tile < tiles; tile++) ancestors = Math.max(ancestors, positions[tile * TILE]!)
  const keys = ancestors + TILE

  const keyRows = new Int32Array(tiles * kvHeads * keys)
  const mask = new Float32Array(rows * repeat * keys).fill(MASKED)
  const uses = Array.from({ length: rows * kvHeads }, (): number[] => [])
  for (let tile = 0; tile < tiles; tile++) {
    const first = tile * TILE
    const slotOf = (row: number): number => (row >= first ? ancestors + row - first : positions[row]!)
    const place = (row: number): void => {
      for (let head = 0; head < kvHeads; head++) {
        const slot = (tile * kvHeads + head) * keys + slotOf(row)
        keyRows[slot] = row * kvHeads + head
        uses[row * kvHeads + head]!.push(slot)
      }
    }
    for (let row = parents[first]!; row >= 0; row = parents[row]!) place(row)
    for (let row = first; row < first + TILE; row++) {
      place(row)
      const start = row * repeat * keys
      // A padding row has no parent, and sees itself alone.
      for (let seen = row; seen >= 0; seen = parents[seen] ?? -1) mask[start + slotOf(seen)] = 0
      for (let copy = 1; copy < repeat; copy++) mask.copyWithin(start + copy * keys, start, start + keys)
    }
  }
  return {
    keyRows: { shape: [tiles, kvHeads, keys], data: keyRows },
    mask: { shape: [tiles, 1, TILE * repeat, keys], data: mask },
    ...inverse(uses),
  }
}

/**
 * Sums each key's uses in two rounds, because a prompt's key has many and most have one or two.
 * Gaps point at slot 0. If any key has several uses, that is an ancestor of the first tile, which has none, so its
 * gradient is 0; otherwise there are no gaps.
 */
function inverse(uses: number[][]): Record<'uses' | 'useChunks', Feed> {
  const most = uses.reduce((longest, { length }) => Math.max(longest, length), 0)
  const width = Math.ceil(Math.sqrt(most))
  const chunks: number[][] = [[]]
  const chunksOfKey = uses.map((slots) =>
    Array.from(
      { length: Math.ceil(slots.length / width) },
      (_, at) => chunks.push(slots.slice(at * width, (at + 1) * width)) - 1,
    ),
  )
  return { uses: table(chunks, width), useChunks: table(chunksOfKey, Math.ceil(most / width)) }
}

function table(lists: number[][], width: number): Feed {
  const data = new Int32Array(lists.length * width)
  for (const [at, list] of lists.entries()) data.set(list, at * width)
  return { shape: [lists.length, width], data }
}
