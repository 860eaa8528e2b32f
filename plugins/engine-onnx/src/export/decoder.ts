// A whole model as one graph, with the inputs and outputs that transformers.js expects of a decoder.
import type { Architecture, Parts } from '../families/family.js'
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
export const pastName = (layer: number, part: string): string => `past_key_values.${layer}.${part}`
export const presentName = (layer: number, part: string): string => `present.${layer}.${part}`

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

/** The angles are computed in the graph, since a table for a long context would be megabytes. */
function rotation({ layers, headDim }: Architecture, positions: Value): Parts['rope'] {
  const { ropeFrequencies = [] } = layers[0]!
  const angles = mul(unsqueeze(cast(positions, 'float32'), 1, 2, 3), floats(ropeFrequencies))
  const [cos, sin] = [op('Cos', [angles]), mul(op('Sin', [angles]), floats([-1, 1], [2, 1]))]
  return (x, heads) => {
    const halves = flatten(x, heads, 2, headDim / 2)
    const swapped = op('Gather', [halves, ints(1, 0)], { axis: 2 })
    return flatten(add(mul(halves, cos), mul(swapped, sin)), heads * headDim)
  }
}

/** What to add to the scores [batch, kv, heads per kv · new, all]. A token sees neither later ones nor padding. */
function maskOf({ heads, kvHeads }: Architecture, attended: Value, past: Value): Value {
  const range = (start: Value): Value => op('Range', [start, lengthOf(attended), index(1)])
  const queries = op('Tile', [range(past), ints(heads / kvHeads)])
  const isEarlier = op('LessOrEqual', [range(index(0)), unsqueeze(queries, 1)])
  const isSeen = op('And', [isEarlier, op('Greater', [unsqueeze(attended, 1, 2), index(0)])])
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
  const [rope, mask] = [rotation(arch, positions), maskOf(arch, attended, past)]
  const byToken = (x: Value, ...sizes: number[]): Value =>
    known(reshape(x, op('Concat', [op('Shape', [ids]), ints(...sizes)], { axis: 0 })), BATCH, NEW, ...sizes)
  const byHead = (x: Value, count: number): Value => swapMiddle(byToken(x, count, headDim))

  const outputs: Record<string, Value> = {}
  function cached(layer: number, part: string, x: Value): Value {
    const earlier = fed(pastName(layer, part), 'float32', BATCH, kvHeads, PAST, headDim)
    const all = known(op('Concat', [earlier, byHead(x, kvHeads)], { axis: 2 }), BATCH, kvHeads, ALL, headDim)
    outputs[presentName(layer, part)] = all
    return all
  }
  const partsOf = (layer: number, prefix = `${arch.layerList}.${layer}.`): Parts => ({
    rope,
    earlier: () => [],
    weight: (name, shape) => store.exact(prefix + name, shape),
    linear(name, x, inputs, outputs, hasBias) {
      const y = store.linear(`${prefix}${name}.weight`, inputs, outputs).times(x)
      return hasBias ? add(y, store.exact(`${prefix}${name}.bias`, [outputs])) : y
    },
    // The heads that share keys are stacked as rows, so the cache is never repeated.
    attend(q, k, v) {
      const queries = reshape(byHead(mul(q, scalar(headDim ** -0.5)), heads), [0, kvHeads, -1, headDim])
      const keys = op('Transpose', [cached(layer, 'key', k)], { perm: [0, 1, 3, 2] })
      const mixed = op('MatMul', [softmax(add(op('MatMul', [queries, keys]), mask)), cached(layer, 'value', v)])
      return flatten(swapMiddle(reshape(mixed, [0, heads, -1, headDim])), heads * headDim)
    },
  })

  const embedding = store.table(`${arch.embedding}.weight`)
  let x = embedding.rows(flatten(ids))
  if (arch.positionEmbedding)
    x = add(x, gather(store.exact(`${arch.positionEmbedding}.weight`, [arch.contextLength, hidden]), positions))
  for (const [at, layer] of arch.layers.entries()) x = layer.forward(x, partsOf(at))
  const head = arch.tiedHead ? embedding : store.table(HEAD)
  const logits = head.times(arch.finalNorm(lastOf(byToken(x, hidden)), { weight: store.exact }))
  const held = stopIds.length > 0 ? holdStops(logits, ids, past, store.vocabulary, stopIds) : logits
  return { logits: known(unsqueeze(held, 1), BATCH, 1, store.vocabulary), ...outputs }
}
