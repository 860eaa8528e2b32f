// Traces a family's layer. It is cut in two at the one place where tokens see each other, which is all that sampling
// and training do differently.
import type { Architecture, Layer } from '../families/family.js'
import { columns, input, reshape, rotate, unsqueeze, type Value } from './ops.js'
import { type Projection, weightsOnRight } from './projection.js'

/** Which modules have an adapter, its rank, and its factor alpha / rank. */
export interface LoraShape {
  targets: readonly string[]
  rank: number
  scale: number
}

export interface WeightSpec {
  shape: number[]
  isLinear?: boolean
}

export interface Activation {
  name: string
  width: number
  /** The tape leaves it out. It takes much room for the work that it saves. */
  isBulky: boolean
}

export interface TracedLayer {
  x: Value
  /** What goes into the mixing: `q`, `k` and `v` for attention, or `history` for a look at earlier tokens. */
  toMix: Record<string, Value>
  /** How many earlier tokens it looks at, or 0 for attention. */
  lookBack: number
  /** What comes out of the mixing. */
  mixed: Value
  output: Value
  /** By name within the layer. */
  weights: Map<string, WeightSpec>
  linears: Map<string, { inputs: number; outputs: number }>
  /** The adapters' matrices, named `<module>.a` and `<module>.b`. */
  trainable: Value[]
  /** What is too costly to compute again. The names are the same under every projection. */
  activations: Map<Value, Activation>
}

export function traceLayer(arch: Architecture, layer: Layer, lora: LoraShape, projection: Projection): TracedLayer {
  const { hidden, heads, kvHeads, headDim } = arch
  const { start, narrow, extend, finish } = projection
  const [x, mixed] = [input('x'), input('mixed')]
  const traced: TracedLayer = {
    ...{ x, toMix: {}, lookBack: 0, mixed, output: x },
    ...{ weights: new Map(), linears: new Map(), trainable: [], activations: new Map() },
  }
  const keep = (name: string, width: number, value: Value, isBulky = false): Value => {
    traced.activations.set(value, { name, width, isBulky })
    return value
  }
  const weight = (name: string, shape: number[], isLinear?: boolean): Value => {
    traced.weights.set(name, { shape, isLinear })
    return input(name)
  }
  traced.output = layer.forward(keep('x', hidden, x), {
    weight,
    linear(name, x, inputs, outputs, hasBias) {
      traced.linears.set(name, { inputs, outputs })
      weight(`${name}.weight`, [outputs, inputs], true)
      const bias = hasBias ? weight(`${name}.bias`, [outputs]) : undefined
      const base = start(x, { name: `${name}.weight`, inputs, outputs, bias })
      if (!lora.targets.includes(name)) return keep(name, outputs, finish(base), outputs > inputs)
      const [a, b] = [input(`${name}.a`), input(`${name}.b`)]
      traced.trainable.push(a, b)
      const low = keep(`${name}.narrow`, lora.rank, narrow(x, a, lora.rank))
      return keep(name, outputs, finish(extend(base, low, b, lora.scale)), outputs > inputs)
    },
    rope(x, count) {
      const [flat, batched] = [
        [-1, count * headDim],
        [1, -1, count * headDim],
      ]
      const [cos, sin] = [unsqueeze(input('cos'), 0), unsqueeze(input('sin'), 0)]
      return reshape(rotate(reshape(x, batched, flat), cos, sin, count), flat, batched)
    },
    attend(q, k, v) {
      const [wide, grouped] = [heads * headDim, kvHeads * headDim]
      traced.toMix = { q: keep('q', wide, q), k: keep('k', grouped, k), v: keep('v', grouped, v) }
      return keep('mixed', wide, mixed)
    },
    earlier(x, count) {
      Object.assign(traced, { toMix: { history: keep('history', hidden, x) }, lookBack: count })
      keep('mixed', count * hidden, mixed)
      return Array.from({ length: count }, (_, at) => columns(mixed, at * hidden, (at + 1) * hidden, count * hidden))
    },
  })
  return traced
}

/** Each layer's weights and modules, without a graph to run. */
export const surveyLayers = (arch: Architecture): TracedLayer[] =>
  arch.layers.map((layer) => traceLayer(arch, layer, { targets: [], rank: 0, scale: 1 }, weightsOnRight))

export function traceFinalNorm(arch: Architecture, x: Value): Pick<TracedLayer, 'output' | 'weights'> {
  const weights = new Map<string, WeightSpec>()
  const weight = (name: string, shape: number[]): Value => {
    weights.set(name, { shape })
    return input(name)
  }
  return { output: arch.finalNorm(x, { weight }), weights }
}
