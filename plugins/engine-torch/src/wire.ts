// The protocol's frames. python/rlvr_torch/wire.py is the other end.
//
// A frame is "RLVR", then three little-endian u32s (the version, the bytes of JSON, the bytes of payload), then the JSON
// and the payload. Typed arrays travel raw in the payload, and the JSON holds `{ $array, start, end }` in their place.

const PROTOCOL_VERSION = 2
const MAGIC = 'RLVR'
const HEAD_BYTES = 16
const MAX_BYTES = 2 ** 31 - 1
const ARRAYS = { f32: Float32Array, i32: Int32Array }

export function encode(message: unknown): Buffer {
  const payload: Uint8Array[] = []
  let end = 0
  const json = JSON.stringify(message, (_, value) => {
    if (!(value instanceof Float32Array || value instanceof Int32Array)) return value
    const start = end
    end += value.byteLength
    payload.push(new Uint8Array(value.buffer, value.byteOffset, value.byteLength))
    return { $array: value instanceof Float32Array ? 'f32' : 'i32', start, end }
  })
  const [head, text] = [Buffer.alloc(HEAD_BYTES), Buffer.from(json)]
  if (text.length + end > MAX_BYTES) throw new Error('A message to the worker is over 2 GiB. Lower engine.rank.')
  head.write(MAGIC)
  for (const [at, field] of [PROTOCOL_VERSION, text.length, end].entries()) head.writeUInt32LE(field, 4 + 4 * at)
  return Buffer.concat([head, text, ...payload])
}

function decode(text: Buffer, payload: Buffer): unknown {
  return JSON.parse(text.toString(), (_, value) => {
    if (!value?.$array) return value
    // The copy aligns the numbers.
    const { buffer } = new Uint8Array(payload.subarray(value.start, value.end))
    return new ARRAYS[value.$array as keyof typeof ARRAYS](buffer)
  })
}

/** Cuts a stream of bytes into messages. */
export class FrameReader {
  private chunks: Buffer[] = []
  private held = 0
  private needed = HEAD_BYTES

  constructor(private readonly limit = MAX_BYTES) {}

  *push(chunk: Buffer): Generator<unknown> {
    this.chunks.push(chunk)
    this.held += chunk.length
    while (this.held >= this.needed) {
      const bytes = this.chunks.length === 1 ? this.chunks[0]! : Buffer.concat(this.chunks)
      const [version, textBytes, payloadBytes] = [bytes.readUInt32LE(4), bytes.readUInt32LE(8), bytes.readUInt32LE(12)]
      if (bytes.toString('latin1', 0, 4) !== MAGIC) throw new Error("it does not speak the engine's protocol")
      if (version !== PROTOCOL_VERSION) {
        throw new Error(`it speaks protocol ${version}, and this run ${PROTOCOL_VERSION}. Install one version of rlvr`)
      }
      if (textBytes + payloadBytes > this.limit) throw new Error(`it sent a message of over ${this.limit} bytes`)
      const [middle, end] = [HEAD_BYTES + textBytes, HEAD_BYTES + textBytes + payloadBytes]
      if (bytes.length < end) {
        ;[this.chunks, this.needed] = [[bytes], end]
        return
      }
      ;[this.chunks, this.held, this.needed] = [[bytes.subarray(end)], bytes.length - end, HEAD_BYTES]
      yield decode(bytes.subarray(HEAD_BYTES, middle), bytes.subarray(middle, end))
    }
  }
}
