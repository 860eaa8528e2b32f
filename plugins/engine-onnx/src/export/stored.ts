// A tensor in an ONNX file, as both the writer and the reader see it.
import { sizeOf } from '@rlvr/safetensors'
import { op, type Value } from '../graph/ops.js'

/** Field numbers of onnx.proto: a model's graph, a graph's tensors, and then a tensor's own. */
export const TAG = { graph: 7, tensor: 5, dims: 1, type: 2, name: 8, bytes: 9, place: 13, isExternal: 14 } as const

export const ARRAYS = { float32: Float32Array, int8: Int8Array }

export interface Stored extends Value {
  name: string
  type: keyof typeof ARRAYS
  shape: number[]
  load(): Promise<Float32Array | Int8Array>
}

export const stored = (name: string, type: Stored['type'], shape: number[], load: Stored['load']): Stored => ({
  ...op('Stored', []),
  name,
  type,
  shape,
  load,
})

export const bytesOf = ({ type, shape }: Pick<Stored, 'type' | 'shape'>): number =>
  sizeOf(shape) * ARRAYS[type].BYTES_PER_ELEMENT

/** Where transformers.js looks for a file's external data. */
export const dataFile = (file: string, at: number): string => `${file}_data${at === 0 ? '' : `_${at}`}`
