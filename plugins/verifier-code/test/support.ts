import type { Json } from '@rlvr/core'
import { type CodeOptions, createCodeVerifier } from '@rlvr/plugin-verifier-code'
import { afterAll } from 'vitest'

export type Fields = Record<string, Json>

/** A verifier for the rest of the file or suite. A row's `prompt` and `reference` may be among its fields. */
export function checker(options: CodeOptions = {}) {
  const verifier = createCodeVerifier({ workers: 1, ...options })
  afterAll(verifier.close)
  return (answer: string, { prompt = '', reference, ...fields }: Fields) =>
    verifier.verify({ answer, task: { prompt: prompt as string, reference: reference as string, fields } })
}

export const fenced = (code: string, tag = ''): string => `\`\`\`${tag}\n${code}\n\`\`\``

export const statusesOf = ({ details }: { details?: Fields }): string[] =>
  (details!.tests as { status: string }[]).map(({ status }) => status)

export const PYTHON: Fields = {
  prompt: 'import math\n\ndef twice(x):\n    return 2 * x\n\ndef add(a, b):\n    """Adds two numbers."""\n',
  entry_point: 'add',
  test: 'def check(candidate):\n    assert candidate(1, 2) == 3\n    assert candidate(2, 2) == twice(2)\n    assert candidate(40000, 1357) == 41357',
}

export const JAVASCRIPT: Fields = {
  prompt: 'const twice = (x) => {\n  return 2 * x\n}\n/* Adds two numbers. */\nconst add = (a, b) => {\n',
  test: 'const testAdd = () => {\n  console.assert(add(1, 2) == 3)\n  console.assert(add(2, 2) == twice(2))\n  console.assert(add(40000, 1357) == 41357)\n}\ntestAdd()',
}
