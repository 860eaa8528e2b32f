import type { Json, Random } from '@rlvr/core'

export interface Problem {
  prompt: string
  /** One right answer. Where `fields` choose a check, any right answer passes. */
  reference: string
  fields: Record<string, Json>
  /** The same for problems that differ only in order, such as 3 + 4 and 4 + 3. The default is the prompt. */
  essence?: string
}

/** `level` runs from 1 to 5. */
export type Generator = (random: Random, level: number) => Problem

/** An integer from `-limit` to `limit`, but not 0. */
export const nonzero = (random: Random, limit: number): number => random.int(1, limit) * random.pick([1, -1])

export const gcd = (a: number, b: number): number => (b === 0 ? Math.abs(a) : gcd(b, a % b))
