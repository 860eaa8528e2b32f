// Traces a family's layer. Training, prefill and decoding share it, and differ only in their attention.
import type { Architecture, Parts } from '../families/family.js'
import { gemm, input, keep, reshape, rotate, type Value } from './ops.js'

/** Which modules have an adapter, and its factor alpha / rank. */
export interface LoraShape {
  targets: readonly string[]
  scale: number
}

export interface WeightSpec {
  shape: number[]
  isLinear?: boolean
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
}

/** Every input that belongs to the layer gets `prefix` before its name. */
export function traceLayer(
  arch: Architecture,
  lora: LoraShape,
  x: Value,
  attend: Parts['attend'],
  prefix = '',
): TracedLayer {
  const traced: TracedLayer = { output: x, key: x, value: x, weights: new Map(), linears: new Map(), trainable: [] }
  const weight = (name: string, shape: number[], isLinear?: boolean): Value => {
    traced.weights.set(name, { shape, isLinear })
    return input(prefix + name)
  }
  traced.output = arch.layer(x, {
    weight,
    linear(name, x, inputs, outputs, hasBias) {
      traced.linears.set(name, { inputs, outputs })
      const matrix = weight(`${name}.weight`, [outputs, inputs], true)
      const base = gemm(x, matrix, { transB: 1 }, hasBias ? weight(`${name}.bias`, [outputs]) : undefined)
      if (!lora.targets.includes(name)) return keep(base)
      const [a, b] = [input(`${prefix}${name}.a`), input(`${prefix}${name}.b`)]
      traced.trainable.push(a, b)
      return keep(gemm(keep(gemm(x, a, { transB: 1 })), b, { transB: 1, alpha: lora.scale }, base))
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
      return keep(attend(q, key, value))
    },
  })
  return traced
}

/** A layer's weights and linear modules, without a graph to run. */
export const surveyLayer = (arch: Architecture): TracedLayer =>
  traceLayer(arch, { targets: [], scale: 1 }, input('x'), (q) => q)

export function traceFinalNorm(arch: Architecture, x: Value): Pick<TracedLayer, 'output' | 'weights'> {
  const weights = new Map<string, WeightSpec>()
  const weight = (name: string, shape: number[]): Value => {
    weights.set(name, { shape })
    return input(name)
  }
  return { output: arch.finalNorm(x, { weight }), weights }
}
