// Compiles JSON Schemas. ajv loads on first use, and by `require`, so that verdicts stay synchronous.
import { createRequire } from 'node:module'
import type { Ajv, ValidateFunction } from 'ajv'

const require = createRequire(import.meta.url)
const MAX_CACHED = 512

const compilers = new Map<string, Ajv>()
const compiled = new Map<string, ValidateFunction>()

function compiler(build: string): Ajv {
  if (!compilers.has(build)) {
    const settings = { strict: false, logger: false, ownProperties: true, multipleOfPrecision: 9 }
    const ajv: Ajv = new (require(build).default)(settings)
    require('ajv-formats')(ajv)
    compilers.set(build, ajv)
  }
  return compilers.get(build)!
}

/** Drafts 6, 7, 2019-09 and 2020-12. Without `$schema`, the newest, or 7 for a schema that is valid only there. */
export function compile(schema: object): ValidateFunction {
  const key = JSON.stringify(schema)
  if (compiled.has(key)) return compiled.get(key)!
  if (compiled.size >= MAX_CACHED) {
    // ajv keeps all that it has compiled, so it goes too.
    compiled.clear()
    compilers.clear()
  }
  const { $schema, $async: _, ...rules } = schema as Record<string, unknown>
  const draft = String($schema)
  const newest = (): Ajv => compiler(draft.includes('2019-09') ? 'ajv/dist/2019' : 'ajv/dist/2020')
  const isOld = draft.includes('draft-0') || (!$schema && !newest().validateSchema(rules))
  // The last schema is forgotten first, since two rows' schemas may share an `$id`.
  compiled.set(key, (isOld ? compiler('ajv') : newest()).removeSchema().compile(rules))
  return compiled.get(key)!
}

/** The first error of a failed validation, such as `/age must be integer`. */
export function problemOf({ errors }: ValidateFunction): string {
  const { instancePath, message, params } = errors![0]!
  return `${instancePath} ${message}${params.additionalProperty ? `: ${params.additionalProperty}` : ''}`
    .trim()
    .slice(0, 300)
}
