// The indices and masks that `treeAttention` takes for a pack.
import type { Architecture } from '../families/family.js'
import { MASKED } from '../graph/attention.js'
import type { Pack } from './pack.js'
import { type Feed, type Floats, floats, indices } from './rows.js'

/** Neighbouring tiles of one size, which are one run of the graph. */
export interface Tiles {
  start: number
  end: number
  keyRows: Feed<Int32Array>
  mask: Floats
}

interface Tile {
  start: number
  end: number
  /** The rows that its own may see. */
  keys: number[]
}

/** A run's scores stay in the processor's cache, and so do the passes over them. */
const MAX_SCORES = 2 ** 19

/** In depth-first order, whatever a row can see is either in its own tile or an ancestor of the tile's first row. */
function tileAt({ parents, positions }: Pack, start: number, end: number, window: number): Tile {
  const oldest = Math.min(...positions.slice(start, end)) - window + 1
  const ancestors: number[] = []
  for (let row = parents[start]!; row >= 0 && positions[row]! >= oldest; row = parents[row]!) ancestors.push(row)
  return { start, end, keys: [...ancestors.reverse(), ...Array.from({ length: end - start }, (_, at) => start + at)] }
}

export function tilesOf(arch: Architecture, pack: Pack, window = Infinity): Tiles[] {
  const rows = pack.tokens.length
  // A small tile computes few masked scores, and a large one gathers the keys before it less often.
  const size = [32, 64].find((rows) => Math.min(pack.depth, window) <= 6 * rows) ?? 128
  const runs: Tile[][] = []
  for (let start = 0; start < rows; start += size) {
    const [tile, last] = [tileAt(pack, start, Math.min(rows, start + size), window), runs.at(-1)]
    const isFull = (run: Tile[]): boolean =>
      run.length % 2 === 0 && run.length * size * arch.heads * widthOf(run) > MAX_SCORES
    if (last && tile.end - start === size && !isFull(last)) last.push(tile)
    else runs.push([tile])
  }
  return runs.map((run) => feedsOf(arch, pack, run, window))
}

const widthOf = (run: Tile[]): number => Math.max(...run.map(({ keys }) => keys.length))

/** A spare slot reads row 0 and is masked, so its gradient is 0. */
function feedsOf({ heads, kvHeads }: Architecture, { parents, positions }: Pack, run: Tile[], window: number): Tiles {
  const [{ start, end }, width, repeat] = [run[0]!, widthOf(run), heads / kvHeads]
  const [keyRows, mask] = [indices(run.length, kvHeads, width), floats(run.length, 1, (end - start) * repeat, width)]
  mask.data.fill(MASKED)
  const slots = new Int32Array(parents.length)
  for (const [at, tile] of run.entries()) {
    for (const [slot, row] of tile.keys.entries()) {
      slots[row] = slot
      for (let head = 0; head < kvHeads; head++)
        keyRows.data[(at * kvHeads + head) * width + slot] = row * kvHeads + head
    }
    for (let row = tile.start; row < tile.end; row++) {
      const [first, oldest] = [(row - start) * repeat * width, positions[row]! - window + 1]
      for (let seen = row; seen >= 0 && positions[seen]! >= oldest; seen = parents[seen]!)
        mask.data[first + slots[seen]!] = 0
      for (let copy = 1; copy < repeat; copy++) mask.data.copyWithin(first + copy * width, first, first + width)
    }
  }
  return { start, end: run.at(-1)!.end, keyRows, mask }
}
