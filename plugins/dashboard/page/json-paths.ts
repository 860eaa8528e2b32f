// Finds the values at the paths that the JSON verifier names, such as `slots.city` or `items[0]["a b"]`.
import type { Json } from '@rlvr/core'

const STEP = /\[(\d+|"(?:[^"\\]|\\.)*")\]|[^.[]+/g

/** The value as JSON, or undefined if the text has none there. The text may have a fenced block around it. */
export function valueAt(text: string | null | undefined, path: string): string | undefined {
  try {
    let value: Json | undefined = JSON.parse(/^[^{["]*```\w*\n(.*?)```/s.exec(text ?? '')?.[1] ?? text ?? '')
    for (const [name, quoted] of path === '$' ? [] : path.matchAll(STEP))
      value = Object(value)[quoted ? JSON.parse(quoted) : name]
    return JSON.stringify(value)
  } catch {
    return undefined
  }
}
