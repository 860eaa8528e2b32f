// Tensors on this side of ONNX Runtime, and the few things that are done to them here.

export interface Feed<Data = Float32Array | Int32Array | BigInt64Array | Int8Array | Uint8Array> {
  shape: number[]
  data: Data
}
export type Floats = Feed<Float32Array>
export type Feeds = Record<string, Feed>

/** Matrices with a row for each token, by name. */
export type Rows = Record<string, Floats>

export const floats = (...shape: number[]): Floats => ({
  shape,
  data: new Float32Array(shape.reduce((a, b) => a * b, 1)),
})

export const indices = (...shape: number[]): Feed<Int32Array> => ({
  shape,
  data: new Int32Array(shape.reduce((a, b) => a * b, 1)),
})

export const rowOf = ({ data, shape }: Floats, row: number): Float32Array =>
  data.subarray(row * shape[1]!, (row + 1) * shape[1]!)

/** A view of the rows from `start` up to `end`. */
export function rowsOf({ data, shape: [, width = 0] }: Floats, start: number, end: number): Floats {
  const part = data.subarray(start * width, end * width)
  return { shape: [part.length / width, width], data: part }
}

export function pickRows(matrix: Floats, rows: readonly number[]): Floats {
  const picked = floats(rows.length, matrix.shape[1]!)
  for (const [at, row] of rows.entries()) rowOf(picked, at).set(rowOf(matrix, row))
  return picked
}

/** The rows of all `parts`, one after another. */
export function stack(parts: Floats[], width = parts[0]!.shape[1]!): Floats {
  const rows = parts.reduce((total, { data }) => total + data.length / width, 0)
  if (parts.length === 1) return { shape: [rows, width], data: parts[0]!.data }
  const whole = floats(rows, width)
  let end = 0
  for (const { data } of parts) {
    whole.data.set(data, end)
    end += data.length
  }
  return whole
}

/** Splits `rows` into the fewest spans of at most `most`, of nearly equal size. */
export function spansOf(rows: number, most: number): [start: number, end: number][] {
  const count = Math.ceil(rows / most)
  return Array.from({ length: count }, (_, at) => [
    Math.floor((at * rows) / count),
    Math.floor(((at + 1) * rows) / count),
  ])
}

/** target += factor · source */
export function addScaled(target: Float32Array, source: Float32Array, factor = 1): void {
  for (let i = 0; i < target.length; i++) target[i]! += factor * source[i]!
}
