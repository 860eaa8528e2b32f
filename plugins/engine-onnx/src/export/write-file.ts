// Writes an ONNX file one tensor at a time, so that a model is never whole in memory.
import { writeFile } from 'node:fs/promises'
import { basename } from 'node:path'
import { each, type Field, graphFields, message, modelFields, write } from '../graph/encode.js'
import { ELEMENT, reach, type Value } from '../graph/ops.js'
import { OPSETS } from './portable.js'
import { bytesOf, dataFile, type Stored, TAG } from './stored.js'

export interface WriteOptions {
  /** The most weights that one file may hold. Protobuf and a browser's buffers both end at 2 GiB. */
  fileBytes?: number | undefined
  signal?: AbortSignal | undefined
}

const described = ({ name, type, shape }: Stored): Field[] => [
  ...each(TAG.dims, shape),
  ...message({ [TAG.type]: ELEMENT[type], [TAG.name]: name }),
]

async function contentOf({ load }: Stored): Promise<Uint8Array> {
  const { buffer, byteOffset, byteLength } = await load()
  return new Uint8Array(buffer, byteOffset, byteLength)
}

/** `fields`, and then the start of a field whose `length` bytes are yet to come. */
const opening = (fields: Field[], tag: number, length: number): Uint8Array =>
  write(fields)
    .uint32((tag << 3) | 2)
    .uint32(length)
    .finish()

async function* modelWith(graph: Field[], tensors: Stored[]): AsyncIterable<Uint8Array> {
  const nodes = write(graph).finish()
  const heads = tensors.map((tensor) => {
    const head = opening(described(tensor), TAG.bytes, bytesOf(tensor))
    return Buffer.concat([opening([], TAG.tensor, head.length + bytesOf(tensor)), head])
  })
  const length = tensors.reduce((total, tensor, at) => total + heads[at]!.length + bytesOf(tensor), nodes.length)
  yield* [opening(modelFields(OPSETS), TAG.graph, length), nodes]
  for (const [at, tensor] of tensors.entries()) yield* [heads[at]!, await contentOf(tensor)]
}

/** Gives the files of external data, which a model has only if its weights do not fit in one file. */
export async function writeOnnx(
  file: string,
  outputs: Record<string, Value>,
  { fileBytes = 2e9, signal }: WriteOptions,
): Promise<string[]> {
  const graph = graphFields({ outputs })
  const tensors = reach(Object.values(outputs)).filter((value): value is Stored => value.op === 'Stored')
  const fits = tensors.reduce((total, tensor) => total + bytesOf(tensor), 0) <= fileBytes
  const files: string[] = []
  let offset = Infinity
  for (const tensor of fits ? [] : tensors) {
    const length = bytesOf(tensor)
    if (offset + length > fileBytes) {
      files.push(dataFile(file, files.length))
      offset = 0
    }
    await writeFile(files.at(-1)!, await contentOf(tensor), { flag: offset === 0 ? 'w' : 'a', signal })
    const place = Object.entries({ location: basename(files.at(-1)!), offset, length })
    const entries = place.map(([key, value]) => message({ 1: key, 2: String(value) }))
    graph.push([TAG.tensor, [...described(tensor), ...each(TAG.place, entries), [TAG.isExternal, 1]]])
    offset += length
  }
  await writeFile(file, modelWith(graph, fits ? tensors : []), { signal })
  return files
}
