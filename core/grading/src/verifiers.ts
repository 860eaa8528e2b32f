// The built-in verifiers' short names. The command loads this file on every start, so it imports nothing.
import type { Use } from '@rlvr/core'

const builtIn = (name: string, options?: Use['options']): Use => ({
  id: 'verifier',
  use: `@rlvr/plugin-verifier-${name}`,
  ...(options && { options }),
})

const verifiers = {
  math: builtIn('math'),
  number: builtIn('math'),
  expression: builtIn('math'),
  label: builtIn('text', { mode: 'exact' }),
  choice: builtIn('text', { mode: 'choice' }),
  text: builtIn('text'),
  json: builtIn('text', { mode: 'json' }),
  code: builtIn('code'),
  logic: builtIn('logic'),
  sql: builtIn('sql'),
}

export type VerifierName = keyof typeof verifiers

export const isVerifierName = (name: string): name is VerifierName => Object.hasOwn(verifiers, name)

/** The entry for a verifier as the command line names it: by a short name, a package or a file. */
export const verifierEntry = (name: string): Use =>
  isVerifierName(name) ? verifiers[name] : { id: 'verifier', use: name }
