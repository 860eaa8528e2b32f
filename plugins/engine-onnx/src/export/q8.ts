// 8-bit weights with a scale for each output, multiplied as integers. WebAssembly has a fast kernel for no other form.
import type { Tensor } from '@rlvr/core'
import {
  add,
  cast,
  div,
  gather,
  ints,
  mul,
  op,
  scalar,
  sub,
  sum,
  transpose,
  unsqueeze,
  type Value,
} from '../graph/ops.js'
import type { Matrix } from './decoder.js'
import { type Stored, stored } from './stored.js'

/** A matrix as the model's own files store it. */
export interface Weight {
  name: string
  inputs: number
  outputs: number
  /** Its rows are inputs, as in GPT-2, and not outputs. */
  byInput: boolean
  load(): Promise<Float32Array>
}

type Form = Pick<Weight, 'inputs' | 'outputs' | 'byInput'>

/** Levels are [inputs, outputs] in any case, and their name says whether that is the weight's transpose. */
const LEVELS = /\.levels(_transposed)?$/
const levelsName = ({ name, byInput }: Weight): string => `${name}.levels${byInput ? '' : '_transposed'}`
const scalesName = (name: string): string => `${name}.scales`

/** How far apart two inputs, and two outputs, lie in the weight. */
const stridesOf = ({ inputs, outputs, byInput }: Form): [number, number] => (byInput ? [outputs, 1] : [1, inputs])
/** Outputs that are transposed together, to stay in the processor's cache. */
const BAND = 64

function scalesOf(weight: Float32Array, form: Form): Float32Array {
  const [inputStride, outputStride] = stridesOf(form)
  return new Float32Array(form.outputs).map((_, o) => {
    let peak = 1e-30
    for (let i = 0; i < form.inputs; i++) peak = Math.max(peak, Math.abs(weight[i * inputStride + o * outputStride]!))
    return peak / 127
  })
}

/** Calls `visit` with the places of each element: in the weight, in the levels and in the scales. */
function walk(form: Form, visit: (weight: number, level: number, scale: number) => void): void {
  const [{ inputs, outputs }, [inputStride, outputStride]] = [form, stridesOf(form)]
  for (let start = 0; start < outputs; start += BAND) {
    const end = Math.min(outputs, start + BAND)
    for (let i = 0; i < inputs; i++)
      for (let o = start; o < end; o++) visit(i * inputStride + o * outputStride, i * outputs + o, o)
  }
}

const [PEAK, ZERO] = [63, 64]

/**
 * Each row becomes two rows of 7-bit digits, a coarse one and its remainder, with what each is worth. One row of
 * 8 bits would lose the small activations beside a model's few huge ones, and would overflow AVX2's 16-bit sums.
 * A row has its own scale, so it does not depend on the rest of its batch.
 */
function digitsOf(x: Value): { digits: Value; worth: Value } {
  const step = add(div(op('ReduceMax', [op('Abs', [x]), ints(-1)]), scalar(PEAK)), scalar(1e-30))
  const scaled = unsqueeze(div(x, step), 0)
  const coarse = op('Round', [scaled])
  const both = op('Concat', [coarse, mul(sub(scaled, coarse), scalar(2 * PEAK))], { axis: 0 })
  const worth = mul(step, { ...scalar(0), data: [1, 1 / (2 * PEAK)], shape: [2, 1, 1] })
  return { digits: cast(add(both, scalar(ZERO + 0.5)), 'uint8'), worth }
}

export function quantised(weight: Weight): Matrix {
  const { name, inputs, outputs, load } = weight
  let measured: Float32Array | undefined
  const scales = stored(scalesName(name), 'float32', [outputs], async () => measured ?? scalesOf(await load(), weight))
  const levels = stored(levelsName(weight), 'int8', [inputs, outputs], async () => {
    const [values, rounded] = [await load(), new Int8Array(inputs * outputs)]
    const steps = scalesOf(values, weight)
    measured = steps
    walk(weight, (from, to, scale) => {
      rounded[to] = Math.floor(values[from]! / steps[scale]! + 0.5)
    })
    return rounded
  })
  return {
    rows: (at) => transpose(mul(cast(op('Gather', [levels, at], { axis: 1 }), 'float32'), gather(scales, at))),
    times(x) {
      const { digits, worth } = digitsOf(x)
      const products = cast(op('MatMulInteger', [digits, levels, { ...scalar(ZERO), type: 'uint8' }]), 'float32')
      return mul(sum(mul(products, worth), 0, 0), scales)
    },
  }
}

/** The weight that these levels stand for. Undefined if they are not the levels of one. */
export function restored(levels: Stored, all: Map<string, Stored>) {
  const [suffix, transposed] = LEVELS.exec(levels.name) ?? []
  const name = levels.name.replace(LEVELS, '')
  const [[inputs = 0, outputs = 0, ...more], scales] = [levels.shape, all.get(scalesName(name))]
  if (!suffix || more.length > 0 || scales?.type !== 'float32' || String(scales.shape) !== String(outputs))
    return undefined
  async function data(): Promise<Tensor['data']> {
    const [rounded, steps, values] = [await levels.load(), await scales!.load(), new Float32Array(inputs * outputs)]
    walk({ inputs, outputs, byInput: !transposed }, (to, from, scale) => {
      values[to] = rounded[from]! * steps[scale]!
    })
    return values
  }
  return { name, shape: transposed ? [outputs, inputs] : [inputs, outputs], data }
}
