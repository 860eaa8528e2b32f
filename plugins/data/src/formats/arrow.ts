import { CompressionType, Precision, setCompressionCodec, Type, tableFromIPC } from '@uwdata/flechette'
import { decompressZstd } from 'hyparquet-compressors'
import { decompressFrameSync } from 'lz4-napi'
import { classNames, decimal, shortestFloat, toValues } from './columnar.js'
import type { Row } from './rows.js'

const codec = (decompress: (bytes: Uint8Array) => Uint8Array): Parameters<typeof setCompressionCodec>[1] => ({
  // The copy starts at offset 0, as typed arrays of wide numbers need.
  decode: (bytes) => new Uint8Array(decompress(bytes)),
  encode: () => {
    throw new Error('Arrow files are only read.')
  },
})
setCompressionCodec(CompressionType.ZSTD, codec(decompressZstd))
setCompressionCodec(
  CompressionType.LZ4_FRAME,
  codec((bytes) => decompressFrameSync(Buffer.from(bytes))),
)

/** Reads Arrow's stream format, which `save_to_disk` writes, and its file format, which Feather is. */
export function* readArrow(bytes: Buffer): Generator<Row> {
  const view = new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length)
  const table = tableFromIPC(view, { useBigInt: true, useDate: true, useDecimalInt: true, useMap: true })
  const conversions = classNames(table.schema.metadata?.get('huggingface'))
  for (const { name, type } of table.schema.fields) {
    if (type.typeId === Type.Float && type.precision === Precision.SINGLE) conversions.set(name, shortestFloat)
    if (type.typeId === Type.Decimal) conversions.set(name, (cell: bigint) => decimal(BigInt(cell), type.scale))
  }
  let line = 0
  for (const record of table) yield { line: ++line, unit: 'row', values: toValues(record, conversions) }
}
