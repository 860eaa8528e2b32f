// Writes a graph as an ONNX model. Field numbers are those of onnx.proto.
import protobuf from 'protobufjs/minimal.js'
import { ELEMENT, FLOAT_ATTRIBUTES, reach, type Value } from './ops.js'

export interface GraphSpec {
  outputs: Record<string, Value>
  /** Values to take as inputs, by name, instead of computing them. */
  given?: Map<Value, string>
}

export type Field = [tag: number, content: string | number | Uint8Array | Field[] | { float: number }]

const IR_VERSION = 10
const OPSET = 23

export function write(fields: Field[], writer = protobuf.Writer.create()): protobuf.Writer {
  for (const [tag, content] of fields) {
    if (typeof content === 'number') writer.uint32(tag << 3).int64(content)
    else if (typeof content === 'string') writer.uint32((tag << 3) | 2).string(content)
    else if (content instanceof Uint8Array) writer.uint32((tag << 3) | 2).bytes(content)
    else if (Array.isArray(content)) write(content, writer.uint32((tag << 3) | 2).fork()).ldelim()
    else writer.uint32((tag << 3) | 5).float(content.float)
  }
  return writer
}

export const each = (tag: number, items: readonly Field[1][]): Field[] => items.map((item) => [tag, item])
export const message = (fields: Record<number, Field[1]>): Field[] =>
  Object.entries(fields).map(([tag, content]) => [Number(tag), content])

function attribute([name, value]: [string, number | number[] | string]): Field[] {
  if (typeof value === 'string') return message({ 1: name, 4: value, 20: 3 })
  if (Array.isArray(value)) return [...message({ 1: name, 20: 7 }), ...each(8, value)]
  return message(
    FLOAT_ATTRIBUTES.includes(name) ? { 1: name, 2: { float: value }, 20: 1 } : { 1: name, 3: value, 20: 2 },
  )
}

function node(op: string, inputs: string[], output: string, attributes: Value['attributes'] = {}): Field[] {
  const domain = op.startsWith('ms.') ? 'com.microsoft' : ''
  // Older runtimes name a fused node after its parts, and then refuse two of one name.
  const head = message({ 2: output, 3: output, 4: op.replace('ms.', ''), 7: domain })
  return [...each(1, inputs), ...head, ...each(5, Object.entries(attributes).map(attribute))]
}

/** The engine's shapes stay open, so that one session serves every batch. */
function valueInfo(name: string, { type = 'float32', shape }: Value): Field[] {
  const sizes = shape?.map((size) => message(typeof size === 'number' ? { 1: size } : { 2: size }))
  const tensor: Field[] = [[1, ELEMENT[type]], ...each(2, sizes ? [each(1, sizes)] : [])]
  return message({ 1: name, 2: message({ 1: tensor }) })
}

function constant(name: string, { type, data, shape = Array.isArray(data) ? [data.length] : [] }: Value): Field[] {
  const numbers = [data!].flat()
  const values =
    type === 'int64' ? BigInt64Array.from(numbers, BigInt) : new (type === 'uint8' ? Uint8Array : Float32Array)(numbers)
  return [...each(1, shape), ...message({ 2: ELEMENT[type!], 8: name, 9: new Uint8Array(values.buffer) })]
}

/** The graph's fields, less its `Stored` tensors. */
export function graphFields({ outputs, given = new Map() }: GraphSpec): Field[] {
  const names = new Map(Object.entries(outputs).map(([name, value]) => [value, name]))
  const declared = new Set<string>()
  const graph: Field[] = [[2, 'rlvr']]
  for (const [at, value] of reach(Object.values(outputs), (value) => given.has(value)).entries()) {
    const fed = given.get(value) ?? value.name
    const name = fed ?? names.get(value) ?? `v${at}`
    names.set(value, name)
    if (declared.has(name) || value.op === 'Stored') continue
    declared.add(name)
    if (!fed && value.shape && value.args.length > 0 && outputs[name] !== value)
      graph.push([13, valueInfo(name, value)])
    if (fed) graph.push([11, valueInfo(name, value)])
    else if (value.op === 'Constant') graph.push([5, constant(name, value)])
    else
      graph.push([
        1,
        node(
          value.op,
          value.args.map((arg) => names.get(arg)!),
          name,
          value.attributes,
        ),
      ])
  }
  for (const [name, value] of Object.entries(outputs)) {
    if (names.get(value) !== name) graph.push([1, node('Identity', [names.get(value)!], name)])
    graph.push([12, valueInfo(name, value)])
  }
  return graph
}

/** The model's fields, less its graph. */
export const modelFields = (opsets: Record<string, number>): Field[] => [
  [1, IR_VERSION],
  ...each(
    8,
    Object.entries(opsets).map(([domain, version]) => message({ 1: domain, 2: version })),
  ),
]

export const encodeModel = (spec: GraphSpec): Uint8Array =>
  write([...modelFields({ '': OPSET, 'com.microsoft': 1 }), [7, graphFields(spec)]]).finish()
