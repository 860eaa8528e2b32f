// A small graph builder. A value is its own node, so a graph is whatever its outputs reach.

/** ONNX's numbers for the types. */
export const ELEMENT = { float32: 1, uint8: 2, int8: 3, int32: 6, int64: 7 } as const
export type ElementType = keyof typeof ELEMENT

/** Numbers are integer attributes, except the names in `FLOAT_ATTRIBUTES`. */
export type Attributes = Record<string, number | number[] | string>
export const FLOAT_ATTRIBUTES = ['alpha', 'beta', 'epsilon']

export interface Value {
  /** An ONNX operator, with `ms.` before one of ONNX Runtime's own; or `Input`, `Constant` or `Stored`. */
  op: string
  args: Value[]
  attributes: Attributes
  /** For an input, or a tensor that is stored in the model's file. */
  name?: string
  type?: ElementType
  /** Where a file declares it. A string names a size that may vary. */
  shape?: (number | string)[]
  /** For a constant. */
  data?: number | number[]
  /** The gradient of `source`, where only the value's maker knows it. Nothing else gets one. */
  undo?: (gradient: Value) => Value
  /** The first argument by default. */
  source?: Value
}

export const op = (name: string, args: Value[], attributes: Attributes = {}): Value => ({ op: name, args, attributes })
export const input = (name: string, type: ElementType = 'float32'): Value => ({ ...op('Input', []), name, type })
export const scalar = (data: number): Value => ({ ...op('Constant', []), type: 'float32', data })
export const ints = (...data: number[]): Value => ({ ...op('Constant', []), type: 'int64', data })

export const add = (a: Value, b: Value): Value => op('Add', [a, b])
export const sub = (a: Value, b: Value): Value => op('Sub', [a, b])
export const mul = (a: Value, b: Value): Value => op('Mul', [a, b])
export const div = (a: Value, b: Value): Value => op('Div', [a, b])
export const sum = (x: Value, axis = -1, keepdims = 1): Value => op('ReduceSum', [x, ints(axis)], { keepdims })
export const mean = (x: Value): Value => op('ReduceMean', [x, ints(-1)])
export const softmax = (x: Value): Value => op('Softmax', [x], { axis: -1 })
export const gather = (x: Value, indices: Value): Value => op('Gather', [x, indices])
export const cast = (x: Value, to: ElementType): Value => op('Cast', [x], { to: ELEMENT[to] })
export const silu = (x: Value): Value => op('ms.QuickGelu', [x], { alpha: 1 })
export const geluTanh = (x: Value): Value => op('Gelu', [x], { approximate: 'tanh' })

export interface Product {
  transA?: number
  transB?: number
  alpha?: number
}

/** alpha · a · b + c, for matrices. */
export const gemm = (a: Value, b: Value, how: Product = {}, c?: Value): Value =>
  op('Gemm', c ? [a, b, c] : [a, b], { ...how })

/** alpha · a · b, over any leading axes. */
export const matmul = (a: Value, b: Value, how: Product = {}): Value => op('ms.FusedMatMul', [a, b], { ...how })

/** `from` is the shape before, which a gradient needs. */
export const reshape = (x: Value, to: number[] | Value, from?: number[]): Value => ({
  ...op('Reshape', [x, Array.isArray(to) ? ints(...to) : to]),
  ...(from && { undo: (gradient) => reshape(gradient, from) }),
})

export const unsqueeze = (x: Value, ...axes: number[]): Value => op('Unsqueeze', [x, ints(...axes)])
export const joinColumns = (parts: Value[]): Value => op('Concat', parts, { axis: -1 })
export const transpose = (x: Value): Value => ({ ...op('Transpose', [x], { perm: [1, 0] }), undo: transpose })

/** Swaps the middle two of four axes. */
export const swapMiddle = (x: Value): Value => ({ ...op('Transpose', [x], { perm: [0, 2, 1, 3] }), undo: swapMiddle })

/** Columns `start..end` of a matrix that has `width` of them. */
export const columns = (x: Value, start: number, end: number, width: number): Value => ({
  ...op('Slice', [x, ints(start), ints(end), ints(1)]),
  undo: (gradient) => op('Pad', [gradient, ints(0, start, 0, width - end)]),
})

export const rmsNorm = (x: Value, weight: Value, epsilon: number): Value =>
  op('RMSNormalization', [x, weight], { axis: -1, epsilon })

export const layerNorm = (x: Value, weight: Value, bias: Value, epsilon: number): Value =>
  op('LayerNormalization', [x, weight, bias], { axis: -1, epsilon })

/** `x` is [1, rows, heads · dim]; `cos` and `sin` are [1, rows, dim / 2]. */
export const rotate = (x: Value, cos: Value, sin: Value, heads: number): Value =>
  op('RotaryEmbedding', [x, cos, sin], { num_heads: heads })

/** Everything that `outputs` depend on, arguments first. The walk does not go behind a value that `stopAt` picks. */
export function reach(outputs: Iterable<Value>, stopAt: (value: Value) => boolean = () => false): Value[] {
  const seen = new Set<Value>()
  const visit = (value: Value): void => {
    if (seen.has(value)) return
    if (!stopAt(value)) value.args.forEach(visit)
    seen.add(value)
  }
  for (const output of outputs) visit(output)
  return [...seen]
}
