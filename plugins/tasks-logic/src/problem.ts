import type { Json, Random } from '@rlvr/core'

export interface Problem {
  prompt: string
  /** One right answer. */
  reference: string
  /** The formal statement, which the verifier reads. */
  fields: Record<string, Json>
  /** The same for problems that differ only in the order of their parts. */
  essence: string
}

/** `level` runs from 1 to 5. */
export type Generator = (random: Random, level: number) => Problem

export const range = (count: number): number[] => Array.from({ length: count }, (_, at) => at)

/** Whether item `at` is true in the case whose bits are `world`. */
export const bit = (world: number, at: number): boolean => ((world >> at) & 1) === 1

export const listed = (items: string[]): string => `${items.slice(0, -1).join(', ')} and ${items.at(-1)}`
