import type { Json } from '@rlvr/core'

/** Undefined unless the whole text is JSON. */
export function parseJson(text: string): Json | undefined {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}
