// Traces a family's layer. Training, prefill and decoding share it, and differ only in their attention.
import type { Architecture, Parts } from '../families/family.js'
import { input, reshape, rotate, type Value } from './ops.js'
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
  value: Value
  width: number
  /** The tape leaves it out. It takes much room for the work that it saves. */
  isBulky: boolean
}

export interface TracedLayer {
  output: Value
  /** After the rotation: what a cache holds. */
  key: Value
  value: Value
  /** By name within the layer. */
  weights: Map<string, WeightSpec>
  linears: Map<string, { inputs: number; outputs: number }>
  /** The adapters' matrices, named `<module>.a` and `<module>.b`. */
  trainable: Value[]
  /** What is too costly for a backward pass to compute again. The names are the same in every form of the layer. */
  activations: Map<string, Activation>
}

export interface LayerForm {
  attend: Parts['attend']
  /** Goes before the name of every input that belongs to the layer. */
  prefix?: string
  projection?: Projection
}

export function traceLayer(arch: Architecture, lora: LoraShape, x: Value, form: LayerForm): TracedLayer {
  const { attend, prefix = '', projection = weightsOnRight } = form
  const { start, extend, finish } = projection
  const traced: TracedLayer = {
    output: x,
    key: x,
    value: x,
    weights: new Map(),
    linears: new Map(),
    trainable: [],
    activations: new Map(),
  }
  const keep = (name: string, width: number, value: Value, isBulky = false): Value => {
    traced.activations.set(name, { value, width, isBulky })
    return value
  }
  const weight = (name: string, shape: number[], isLinear?: boolean): Value => {
    traced.weights.set(name, { shape, isLinear })
    return input(prefix + name)
  }
  traced.output = arch.layers[0]!.forward(x, {
    earlier: () => [],
    weight,
    linear(name, x, inputs, outputs, hasBias) {
      traced.linears.set(name, { inputs, outputs })
      const matrix = weight(`${name}.weight`, [outputs, inputs], true)
      const base = start(x, matrix, hasBias ? weight(`${name}.bias`, [outputs]) : undefined)
      if (!lora.targets.includes(name)) return keep(name, outputs, finish(base), outputs > inputs)
      const [a, b] = [input(`${prefix}${name}.a`), input(`${prefix}${name}.b`)]
      traced.trainable.push(a, b)
      const narrow = start(x, a)
      keep(`${name}.narrow`, lora.rank, finish(narrow))
      return keep(name, outputs, finish(extend(base, narrow, b, lora.scale)), outputs > inputs)
    },
    rope(x, heads) {
      const [flat, batched] = [
        [-1, heads * arch.headDim],
        [1, -1, heads * arch.headDim],
      ]
      return reshape(rotate(reshape(x, batched, flat), input('cos'), input('sin'), heads), flat, batched)
    },
    attend(q, key, value) {
      Object.assign(traced, { key, value })
      return keep('attended', arch.heads * arch.headDim, attend(q, key, value))
    },
  })
  return traced
}

/** A layer's weights and linear modules, without a graph to run. */
export const surveyLayer = (arch: Architecture): TracedLayer =>
  traceLayer(arch, { targets: [], rank: 0, scale: 1 }, input('x'), { attend: (q) => q })

export function traceFinalNorm(arch: Architecture, x: Value): Pick<TracedLayer, 'output' | 'weights'> {
  const weights = new Map<string, WeightSpec>()
  const weight = (name: string, shape: number[]): Value => {
    weights.set(name, { shape })
    return input(name)
  }
  return { output: arch.finalNorm(x, { weight }), weights }
}
