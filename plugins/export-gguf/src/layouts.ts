// The ways in which llama.cpp stores a weight's values otherwise than transformers.
import type { Tensor } from '@rlvr/core'

export interface Layout {
  /** The shape on the other side, in either direction. */
  shape(shape: number[]): number[]
  toGguf(tensor: Tensor): Float32Array
  fromGguf(tensor: Tensor): Float32Array
}

const keep = ({ data }: Tensor): Float32Array => data

export const unchanged: Layout = { shape: (shape) => shape, toGguf: keep, fromGguf: keep }

function transpose({ shape: [rows = 1, columns = 1], data }: Tensor): Float32Array {
  const out = new Float32Array(data.length)
  for (let row = 0; row < rows; row++)
    for (let column = 0; column < columns; column++) out[column * rows + row] = data[row * columns + column]!
  return out
}

export const transposed: Layout = { shape: (shape) => shape.toReversed(), toGguf: transpose, fromGguf: transpose }

/** A convolution of [channels, 1, taps] has no middle axis there. */
export const squeezed: Layout = {
  ...unchanged,
  shape: (shape) => (shape.length === 3 ? shape.toSpliced(1, 1) : shape.toSpliced(1, 0, 1)),
}

/** Gemma's norms multiply by 1 + w, and llama.cpp's by what is stored. */
export const plusOne = (scale = 1): Layout => ({
  ...unchanged,
  toGguf: ({ data }) => data.map((value) => (1 + value) * scale),
  fromGguf: ({ data }) => data.map((value) => value / scale - 1),
})

/** Within each head, row 2i is transformers' row i, and row 2i + 1 its row i + headWidth / 2. A bias has rows of one. */
export function interleaved(headWidth: number): Layout {
  function reorder({ shape: [rows = 1, columns = 1], data }: Tensor, isBack: boolean): Float32Array {
    const out = new Float32Array(data.length)
    for (let row = 0; row < rows; row++) {
      const within = row % headWidth
      const theirs = row - within + (within >> 1) + (within % 2) * (headWidth / 2)
      const [from, to] = isBack ? [row, theirs] : [theirs, row]
      out.set(data.subarray(from * columns, (from + 1) * columns), to * columns)
    }
    return out
  }
  return { ...unchanged, toGguf: (tensor) => reorder(tensor, false), fromGguf: (tensor) => reorder(tensor, true) }
}
