import { InputError } from '@rlvr/contracts'

export const COMMIT = /^[0-9a-f]{40}$/
const REVISION = /^(?!.*\.\.)\w[\w.+/-]{0,199}$/
const FIX = 'Set "revision" to a branch, a tag or a commit.'

/** A revision becomes part of addresses and paths. */
export function checkRevision(revision: string): void {
  if (!REVISION.test(revision)) throw new InputError(`"${revision}" is not a revision. ${FIX}`)
}

export const noRevision = (repo: string, revision: string): InputError =>
  new InputError(`${repo} has no revision "${revision}". ${FIX}`)
