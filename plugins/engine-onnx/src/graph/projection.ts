// A product with a weight matrix, in the form that is fastest for the number of rows.
import { gemm, input, transpose, unsqueeze, type Value } from './ops.js'

/** A frozen matrix, by the name under which it is fed. */
export interface Frozen {
  name: string
  inputs: number
  outputs: number
  bias?: Value | undefined
}

export interface Projection {
  /** x · weightsᵀ + bias */
  start(x: Value, weights: Frozen): Value
  /** x · aᵀ, for an adapter's first matrix. */
  narrow(x: Value, a: Value, rank: number): Value
  /** sum + alpha · narrow · bᵀ, where `sum` comes from `start`. */
  extend(sum: Value, narrow: Value, b: Value, alpha: number): Value
  /** What `start` or `extend` gave, as [rows, outputs]. */
  finish(y: Value): Value
}

/** For many rows, and for a single one, which has a kernel of its own. */
export const weightsOnRight: Projection = {
  start: (x, { name, bias }) => gemm(x, input(name), { transB: 1 }, bias),
  narrow: (x, a) => gemm(x, a, { transB: 1 }),
  extend: (sum, narrow, b, alpha) => gemm(narrow, b, { transB: 1, alpha }, sum),
  finish: (y) => y,
}

/**
 * For a few rows. ONNX Runtime repacks a product's right side at every run, which would then cost as much as the
 * product. On the left the weights are read in place, as fast as a prepacked copy, and the result comes transposed.
 */
export const weightsOnLeft: Projection = {
  start: (x, { name, bias }) => gemm(input(name), x, { transB: 1 }, bias && unsqueeze(bias, 1)),
  narrow: (x, a) => transpose(gemm(a, x, { transB: 1 })),
  extend: (sum, narrow, b, alpha) => gemm(b, narrow, { transB: 1, alpha }, sum),
  finish: transpose,
}
