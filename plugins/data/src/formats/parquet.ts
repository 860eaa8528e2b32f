import { gunzipSync } from 'node:zlib'
import {
  type AsyncBuffer,
  asyncBufferFromFile,
  parquetMetadataAsync,
  parquetReadObjects,
  parquetSchema,
} from 'hyparquet'
import { compressors } from 'hyparquet-compressors'
import { classNames, decimal, shortestFloat, toValues } from './columnar.js'
import type { Row } from './rows.js'

const unscaled = (cell: Uint8Array | number | bigint): bigint =>
  cell instanceof Uint8Array
    ? BigInt.asIntN(cell.length * 8, BigInt(`0x0${Buffer.from(cell).toString('hex')}`))
    : BigInt(cell)

/** Reads one row group at a time, from a file or from its bytes. */
export async function* readParquet(source: string | Buffer): AsyncGenerator<Row> {
  const file: AsyncBuffer =
    typeof source === 'string' ? await asyncBufferFromFile(source) : new Uint8Array(source).buffer
  const metadata = await parquetMetadataAsync(file)
  const conversions = classNames(metadata.key_value_metadata?.find(({ key }) => key === 'huggingface')?.value)
  for (const { element } of parquetSchema(metadata).children) {
    if (element.type === 'FLOAT') conversions.set(element.name, shortestFloat)
    if (element.converted_type === 'DECIMAL' && element.type !== 'BYTE_ARRAY') {
      // Without its annotation the library hands over the digits, where it would round them to a double.
      Object.assign(element, { converted_type: undefined, logical_type: undefined })
      conversions.set(element.name, (cell) => decimal(unscaled(cell), element.scale ?? 0))
    }
  }
  const codecs = { ...compressors, GZIP: (input: Uint8Array) => gunzipSync(input) }
  let line = 0
  for (const group of metadata.row_groups) {
    const range = { rowStart: line, rowEnd: line + Number(group.num_rows) }
    if (range.rowEnd === line) continue
    for (const record of await parquetReadObjects({ file, metadata, compressors: codecs, ...range })) {
      yield { line: ++line, unit: 'row', values: toValues(record, conversions) }
    }
  }
}
