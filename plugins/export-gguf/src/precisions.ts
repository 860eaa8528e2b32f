// The ways in which a GGUF stores numbers. Each rounds exactly as llama.cpp does.
import { GGMLFileQuantizationType as FileType, GGMLQuantizationType as TensorType } from '@huggingface/gguf'
import { fromHalf } from '@rlvr/safetensors'

export interface Precision {
  tensorType: number
  fileType: number
  /** A row's length must be a multiple of this. */
  block: number
  blockBytes: number
  /** Beyond this size a value would become infinite. */
  largest: number
  encode(values: Float32Array): Uint8Array
  /** `bytes` starts its buffer. */
  decode(bytes: Uint8Array): Float32Array
}

const LARGEST_HALF = 65504
const BLOCK = 32
const BLOCK_BYTES = 2 + BLOCK

/** From a finite fp32's bits, to the nearest half, and to the even one on a tie. */
function toHalf(bits: number): number {
  const [sign, size] = [(bits >>> 16) & 0x8000, bits & 0x7fffffff]
  if (size >= 0x38800000) return sign | ((size - 0x38000000 + 0xfff + ((size >> 13) & 1)) >> 13)
  if (size < 0x33000000) return sign
  // A half this small has no leading 1 of its own.
  const [digits, shift] = [(size & 0x7fffff) | 0x800000, 126 - (size >> 23)]
  return sign | ((digits + (1 << (shift - 1)) - 1 + ((digits >> shift) & 1)) >> shift)
}

const HALVES = Float32Array.from({ length: 2 ** 16 }, (_, bits) => fromHalf(bits))
const bitsOf = (values: Float32Array): Int32Array => new Int32Array(values.buffer, values.byteOffset, values.length)

const f32: Precision = {
  tensorType: TensorType.F32,
  fileType: FileType.F32,
  block: 1,
  blockBytes: 4,
  largest: Number.MAX_VALUE,
  encode: (values) => new Uint8Array(values.buffer, values.byteOffset, values.byteLength),
  decode: (bytes) => new Float32Array(bytes.buffer, 0, bytes.length / 4),
}

const f16: Precision = {
  tensorType: TensorType.F16,
  fileType: FileType.F16,
  block: 1,
  blockBytes: 2,
  largest: LARGEST_HALF,
  encode(values) {
    const [bits, halves] = [bitsOf(values), new Uint16Array(values.length)]
    for (let at = 0; at < bits.length; at++) halves[at] = toHalf(bits[at]!)
    return new Uint8Array(halves.buffer)
  },
  decode(bytes) {
    const halves = new Uint16Array(bytes.buffer, 0, bytes.length / 2)
    const values = new Float32Array(halves.length)
    for (let at = 0; at < halves.length; at++) values[at] = HALVES[halves[at]!]!
    return values
  },
}

/** Each block is a half, its scale, and then 32 signed bytes. */
const q8_0: Precision = {
  tensorType: TensorType.Q8_0,
  fileType: FileType.Q8_0,
  block: BLOCK,
  blockBytes: BLOCK_BYTES,
  largest: 127 * LARGEST_HALF,
  encode(values) {
    const bytes = new Int8Array((values.length / BLOCK) * BLOCK_BYTES)
    const [halves, scale] = [new Uint16Array(bytes.buffer), new Float32Array(1)]
    const scaleBits = bitsOf(scale)
    for (let from = 0, to = 0; from < values.length; from += BLOCK, to += BLOCK_BYTES) {
      let peak = 0
      for (let at = 0; at < BLOCK; at++) peak = Math.max(peak, Math.abs(values[from + at]!))
      scale[0] = peak / 127
      halves[to / 2] = toHalf(scaleBits[0]!)
      const inverse = scale[0] && Math.fround(1 / scale[0])
      for (let at = 0; at < BLOCK; at++) {
        const scaled = Math.fround(values[from + at]! * inverse)
        // Rounds half away from zero, with no branch on a sign that is random.
        bytes[to + 2 + at] = ((2 * scaled) | 0) - (scaled | 0)
      }
    }
    return new Uint8Array(bytes.buffer)
  },
  decode({ buffer, length }) {
    const [bytes, halves] = [new Int8Array(buffer), new Uint16Array(buffer)]
    const values = new Float32Array((length / BLOCK_BYTES) * BLOCK)
    for (let from = 0, to = 0; from < length; from += BLOCK_BYTES, to += BLOCK) {
      const scale = HALVES[halves[from / 2]!]!
      for (let at = 0; at < BLOCK; at++) values[to + at] = scale * bytes[from + 2 + at]!
    }
    return values
  },
}

export const PRECISIONS: Record<string, Precision> = { f32, f16, q8_0 }

/** As in llama.cpp: vectors, positions and convolutions stay exact, and rows that the blocks do not divide get f16. */
export function precisionFor(name: string, shape: number[], wanted: Precision): Precision {
  if (shape.length < 2 || /(position_embd|shortconv\.conv)\./.test(name)) return f32
  return shape.at(-1)! % wanted.block === 0 ? wanted : f16
}

export const bytesOf = (count: number, { block, blockBytes }: Precision): number => (count / block) * blockBytes
