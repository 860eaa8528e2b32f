import { mean } from '@rlvr/core'
import type { Shaping } from './types.js'

const normalizers: Record<NonNullable<Shaping['normalize']>, (values: number[]) => number[]> = {
  zscore(values) {
    const centre = mean(values)
    const spread = Math.sqrt(mean(values.map((value) => (value - centre) ** 2)))
    return values.map((value) => (value - centre) / spread)
  },
  minmax(values) {
    const [low, high] = [Math.min(...values), Math.max(...values)]
    return values.map((value) => (value - low) / (high - low))
  },
  rank: (values) => values.map((value) => values.filter((other) => other < value).length / (values.length - 1)),
}

/** Shapes one group's values. */
export function shape(values: number[], { normalize, scale = 1, offset = 0, clip }: Shaping): number[] {
  const [low, high] = clip ?? [-Infinity, Infinity]
  const normal = !normalize ? values : isTied(values) ? values.map(() => 0) : normalizers[normalize](values)
  return normal.map((value) => Math.min(high, Math.max(low, value * scale + offset)))
}

/** Differences that are only rounding count as a tie, or normalising would blow them up to full size. */
function isTied(values: number[]): boolean {
  const [low, high] = [Math.min(...values), Math.max(...values)]
  return high - low <= 1e-12 * Math.max(Math.abs(low), Math.abs(high))
}
