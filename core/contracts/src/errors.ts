import { closest, distance } from 'fastest-levenshtein'
import type { ErrorCode } from './codes.js'

/** An invalid config or input. The command prints the message alone and exits with 2. */
export class InputError extends Error {
  override readonly name = 'InputError'
  /** A stable name for the kind of failure, for programs to read. */
  readonly code: string | undefined

  constructor(message: string, options?: ErrorOptions & { code?: ErrorCode | (string & {}) | undefined }) {
    super(message, options)
    this.code = options?.code
  }
}

/** Tested by name, because a plugin may bring its own copy of this module. */
export const isInputError = (error: unknown): error is InputError =>
  error instanceof Error && error.name === 'InputError'

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error))

export const codeOf = (error: unknown): string | undefined =>
  error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined

/** ` Did you mean "x"?` when a choice is near `word`; otherwise empty. */
export function suggest(word: string, choices: readonly string[]): string {
  const best = closest(word, choices)
  const isNear = best && distance(word.toLowerCase(), best.toLowerCase()) <= Math.max(2, word.length / 3)
  return isNear ? ` Did you mean "${best}"?` : ''
}
