// Attention in its two forms: over a packed tree of sequences for training, and over the pages of a cache for sampling.
import type { Architecture } from '../families/family.js'
import type { GraphSpec } from './encode.js'
import { differentiate } from './gradients.js'
import { add, gather, input, matmul, op, reshape, scalar, softmax, sum, swapMiddle, type Value } from './ops.js'

/** Tokens per page of the cache. */
export const PAGE = 32

/** Added to a score that must not count. Finite, so that no row can turn into NaN. */
export const MASKED = -1e30

/** A page has one reader, as a completion's own do, or many, as a prompt's do. */
export const READINGS = ['own', 'shared'] as const

const pick = (x: Value, name: string): Value => gather(x, input(name, 'int32'))

/**
 * Each tile of queries gathers only the keys that it can see, so the blocks between replies cost nothing.
 * `q` and `d.mixed` are [tiles, rows, kv, repeat · dim]. The other feeds come from `worker/tiles.ts`: `keyRows`
 * [tiles, kv, keys] and `mask` [tiles, 1, rows · repeat, keys]. `d.k` and `d.v` are of the gathered keys and values.
 */
export function treeAttention({ heads, kvHeads, headDim }: Architecture): Record<'forward' | 'backward', GraphSpec> {
  const [byToken, stacked] = [
    [0, 0, -1, (heads / kvHeads) * headDim],
    [0, 0, -1, headDim],
  ]
  const visible = (name: string): Value => pick(reshape(input(name), [-1, headDim]), 'keyRows')
  const [q, k, v] = [input('q'), visible('k'), visible('v')]
  const scores = matmul(reshape(swapMiddle(q), stacked, byToken), k, { transB: 1, alpha: headDim ** -0.5 })
  const mixed = swapMiddle(reshape(matmul(softmax(add(scores, input('mask'))), v), byToken, stacked))
  const slopes = differentiate([[mixed, input('d.mixed')]], [q, k, v])
  return {
    forward: { outputs: { mixed } },
    backward: { outputs: { 'd.q': slopes.get(q)!, 'd.k': slopes.get(k)!, 'd.v': slopes.get(v)! } },
  }
}

/**
 * Each page meets all the queries that read it in one product. The softmax and the last sum go over a row's own pages
 * in order, so a token's result is the same to the bit whatever else runs with it, in a prompt or in a completion.
 * The feeds come from `worker/readers.ts`.
 */
export function pagedAttention({ headDim }: Architecture): GraphSpec {
  /** From vectors in the order of the products to [rows, heads, pages, width]. Vector 0 fills the gaps. */
  function byRow(width: number, product: (reading: string) => Value): Value {
    const zeros = { ...scalar(0), data: Array(width).fill(0), shape: [1, width] }
    const vectors = READINGS.map((reading) => reshape(product(reading), [-1, width]))
    return pick(op('Concat', [zeros, ...vectors], { axis: 0 }), 'vectors')
  }
  const pages = (name: string, reading: string): Value => pick(input(name), `${reading}.pages`)
  const queries = reshape(input('q'), [-1, headDim])
  const scores = byRow(PAGE, (reading) =>
    matmul(pick(queries, `${reading}.queries`), pages('keys', reading), { transB: 1, alpha: headDim ** -0.5 }),
  )
  const weights = reshape(softmax(add(reshape(scores, [0, 0, -1]), input('mask'))), [-1, PAGE])
  const shares = byRow(headDim, (reading) => matmul(pick(weights, `${reading}.weights`), pages('values', reading)))
  return { outputs: { mixed: reshape(sum(shares, 2, 0), [0, -1]) } }
}
