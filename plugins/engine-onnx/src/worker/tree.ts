// How the rows of a pack see each other.
import type { Mix, MixBackward } from './layers.js'
import type { Network } from './network.js'
import type { Pack } from './pack.js'
import { addScaled, type Floats, floats, type Rows, rowOf, rowsOf, stack } from './rows.js'
import { type Tiles, tilesOf } from './tiles.js'

export function treeMixing(network: Network, pack: Pack): { forward: Mix; backward: MixBackward } {
  const { arch, attention, lookBack } = network
  const { hidden, heads, kvHeads, headDim } = arch
  const byWindow = new Map<number | undefined, Tiles[]>()
  function tilesAt(layer: number): Tiles[] {
    const { window } = arch.layers[layer]!
    if (!byWindow.has(window)) byWindow.set(window, tilesOf(arch, pack, window))
    return byWindow.get(window)!
  }
  const tiled = (matrix: Floats, { start, end, mask: { shape } }: Tiles): Floats => ({
    shape: [shape[0]!, (end - start) / shape[0]!, kvHeads, (heads / kvHeads) * headDim],
    data: rowsOf(matrix, start, end).data,
  })
  const feedsOf = ({ q, k, v }: Rows, tiles: Tiles) => ({
    ...{ q: tiled(q!, tiles), k: k!, v: v! },
    ...{ keyRows: tiles.keyRows, mask: tiles.mask },
  })

  /** Pairs each part of `mixed` with the row of `history` that it holds. */
  function* earlier(count: number, mixed: Floats, history: Floats): Generator<[Float32Array, Float32Array]> {
    for (const [row, parent] of pack.parents.entries()) {
      for (let [at, seen] = [0, parent]; at < count && seen >= 0; [at, seen] = [at + 1, pack.parents[seen]!])
        yield [rowOf(mixed, row).subarray(at * hidden, (at + 1) * hidden), rowOf(history, seen)]
    }
  }

  return {
    async forward(layer, rows) {
      if (lookBack[layer]) {
        const mixed = floats(pack.tokens.length, lookBack[layer] * hidden)
        for (const [part, source] of earlier(lookBack[layer], mixed, rows.history!)) part.set(source)
        return mixed
      }
      const parts: Floats[] = []
      for (const tiles of tilesAt(layer))
        parts.push((await network.run(attention.forward, feedsOf(rows, tiles))).mixed!)
      return stack(parts, heads * headDim)
    },

    async backward(layer, rows): Promise<Rows> {
      const slope = rows['d.mixed']!
      if (lookBack[layer]) {
        const sums = floats(pack.tokens.length, hidden)
        for (const [part, sum] of earlier(lookBack[layer], slope, sums)) addScaled(sum, part)
        return { 'd.history': sums }
      }
      const [dq, dk, dv] = [[] as Floats[], floats(...rows.k!.shape), floats(...rows.v!.shape)]
      for (const tiles of tilesAt(layer)) {
        const out = await network.run(attention.backward, feedsOf(rows, tiles), { 'd.mixed': tiled(slope, tiles) })
        dq.push(out['d.q']!)
        scatter(dk.data, tiles.keyRows.data, out['d.k']!.data)
        scatter(dv.data, tiles.keyRows.data, out['d.v']!.data)
      }
      return { 'd.q': stack(dq, heads * headDim), 'd.k': dk, 'd.v': dv }
    },
  }
}

/** Adds each vector of `source` to its place. ONNX Runtime's ScatterND would race on repeated places. */
function scatter(target: Float32Array, places: Int32Array, source: Float32Array): void {
  const width = source.length / places.length
  for (let at = 0; at < places.length; at++) {
    const [from, to] = [at * width, places[at]! * width]
    for (let i = 0; i < width; i++) target[to + i]! += source[from + i]!
  }
}
