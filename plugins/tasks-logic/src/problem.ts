import type { Problem } from '@rlvr/core/helpers'

export const range = (count: number): number[] => Array.from({ length: count }, (_, at) => at)

/** Whether item `at` is true in the case whose bits are `world`. */
export const bit = (world: number, at: number): boolean => ((world >> at) & 1) === 1

export const listed = (items: string[]): string => `${items.slice(0, -1).join(', ')} and ${items.at(-1)}`

/** Adds the reasoning that a supervised stage teaches. A small model learns these problems with it, and not without. */
export const worked = (problem: Problem, completion: string): Problem => ({
  ...problem,
  fields: { ...problem.fields, completion },
})
