// The safetensors format: the header's length in 8 bytes, a JSON header, then each tensor's bytes.

import { type FileHandle, open, stat, writeFile } from 'node:fs/promises'
import { resolve } from 'node:path'
import { InputError, type StoredTensor, type Tensor } from '@rlvr/core'
import { isObject } from '@rlvr/core/helpers'
import { replacePath } from '@rlvr/run'

const BYTES = { F32: 4, F16: 2, BF16: 2 } as const
/** The format's own limit. */
const MAX_HEADER_BYTES = 100_000_000
/** Node reads and writes under 2 GiB a call. */
const CHUNK_BYTES = 2 ** 28
/** Older checkpoints store attention masks and positions, which are not weights and may be integers. */
export const isBuffer = (name: string): boolean => /\.(attn\.(masked_)?bias|position_ids)$/.test(name)

export const LFS_POINTER = 'version https://git-lfs'
export const lfsPointerError = (path: string): InputError =>
  new InputError(`${path} is a Git LFS pointer, not the file itself. Run \`git lfs pull\` in its folder.`)

export const sizeOf = (shape: readonly number[]): number => shape.reduce((product, length) => product * length, 1)

const isCounts = (value: unknown): value is number[] =>
  Array.isArray(value) && value.every((count) => Number.isSafeInteger(count) && count >= 0)

const damaged = (file: string, why: string): InputError =>
  new InputError(`${file} is not a whole safetensors file: ${why}. Delete it, then fetch or write it again.`)

async function readInto(handle: FileHandle, bytes: Uint8Array, position: number, file: string): Promise<void> {
  for (let done = 0; done < bytes.length; ) {
    const { bytesRead } = await handle.read(bytes, done, Math.min(CHUNK_BYTES, bytes.length - done), position + done)
    if (bytesRead === 0) throw damaged(file, 'it is truncated')
    done += bytesRead
  }
}

async function readHeader(file: string): Promise<{ header: unknown; start: number; size: number }> {
  const handle = await open(file)
  try {
    const { size } = await handle.stat()
    const head = Buffer.alloc(LFS_POINTER.length)
    await handle.read(head, 0, head.length, 0)
    if (head.toString() === LFS_POINTER) throw lfsPointerError(file)
    const length = Number(head.readBigUInt64LE(0))
    if (length > MAX_HEADER_BYTES) throw damaged(file, 'it does not start with a header')
    if (8 + length > size) throw damaged(file, 'it is truncated inside its header')
    const text = Buffer.alloc(length)
    await readInto(handle, text, 8, file)
    try {
      return { header: JSON.parse(text.toString()), start: 8 + length, size }
    } catch {
      throw damaged(file, 'its header is not JSON')
    }
  } finally {
    await handle.close()
  }
}

/** Reads the header alone, and checks that every tensor lies inside the file. */
export async function locateTensors(path: string): Promise<Record<string, StoredTensor>> {
  const file = resolve(path)
  if (!(await stat(file).catch(() => undefined))?.isFile()) throw new InputError(`There is no file ${file}.`)
  const { header, start, size } = await readHeader(file)
  if (!isObject(header)) throw damaged(file, 'its header is not an object')
  const tensors: [string, StoredTensor][] = []
  for (const [name, entry] of Object.entries(header)) {
    if (name === '__metadata__') continue
    const { dtype, shape, data_offsets: range } = isObject(entry) ? entry : ({} as Record<string, undefined>)
    if (typeof dtype !== 'string' || !isCounts(shape) || !isCounts(range) || range.length !== 2) {
      throw damaged(file, `the entry of "${name}" is malformed`)
    }
    const [from, to] = range as [number, number]
    if (start + to > size) throw damaged(file, `it is truncated at ${size} bytes, and "${name}" ends at ${start + to}`)
    if (dtype !== 'F32' && dtype !== 'F16' && dtype !== 'BF16') {
      if (isBuffer(name)) continue
      throw new InputError(
        `${file} stores "${name}" as ${dtype}. Only F32, F16 and BF16 are read: use a model that is not quantized.`,
      )
    }
    if (to - from !== sizeOf(shape) * BYTES[dtype]) throw damaged(file, `the size of "${name}" does not fit its shape`)
    tensors.push([name, { file, offset: start + from, dtype, shape }])
  }
  return Object.fromEntries(tensors)
}

/** The value of an IEEE half's 16 bits. */
export function fromHalf(bits: number): number {
  const [exponent, fraction] = [(bits >> 10) & 31, bits & 1023]
  const special = fraction === 0 ? Number.POSITIVE_INFINITY : Number.NaN
  const size =
    exponent === 0 ? fraction * 2 ** -24 : exponent === 31 ? special : (1024 + fraction) * 2 ** (exponent - 25)
  return bits >> 15 ? -size : size
}

let halves: Float32Array | undefined

/** Reads a part of any file into a buffer of its own. */
export async function readBytes(file: string, offset: number, length: number): Promise<Uint8Array> {
  const [bytes, handle] = [new Uint8Array(length), await open(file)]
  await readInto(handle, bytes, offset, file).finally(() => handle.close())
  return bytes
}

/** Reads one tensor as fp32. */
export async function loadTensor({ file, offset, dtype, shape }: StoredTensor): Promise<Tensor> {
  const { buffer } = await readBytes(file, offset, sizeOf(shape) * BYTES[dtype])
  if (dtype === 'F32') return { shape, data: new Float32Array(buffer) }
  const [stored, data] = [new Uint16Array(buffer), new Float32Array(sizeOf(shape))]
  if (dtype === 'BF16') {
    const bits = new Uint32Array(data.buffer)
    for (let i = 0; i < data.length; i++) bits[i] = stored[i]! << 16
  } else {
    halves ??= Float32Array.from({ length: 2 ** 16 }, (_, bits) => fromHalf(bits))
    for (let i = 0; i < data.length; i++) data[i] = halves[stored[i]!]!
  }
  return { shape, data }
}

export async function readTensors(file: string): Promise<Record<string, Tensor>> {
  const tensors: [string, Tensor][] = []
  for (const [name, stored] of Object.entries(await locateTensors(file))) tensors.push([name, await loadTensor(stored)])
  return Object.fromEntries(tensors)
}

/** A tensor whose values are made only when its turn comes, so that a whole model is never in memory. */
export interface LazyTensor {
  shape: number[]
  data: Float32Array | (() => Promise<Float32Array>)
}

export async function writeTensors(file: string, tensors: Record<string, LazyTensor>): Promise<void> {
  const entries = Object.entries(tensors).sort(([a], [b]) => (a < b ? -1 : 1))
  let end = 0
  const header = entries.map(([name, { shape }]) => {
    const start = end
    end += sizeOf(shape) * BYTES.F32
    return [name, { dtype: 'F32', shape, data_offsets: [start, end] }]
  })
  const text = Buffer.from(JSON.stringify({ __metadata__: { format: 'pt' }, ...Object.fromEntries(header) }))
  // Spaces pad the header, so that the data is aligned.
  const head = Buffer.alloc(8 + Math.ceil(text.length / 8) * 8, ' ')
  head.writeBigUInt64LE(BigInt(head.length - 8))
  text.copy(head, 8)
  async function* pieces(): AsyncIterable<Uint8Array> {
    yield head
    for (const [name, { shape, data }] of entries) {
      const values = typeof data === 'function' ? await data() : data
      if (values.length !== sizeOf(shape)) throw new Error(`"${name}" has ${values.length} values for [${shape}].`)
      yield new Uint8Array(values.buffer, values.byteOffset, values.byteLength)
    }
  }
  await replacePath(file, (draft) => writeFile(draft, pieces()))
}
