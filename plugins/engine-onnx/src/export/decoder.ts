// A whole model as one graph, with the inputs and outputs that transformers.js expects of a decoder.
import type { Architecture, Layer, Parts } from '../families/family.js'
import { MASKED } from '../graph/attention.js'
import {
  add,
  cast,
  type ElementType,
  gather,
  input,
  ints,
  mul,
  op,
  reshape,
  scalar,
  softmax,
  swapMiddle,
  unsqueeze,
  type Value,
} from '../graph/ops.js'
import { attentionEntry, earlierEntry } from './cache.js'

/** A weight matrix of [outputs, inputs], in whatever form a precision stores it. */
export interface Matrix {
  /** x · matrixᵀ */
  times(x: Value): Value
  rows(indices: Value): Value
}

/** The model's weights, by their names below its root. */
export interface Store {
  /** The rows of a table. */
  vocabulary: number
  exact(name: string, shape: number[]): Value
  linear(name: string, inputs: number, outputs: number): Matrix
  /** With a row for each token. */
  table(name: string): Matrix
}

export const HEAD = 'lm_head.weight'

const [BATCH, NEW, PAST, ALL] = ['batch_size', 'sequence_length', 'past_sequence_length', 'total_sequence_length']
const fed = (name: string, type: ElementType, ...shape: (number | string)[]): Value => ({ ...input(name, type), shape })
const floats = (data: number[], shape = [data.length]): Value => ({ ...scalar(0), data, shape })
const index = (at: number): Value => ({ ...ints(at), shape: [] })
const lengthOf = (x: Value): Value => gather(op('Shape', [x]), index(1))
/** Where a runtime cannot tell that two values have the same shape, planning its memory takes seconds at every load. */
const known = (x: Value, ...shape: (number | string)[]): Value => ({ ...x, shape })
/** A row for each new token of the batch. */
const flatten = (x: Value, ...sizes: number[]): Value =>
  known({ ...reshape(x, [-1, ...sizes]), type: x.type ?? 'float32' }, 'tokens', ...sizes)
const lastOf = (x: Value): Value => op('Gather', [x, index(-1)], { axis: 1 })
/** Along the second axis. A negative place counts from the end. */
const span = (x: Value, start: number | Value, end = 2 ** 31): Value =>
  op('Slice', [x, typeof start === 'number' ? ints(start) : unsqueeze(start, 0), ints(end), ints(1)])
const swapLast = (x: Value): Value => op('Transpose', [x], { perm: [0, 2, 1] })

/** The angles are computed in the graph, since a table for a long context would be megabytes. */
function rotation({ headDim }: Architecture, { ropeFrequencies = [] }: Layer, positions: Value): Parts['rope'] {
  const angles = mul(unsqueeze(cast(positions, 'float32'), 1, 2, 3), floats(ropeFrequencies))
  const [cos, sin] = [op('Cos', [angles]), mul(op('Sin', [angles]), floats([-1, 1], [2, 1]))]
  return (x, heads) => {
    const halves = flatten(x, heads, 2, headDim / 2)
    const swapped = op('Gather', [halves, ints(1, 0)], { axis: 2 })
    return flatten(add(mul(halves, cos), mul(swapped, sin)), heads * headDim)
  }
}

/** What to add to the scores [batch, kv, heads per kv · new, all]. A token sees neither later ones nor padding. */
function maskOf({ heads, kvHeads }: Architecture, { window }: Layer, attended: Value, past: Value): Value {
  const range = (start: Value): Value => op('Range', [start, lengthOf(attended), index(1)])
  const back = op('Sub', [unsqueeze(op('Tile', [range(past), ints(heads / kvHeads)]), 1), range(index(0))])
  const isEarlier = op('GreaterOrEqual', [back, index(0)])
  const isNear = window ? op('And', [isEarlier, op('Less', [back, index(window)])]) : isEarlier
  const isSeen = op('And', [isNear, op('Greater', [unsqueeze(attended, 1, 2), index(0)])])
  return op('Where', [isSeen, scalar(0), scalar(MASKED)])
}

/**
 * transformers.js goes on with a batch until all rows stop in the same step, and keeps what they say meanwhile.
 * So a row that has just written a stop token has no choice but to write it again.
 */
function holdStops(logits: Value, ids: Value, past: Value, vocabulary: number, stopIds: readonly number[]): Value {
  const isStep = op('And', [op('Equal', [lengthOf(ids), index(1)]), op('Greater', [past, index(0)])])
  const last = unsqueeze(lastOf(ids), 1)
  const hasEnded = stopIds.map((id) => op('Equal', [last, index(id)])).reduce((a, b) => op('Or', [a, b]))
  const isOther = op('Not', [op('Equal', [op('Range', [index(0), index(vocabulary), index(1)]), last])])
  return op('Where', [op('And', [op('And', [hasEnded, isStep]), isOther]), scalar(MASKED), logits])
}

/** The outputs by name. `logits` are those of the last position, which is all that generation reads. */
export function decoderOf(arch: Architecture, store: Store, stopIds: readonly number[]): Record<string, Value> {
  const { hidden, heads, kvHeads, headDim } = arch
  const ids = fed('input_ids', 'int64', BATCH, NEW)
  const attended = fed('attention_mask', 'int64', BATCH, ALL)
  const positions = flatten(fed('position_ids', 'int64', BATCH, NEW))
  const past = op('Sub', [lengthOf(attended), lengthOf(ids)])
  const byToken = (x: Value, ...sizes: number[]): Value =>
    known(reshape(x, op('Concat', [op('Shape', [ids]), ints(...sizes)], { axis: 0 })), BATCH, NEW, ...sizes)
  const byHead = (x: Value, count: number): Value => swapMiddle(byToken(x, count, headDim))

  const outputs: Record<string, Value> = {}
  function cached(layer: number, part: string, x: Value): Value {
    const entry = attentionEntry(arch, layer, part)
    const earlier = fed(entry.past, 'float32', BATCH, kvHeads, PAST, headDim)
    const all = known(op('Concat', [earlier, byHead(x, kvHeads)], { axis: 2 }), BATCH, kvHeads, ALL, headDim)
    outputs[entry.present] = all
    return all
  }
  function earlier(layer: number, x: Value, count: number): Value[] {
    const { past: name, present, shape } = earlierEntry(arch, layer, count)
    // Padding comes first, and must look like the zeros before the start.
    const own = mul(byToken(x, hidden), unsqueeze(cast(span(attended, past), 'float32'), 2))
    const all = op('Concat', [swapLast(fed(name, 'float32', BATCH, ...shape)), own], { axis: 1 })
    outputs[present] = known(swapLast(span(all, -count - 1)), BATCH, ...shape)
    return Array.from({ length: count }, (_, at) => flatten(span(all, count - at, -1 - at), hidden))
  }
  const partsOf = (layer: number, prefix = `${arch.layerList}.${layer}.`): Parts => ({
    rope: rotation(arch, arch.layers[layer]!, positions),
    earlier: (x, count) => earlier(layer, x, count),
    weight: (name, shape) => store.exact(prefix + name, shape),
    linear(name, x, inputs, outputs, hasBias) {
      const y = store.linear(`${prefix}${name}.weight`, inputs, outputs).times(x)
      return hasBias ? add(y, store.exact(`${prefix}${name}.bias`, [outputs])) : y
    },
    // The heads that share keys are stacked as rows, so the cache is never repeated.
    attend(q, k, v) {
      const queries = reshape(byHead(mul(q, scalar(headDim ** -0.5)), heads), [0, kvHeads, -1, headDim])
      const keys = op('Transpose', [cached(layer, 'key', k)], { perm: [0, 1, 3, 2] })
      const mask = maskOf(arch, arch.layers[layer]!, attended, past)
      const mixed = op('MatMul', [softmax(add(op('MatMul', [queries, keys]), mask)), cached(layer, 'value', v)])
      return flatten(swapMiddle(reshape(mixed, [0, heads, -1, headDim])), heads * headDim)
    },
  })

  const embedding = store.table(`${arch.embedding}.weight`)
  let x = embedding.rows(flatten(ids))
  if (arch.embeddingScale) x = mul(x, scalar(arch.embeddingScale))
  if (arch.positionEmbedding)
    x = add(x, gather(store.exact(`${arch.positionEmbedding}.weight`, [arch.contextLength, hidden]), positions))
  for (const [at, layer] of arch.layers.entries()) x = layer.forward(x, partsOf(at))
  const head = arch.tiedHead ? embedding : store.table(HEAD)
  const logits = head.times(arch.finalNorm(lastOf(byToken(x, hidden)), { weight: store.exact }))
  const held = stopIds.length > 0 ? holdStops(logits, ids, past, store.vocabulary, stopIds) : logits
  return { logits: known(unsqueeze(held, 1), BATCH, 1, store.vocabulary), ...outputs }
}
