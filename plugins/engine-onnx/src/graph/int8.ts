// Products of 8-bit weights with 8-bit activations. Each row has its own scale, so none depends on the rest of its batch.
import type { GraphSpec } from './encode.js'
import { add, columns, div, ELEMENT, gemm, input, ints, mul, op, reshape, scalar, sub, type Value } from './ops.js'
import { type Projection, weightsOnRight } from './projection.js'

/** How the weights' levels are stored. Both give the same sums. */
export type LevelType = 'int8' | 'uint8'

/** The largest level, and the byte that stands for zero when levels are stored unsigned. */
export const [PEAK, ZERO] = [127, 128]
/** The most channels that are mixed. More would cost more than they gain. */
const BLOCK = 64

const byte = (value: number): Value => ({ ...scalar(value), type: 'uint8' })
const parity = (bits: number): number => (bits === 0 ? 0 : (bits & 1) ^ parity(bits >> 1))

/**
 * A few channels of a real model are far larger than the rest, which would round to nothing beside them. A Hadamard
 * matrix spreads them over their block. It is orthogonal, so a product stays the same if both factors are spread.
 */
function spread(x: Value, width: number): Value {
  const size = Math.min(BLOCK, width & -width)
  const signs = Array.from({ length: size ** 2 }, (_, at) => (-1) ** parity(Math.floor(at / size) & (at % size)))
  const hadamard = { ...scalar(0), data: signs.map((sign) => sign / Math.sqrt(size)), shape: [size, size] }
  const [whole, blocks] = [
    [-1, width],
    [-1, size],
  ]
  return reshape(gemm(reshape(x, blocks, whole), hadamard), whole, blocks)
}

/** What one level is worth in each row. A row of zeros gets 0, which cancels whatever it is rounded to. */
const stepsOf = (x: Value): Value => div(op('ReduceMax', [op('Abs', [x]), ints(-1)], { keepdims: 0 }), scalar(PEAK))

/** An operator's optional last input: for unsigned levels, a zero point for each of `scales`. */
const zeroPoint = (scales: Value, type: LevelType): Value[] =>
  type === 'uint8' ? [op('Expand', [byte(ZERO), op('Shape', [scales])])] : []

/**
 * How many outputs lie together. ONNX Runtime repacks the weights at every run, and reads a narrow panel up to twice as
 * fast as a wide matrix. Where no width divides the outputs, the last panel is padded.
 */
export const panelOf = (outputs: number): number => [96, 128, 80, 64].find((width) => outputs % width === 0) ?? 96

const swap = (x: Value, ...perm: number[]): Value => op('Transpose', [x], { perm })

/** Rounds `weights` [panels, outputs, inputs] to `levels` [panels, inputs, outputs], with a scale for each output. */
export function quantizeProgram(inputs: number, type: LevelType): GraphSpec {
  const weights = spread(input('weights'), inputs)
  const scales = stepsOf(weights)
  const levels = op('QuantizeLinear', [weights, scales, ...zeroPoint(scales, type)], {
    axis: 0,
    output_dtype: ELEMENT[type],
  })
  const inPanels = swap(reshape(levels, op('Shape', [input('weights')])), 0, 2, 1)
  return { outputs: { levels: { ...inPanels, type }, scales } }
}

/** The sums of `x` times `levels`. Without VNNI, x86 adds pairs of signed products in 16 bits, which can overflow. */
export const overflowProgram: GraphSpec = {
  outputs: { sums: { ...op('MatMulInteger', [input('x', 'uint8'), input('levels', 'int8')]), type: 'int32' } },
}

interface Digit {
  levels: Value
  steps: Value
}

/** Each row as `count` digits of 8 bits, stored unsigned. A later digit holds what rounding left of the earlier ones. */
function digitsOf(x: Value, count: number): Digit[] {
  const steps = stepsOf(x)
  const zeros = zeroPoint(steps, 'uint8')
  const levels = op('QuantizeLinear', [x, steps, ...zeros], { axis: 0 })
  const rest = sub(x, op('DequantizeLinear', [levels, steps, ...zeros], { axis: 0 }))
  return [{ levels, steps: reshape(steps, [-1, 1]) }, ...(count > 1 ? digitsOf(rest, count - 1) : [])]
}

/** With `count` more rows of zeros, or that many fewer. */
const addRows = (x: Value, count: number): Value => ({
  ...op('Pad', [x, ints(0, 0, count, 0)]),
  undo: (gradient) => addRows(gradient, -count),
})

/** Adapters stay in fp32. A second digit doubles the work, and leaves a hundredth of the rounding. */
export function int8Projection(type: LevelType, digits: number): Projection {
  const times = (x: Digit[], weights: Value, scales: Value): Value =>
    x
      .map(({ levels, steps }) =>
        op('ms.MatMulIntegerToFloat', [levels, weights, steps, scales, byte(ZERO), ...zeroPoint(scales, type)]),
      )
      .reduce(add)
  // Modules that read the same rows round them once.
  const prepared = new WeakMap<Value, [Value, Digit[]]>()
  return {
    ...weightsOnRight,
    // With fewer rows than columns, threads share out the columns in sixteens, and then add up in another order.
    narrow: (x, a, rank) =>
      rank > 16 ? addRows(gemm(addRows(x, rank), a, { transB: 1 }), -rank) : gemm(x, a, { transB: 1 }),
    start(x, { name, inputs, outputs, bias }) {
      const own = spread(x, inputs)
      const [source, rounded] = prepared.get(x) ?? [own, digitsOf(own, digits)]
      prepared.set(x, [source, rounded])
      const [levels, scales] = [input(`${name}.levels`, type), input(`${name}.scales`)]
      const padded = Math.ceil(outputs / panelOf(outputs)) * panelOf(outputs)
      const whole = reshape(swap(times(rounded, levels, scales), 1, 0, 2), [-1, padded])
      const product = padded > outputs ? columns(whole, 0, outputs, padded) : whole
      function undo(dy: Value): Value {
        const scaled = mul(product === whole ? dy : product.undo!(dy), reshape(scales, [-1]))
        return times(digitsOf(scaled, digits), reshape(swap(levels, 0, 2, 1), [-1, inputs]), scalar(1))
      }
      const y = { ...product, source, undo }
      return bias ? add(y, bias) : y
    },
  }
}
