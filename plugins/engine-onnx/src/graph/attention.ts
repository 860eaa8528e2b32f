// Attention in its forms: over a packed tree of sequences, and for new tokens against a batch's cache or against pages.
import type { Architecture, Parts } from '../families/family.js'
import {
  add,
  div,
  gather,
  gemm,
  input,
  ints,
  joinColumns,
  matmul,
  mul,
  op,
  reshape,
  scalar,
  softmax,
  sub,
  sum,
  swapMiddle,
  type Value,
} from './ops.js'

/** Rows per tile of queries. */
export const TILE = 32

/** Tokens per page of the streams' cache. */
export const PAGE = 32

/** Added to a score that must not count. Finite, so that no row can turn into NaN. */
export const MASKED = -1e30

/**
 * Each tile of queries gathers only the keys that it can see, so the blocks between replies cost nothing.
 * Feeds, from `worker/tiles.ts`: `keyRows` [tiles, kv, keys], `mask` [tiles, 1, TILE · repeat, keys], and the
 * inverse of `keyRows` as `uses` and `useChunks`.
 */
export function treeAttention({ heads, kvHeads, headDim }: Architecture): Parts['attend'] {
  const repeat = heads / kvHeads
  const [flat, byToken, byHead, stacked] = [
    [-1, heads * headDim],
    [-1, TILE, kvHeads, repeat * headDim],
    [-1, kvHeads, TILE, repeat * headDim],
    [-1, kvHeads, TILE * repeat, headDim],
  ] as [number[], number[], number[], number[]]
  const sumRows = (x: Value, name: string): Value => sum(gather(x, input(name, 'int32')), 1, 0)
  const visible = (x: Value): Value => ({
    ...gather(reshape(x, [-1, headDim], [-1, kvHeads * headDim]), input('keyRows', 'int32')),
    // ScatterND would be the plain inverse, but it races on repeated indices.
    undo: (gradient) => sumRows(sumRows(reshape(gradient, [-1, headDim]), 'uses'), 'useChunks'),
  })
  return (q, k, v) => {
    const queries = reshape(swapMiddle(reshape(q, byToken, flat)), stacked, byHead)
    const scores = matmul(queries, visible(k), { transB: 1, alpha: headDim ** -0.5 })
    const mixed = matmul(softmax(add(scores, input('mask'))), visible(v))
    return reshape(swapMiddle(reshape(mixed, byHead, stacked)), flat, byToken)
  }
}

/**
 * Rows move into slots [groups, kv, replies], where a group's replies read one copy of their prompt's cache.
 * A score row is: the prompt, the reply so far, the new token. The feeds come from `worker/cache.ts`.
 */
export function cachedAttention({ heads, kvHeads, headDim }: Architecture, prefix: string): Parts['attend'] {
  const scale = headDim ** -0.5
  const toSlots = (x: Value, count: number): Value =>
    gather(reshape(x, [-1, count, headDim]), input('slotRows', 'int32'))
  const bound = (name: string): Value => input(name, 'int64')
  const part = (x: Value, start: Value, end: Value): Value => op('Slice', [x, start, end, ints(-1)])
  return (q, k, v) => {
    const queries = mul(toSlots(q, heads / kvHeads), scalar(scale))
    const onPrompt = matmul(reshape(queries, [0, 0, -1, headDim]), input(`${prefix}promptKeys`), { transB: 1 })
    const onReply = matmul(queries, input(`${prefix}replyKeys`), { transB: 1 })
    const scores = [reshape(onPrompt, bound('bySlot')), onReply, sum(mul(queries, toSlots(k, 1)))]
    const weights = softmax(add(joinColumns(scores), input('mask')))

    const promptWeights = reshape(part(weights, ints(0), bound('promptEnd')), bound('byGroup'))
    const fromPrompt = reshape(matmul(promptWeights, input(`${prefix}promptValues`)), bound('bySlot'))
    const fromReply = matmul(part(weights, bound('promptEnd'), ints(-1)), input(`${prefix}replyValues`))
    const fromSelf = mul(part(weights, ints(-1), ints(2 ** 31)), toSlots(v, 1))
    const slots = reshape(add(add(fromPrompt, fromReply), fromSelf), [-1, (heads / kvHeads) * headDim])
    return reshape(gather(slots, input('rowSlots', 'int32')), [-1, heads * headDim])
  }
}

/**
 * The next tokens of one sequence, against its pages and each other. Feeds, from `worker/pages.ts`: `blocks`
 * [kv, pages], which picks each head's part of each page, and `mask` [rows · repeat, keys].
 */
export function chunkAttention({ heads, kvHeads, headDim }: Architecture): Parts['attend'] {
  const repeat = heads / kvHeads
  const byHead = (x: Value, count: number): Value => swapMiddle(reshape(x, [1, -1, kvHeads, count * headDim]))
  const visible = (name: string, fresh: Value): Value => {
    const past = gather(reshape(input(name), [-1, PAGE * headDim]), input('blocks', 'int32'))
    return op('Concat', [reshape(past, [1, kvHeads, -1, headDim]), byHead(fresh, 1)], { axis: 2 })
  }
  return (q, k, v) => {
    const queries = reshape(byHead(q, repeat), [1, kvHeads, -1, headDim])
    const scores = matmul(queries, visible('pageKeys', k), { transB: 1, alpha: headDim ** -0.5 })
    const mixed = matmul(softmax(add(scores, input('mask'))), visible('pageValues', v))
    return reshape(swapMiddle(reshape(mixed, [1, kvHeads, -1, repeat * headDim])), [-1, heads * headDim])
  }
}

/**
 * One new token for each row. Every page is read in place, by the queries of the row that owns it, and the softmax is
 * put together across a row's pages. Feeds, from `worker/pages.ts`: `pageRows` [pages], `rowPages` [rows, most pages],
 * `owns` [rows, pages] and `mask` [pages, 1, 1, PAGE].
 */
export function pagedAttention({ heads, kvHeads, headDim }: Architecture, prefix: string): Parts['attend'] {
  const repeat = heads / kvHeads
  const byHead = (x: Value, count: number, width = headDim): Value => reshape(x, [-1, kvHeads, count, width])
  const toPages = (x: Value): Value => gather(x, input('pageRows', 'int32'))
  const sumByRow = (x: Value, width: number): Value =>
    byHead(gemm(input('owns'), reshape(x, [-1, heads * width])), repeat, width)
  const largest = (x: Value, axis: number, keepdims: number): Value => op('ReduceMax', [x, ints(axis)], { keepdims })
  return (q, k, v) => {
    const queries = mul(byHead(q, repeat), scalar(headDim ** -0.5))
    const onSelf = sum(mul(queries, byHead(k, 1)))
    const onPages = add(matmul(toPages(queries), input(`${prefix}pageKeys`), { transB: 1 }), input('mask'))
    const top = op('Max', [onSelf, largest(gather(largest(onPages, -1, 1), input('rowPages', 'int32')), 1, 0)])
    const [ofSelf, ofPages] = [op('Exp', [sub(onSelf, top)]), op('Exp', [sub(onPages, toPages(top))])]
    const mixed = add(sumByRow(matmul(ofPages, input(`${prefix}pageValues`)), headDim), mul(ofSelf, byHead(v, 1)))
    return reshape(div(mixed, add(sumByRow(sum(ofPages), 1), ofSelf)), [-1, heads * headDim])
  }
}
