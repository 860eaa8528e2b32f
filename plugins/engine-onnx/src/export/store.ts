// A model's weights as tensors of a graph. They keep their names in transformers, so that they can be read back.
import type { StoredTensor } from '@rlvr/core'
import { loadTensor } from '@rlvr/safetensors'
import type { Architecture } from '../families/family.js'
import { finderOf } from '../families/tensors.js'
import { gather, gemm } from '../graph/ops.js'
import { HEAD, type Matrix, type Store } from './decoder.js'
import { quantised, type Weight } from './q8.js'
import { stored } from './stored.js'

function exact({ name, inputs, outputs, byInput, load }: Weight): Matrix {
  const weight = stored(name, 'float32', byInput ? [inputs, outputs] : [outputs, inputs], load)
  return { times: (x) => gemm(x, weight, { transB: byInput ? 0 : 1 }), rows: (at) => gather(weight, at) }
}

/** By transformers.js's names for them, the most exact first. */
export const PRECISIONS: Record<string, { path: string; matrix(weight: Weight): Matrix }> = {
  fp32: { path: 'onnx/model.onnx', matrix: exact },
  q8: { path: 'onnx/model_quantized.onnx', matrix: quantised },
}

/** Rows past `tokens` have no token. They are left out, so they cannot be sampled. */
export function storeOf(
  arch: Architecture,
  tensors: Record<string, StoredTensor>,
  tokens: number,
  precision: string,
): Store {
  const { hidden, storedTransposed: byInput = false } = arch
  const [find, { matrix }] = [finderOf(arch, tensors), PRECISIONS[precision]!]
  const named = (name: string, tensor: StoredTensor) => ({
    name: name === HEAD ? name : `${arch.root}.${name}`,
    load: async () => (await loadTensor(tensor)).data,
  })
  const vocabulary = Math.min(tokens, find(`${arch.embedding}.weight`, [undefined, hidden]).shape[0]!)
  return {
    vocabulary,
    exact(short, shape) {
      const { name, load } = named(short, find(short, shape))
      return stored(name, 'float32', shape, load)
    },
    linear: (name, inputs, outputs) =>
      matrix({ ...named(name, find(name, byInput ? [inputs, outputs] : [outputs, inputs])), inputs, outputs, byInput }),
    table(name) {
      const kept = { ...find(name, [undefined, hidden]), shape: [vocabulary, hidden] }
      return matrix({ ...named(name, kept), inputs: hidden, outputs: vocabulary, byInput: false })
    },
  }
}
