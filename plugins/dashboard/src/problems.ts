import { basename } from 'node:path'
import { RunFileError } from '@rlvr/run'

/** One bad file must not hide the rest of a run, so a failure to use the one at `path` becomes a line in `problems`. */
export function attempt<T>(path: string, problems: string[], read: () => T): T | undefined {
  try {
    return read()
  } catch (error) {
    problems.push(`${basename(path)} is left out: ${error instanceof RunFileError ? error.reason : 'it is damaged'}.`)
    return undefined
  }
}
