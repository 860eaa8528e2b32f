/** A wrong config or input. The command prints the message alone and exits with 2. */
export class InputError extends Error {
  override readonly name = 'InputError'
}

/** A fault inside a plugin, labelled with the instance and what it was doing. */
export class PluginError extends Error {
  override readonly name = 'PluginError'
}

/** Tested by name, because a plugin may bring its own copy of this module. */
export const isInputError = (error: unknown): error is InputError =>
  error instanceof Error && error.name === 'InputError'

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error))

/** Labels `error` with the plugin at fault. An error that already has a label keeps it. */
export function blame(error: unknown, who: string, doing: string): unknown {
  if (error instanceof Error && (error.name === 'AbortError' || blamed.has(error))) return error
  const labelled = isInputError(error)
    ? new InputError(`${who}: ${error.message}`, { cause: error })
    : new PluginError(`${who} failed in ${doing}: ${messageOf(error)}`, { cause: error })
  blamed.add(labelled)
  return labelled
}

const blamed = new WeakSet<Error>()
