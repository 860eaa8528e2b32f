export const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0)

/** 0 for no values. */
export const mean = (values: readonly number[]): number => (values.length > 0 ? sum(values) / values.length : 0)
