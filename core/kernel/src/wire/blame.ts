import { codeOf, InputError, isInputError, messageOf } from '@rlvr/contracts'

const blamed = new WeakSet<Error>()

/** Runs a plugin's `work`, and labels its failure with the plugin. An error that already has a label keeps it. */
export async function blaming<T>(who: string, doing: string, work: () => T): Promise<Awaited<T>> {
  try {
    return await work()
  } catch (cause) {
    if (cause instanceof Error && (cause.name === 'AbortError' || blamed.has(cause))) throw cause
    const error = isInputError(cause)
      ? new InputError(`${who}: ${cause.message}`, { cause })
      : new Error(`${who} failed in ${doing}: ${messageOf(cause)}`, { cause })
    blamed.add(error)
    throw Object.assign(error, { code: codeOf(cause) })
  }
}
