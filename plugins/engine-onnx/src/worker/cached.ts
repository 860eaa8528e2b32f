// How new tokens see the cache, and each other.
import { PAGE } from '../graph/attention.js'
import type { Mix } from './layers.js'
import type { Network } from './network.js'
import type { Page, PagePool, Stored } from './pages.js'
import { type Lookup, lookupsOf, type Query } from './readers.js'
import { type Floats, floats, rowOf, rowsOf, stack } from './rows.js'

/** The tokens of one sequence that a turn computes, from `start` up to its `length`. */
export interface Chunk<Row extends Stored = Stored> {
  row: Row
  start: number
  /** A shared page, whose copy the chunk goes on with. An earlier chunk of the turn may be filling it. */
  original: Page | undefined
}

/** The first of `queries` are the chunks' tokens, in order. Each layer stores them all before any of them attends. */
export function cachedMixing(network: Network, pool: PagePool, chunks: Chunk[], queries: Query[]): Mix {
  const { arch, attention, lookBack } = network
  const byWindow = new Map<number | undefined, Lookup[]>()

  function earlier(layer: number, count: number): Floats {
    const [history, mixed] = [pool.layers[layer]!.history!, floats(queries.length, count * arch.hidden)]
    for (const [row, { stored, position }] of queries.entries()) {
      for (let at = 0; at < Math.min(count, position); at++) {
        const start = history.offsetOf(stored, position - 1 - at)
        rowOf(mixed, row).set(history.data.subarray(start, start + arch.hidden), at * arch.hidden)
      }
    }
    return mixed
  }

  async function attend(layer: number, q: Floats): Promise<Floats> {
    const [{ window }, { k, v }] = [arch.layers[layer]!, pool.layers[layer]!]
    if (!byWindow.has(window)) byWindow.set(window, lookupsOf(arch, queries, window))
    const parts: Floats[] = []
    for (const { start, end, feeds } of byWindow.get(window)!) {
      const { mixed } = await network.run(attention.paged, feeds, { q: rowsOf(q, start, end), k: k!.feed, v: v!.feed })
      parts.push(mixed!)
    }
    return stack(parts)
  }

  return async (layer, rows) => {
    for (const [name, tensor] of Object.entries(pool.layers[layer]!)) {
      let at = 0
      for (const { row, start, original } of chunks) {
        if (original) tensor.copy(original.slot, row.pages[Math.floor(start / PAGE)]!.slot)
        for (let position = start; position < row.length; position++) tensor.store(row, position, rows[name]!, at++)
      }
    }
    return lookBack[layer] ? earlier(layer, lookBack[layer]) : attend(layer, rows.q!)
  }
}
