// The arithmetic that advantage estimators and losses share.

export const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0)

/** 0 for no values. */
export const mean = (values: readonly number[]): number => (values.length > 0 ? sum(values) / values.length : 0)

/** Each value minus the mean. Equal values give exactly 0, which rounding would not. */
export function centred(values: readonly number[]): number[] {
  const middle = values.every((value) => value === values[0]) ? values[0]! : mean(values)
  return values.map((value) => value - middle)
}

/** Unbiased, and 0 for fewer than two values. */
export const variance = (values: readonly number[]): number =>
  sum(centred(values).map((value) => value * value)) / Math.max(1, values.length - 1)

/** Scales rows of per-token values to mean 0 and variance 1, over all their tokens together. */
export function whiten(rows: readonly (readonly number[])[]): number[][] {
  const all = rows.flat()
  const [shifted, scale] = [centred(all), Math.sqrt(variance(all) + 1e-8)]
  let at = 0
  return rows.map((row) => row.map(() => shifted[at++]! / scale))
}
