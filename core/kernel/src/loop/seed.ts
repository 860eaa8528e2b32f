import { createHash } from 'node:crypto'

/** A 48-bit seed that depends on every part, so that no two draws of a run share a stream. */
export function deriveSeed(...parts: readonly (string | number)[]): number {
  return createHash('sha256').update(JSON.stringify(parts)).digest().readUIntLE(0, 6)
}
