// A GGUF file's header: typed keys, then a table that says where each tensor lies.
import { buildGgufHeader, type GGUFTypedMetadata, GGUFValueType, type MetadataValue } from '@huggingface/gguf'

const { ARRAY, BOOL, FLOAT32, INT32, STRING, UINT32, UINT64 } = GGUFValueType

export interface Value {
  type: GGUFValueType
  subType?: GGUFValueType
  value: MetadataValue
}

/** An undefined key is left out. */
export type Keys = Record<string, Value | undefined>

export const whole = (value: number): Value => ({ type: UINT32, value })
export const real = (value: number): Value => ({ type: FLOAT32, value })
export const text = (value: string): Value => ({ type: STRING, value })
export const flag = (value: boolean): Value => ({ type: BOOL, value })
export const integers = (value: number[]): Value => ({ type: ARRAY, subType: INT32, value })
export const reals = (value: number[]): Value => ({ type: ARRAY, subType: FLOAT32, value })
export const texts = (value: string[]): Value => ({ type: ARRAY, subType: STRING, value })

export const under = (prefix: string, keys: Keys): Keys =>
  Object.fromEntries(Object.entries(keys).map(([key, value]) => [`${prefix}.${key}`, value]))

/** The bytes that bring a tensor's end to a multiple of 32. */
export const paddingAfter = (bytes: number): number => (32 - (bytes % 32)) % 32

export interface TableRow {
  name: string
  shape: number[]
  type: number
  bytes: number
}

const u32 = (value: number) => Uint32Array.of(value)
const u64 = (value: number) => BigUint64Array.of(BigInt(value))

export async function headerOf(keys: Keys, rows: TableRow[]): Promise<Uint8Array> {
  let end = 0
  const table = new Blob(
    rows.flatMap(({ name, shape, type, bytes }) => {
      const offset = end
      end += bytes + paddingAfter(bytes)
      return [
        u64(Buffer.byteLength(name)),
        name,
        u32(shape.length),
        ...shape.toReversed().map(u64),
        u32(type),
        u64(offset),
      ]
    }),
  )
  const metadata = {
    version: whole(3),
    tensor_count: { type: UINT64, value: BigInt(rows.length) },
    ...Object.fromEntries(Object.entries(keys).filter(([, value]) => value)),
  } as GGUFTypedMetadata
  const header = await buildGgufHeader(table, metadata, { littleEndian: true, tensorInfoByteRange: [0, table.size] })
  return new Uint8Array(await header.arrayBuffer())
}
