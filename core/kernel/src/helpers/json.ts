import type { Json } from '@rlvr/contracts'

/** Whether a parsed value is an object with fields, and not a list or null. */
export const isObject = (value: unknown): value is Record<string, Json> =>
  typeof value === 'object' && value !== null && !Array.isArray(value)
