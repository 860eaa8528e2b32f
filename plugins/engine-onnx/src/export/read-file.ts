// Finds the tensors in an ONNX file without loading it. The file may be a stranger's, so its graph is never run.
import { closeSync, openSync, readSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { readBytes } from '@rlvr/safetensors'
import protobuf from 'protobufjs/minimal.js'
import { ELEMENT } from '../graph/ops.js'
import { damaged, sizeWithin } from './folder.js'
import { ARRAYS, bytesOf, type Stored, stored, TAG } from './stored.js'

interface Span {
  start: number
  end: number
}

/** `value` is that of an integer. Any other field has its content in the span. */
type Field = Span & { tag: number; value: number }

/** A model of 100 layers has a fifth of this. */
const MAX_FIELDS = 200_000
const MAX_TEXT_BYTES = 1024

function parserOf(file: string, handle: number) {
  let count = 0
  function bytesAt(start: number, length: number): Buffer {
    const bytes = Buffer.alloc(length)
    readSync(handle, bytes, 0, length, start)
    return bytes
  }
  function fieldsOf({ start, end }: Span): Field[] {
    const fields: Field[] = []
    for (let at = start; at < end; at = fields.at(-1)!.end) {
      if (++count > MAX_FIELDS) throw damaged(file, `it has over ${MAX_FIELDS} parts`)
      // No file of ours has a key or an integer that takes more than five bytes.
      const reader = protobuf.Reader.create(bytesAt(at, 32))
      const [key, value] = [reader.uint32(), reader.uint32()]
      const from = at + reader.pos
      fields.push({ tag: key >>> 3, value, start: from, end: from + ((key & 7) === 2 ? value : 0) })
      if (![0, 2].includes(key & 7) || key >>> 3 === 0) throw damaged(file, 'it is not an ONNX file that rlvr wrote')
      if (fields.at(-1)!.end > end) throw damaged(file, 'it is truncated')
    }
    return fields
  }
  const textOf = (span?: Span): string =>
    span ? bytesAt(span.start, Math.min(span.end - span.start, MAX_TEXT_BYTES)).toString() : ''
  return { fieldsOf, textOf }
}

const tagged = (fields: Field[], wanted: number): Field[] => fields.filter(({ tag }) => tag === wanted)

/** The tensors of the types that weights have, by name. `path` is within `folder`. */
export function locateStored(folder: string, path: string): Map<string, Stored> {
  const [file, size] = [join(folder, path), sizeWithin(folder, path)]
  const handle = openSync(file, 'r')
  const { fieldsOf, textOf } = parserOf(file, handle)
  const taken = new Map<string, number>()

  function external(name: string, entries: Field[]): Span & { file: string } {
    const place = new Map(entries.map(fieldsOf).map(([key, value]) => [textOf(key), textOf(value)]))
    const [location = '', start] = [place.get('location'), Number(place.get('offset'))]
    if (location.replace(/_data(_\d+)?$/, '_data') !== `${basename(path)}_data`)
      throw damaged(file, `"${name}" lies in ${JSON.stringify(location)}, which is not its data file`)
    const [data, end] = [join(dirname(path), location), start + Number(place.get('length'))]
    // Tensors that shared their bytes could fill a disk from a small file.
    if (start !== (taken.get(data) ?? 0)) throw damaged(file, `"${name}" has no bytes of its own`)
    if (!(end <= sizeWithin(folder, data))) throw damaged(join(folder, data), 'it is truncated')
    taken.set(data, end)
    return { file: join(folder, data), start, end }
  }

  function tensorOf(fields: Field[]): [string, Stored][] {
    const name = textOf(tagged(fields, TAG.name)[0])
    const code = tagged(fields, TAG.type)[0]?.value
    const type = (Object.keys(ARRAYS) as Stored['type'][]).find((type) => ELEMENT[type] === code)
    if (!type) return []
    const [shape, [own]] = [tagged(fields, TAG.dims).map(({ value }) => value), tagged(fields, TAG.bytes)]
    const place = own ? { ...own, file } : external(name, tagged(fields, TAG.place))
    const length = bytesOf({ type, shape })
    if (place.end - place.start !== length) throw damaged(file, `the size of "${name}" does not fit its shape`)
    const load = async () => new ARRAYS[type]((await readBytes(place.file, place.start, length)).buffer as ArrayBuffer)
    return [[name, stored(name, type, shape, load)]]
  }

  try {
    const graphs = tagged(fieldsOf({ start: 0, end: size }), TAG.graph)
    return new Map(tagged(graphs.flatMap(fieldsOf), TAG.tensor).map(fieldsOf).flatMap(tensorOf))
  } finally {
    closeSync(handle)
  }
}
