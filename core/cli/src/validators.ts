// Validators that ajv compiled during the build. They are found by their schema, so a changed schema is compiled afresh.
import { createHash } from 'node:crypto'
import { existsSync } from 'node:fs'
import { createRequire } from 'node:module'
import { fileURLToPath } from 'node:url'
import type { ValidateFunction } from 'ajv'

export function validatorFile(schema: object): string {
  const digest = createHash('sha256').update(JSON.stringify(schema)).digest('hex').slice(0, 24)
  return fileURLToPath(new URL(`validators/${digest}.cjs`, import.meta.url))
}

export function precompiled(schema: object): ValidateFunction | undefined {
  const file = validatorFile(schema)
  return existsSync(file) ? createRequire(import.meta.url)(file) : undefined
}
