import { BadTask, parseJson } from '@rlvr/answers'
import { accepted, type Json, messageOf, rejected, type Verdict } from '@rlvr/core'
import { isObject } from '@rlvr/core/helpers'
import { interruptible } from '@rlvr/faults'
import type { ValidateFunction } from 'ajv'
import { compareFields } from './fields.js'
import type { TextOptions } from './options.js'
import { field, type Row } from './row.js'
import { compile, problemOf } from './schemas.js'

const MAX_DEPTH = 128
const DEADLINE_SECONDS = 2
const MAX_CPU_MICROSECONDS = 1e6

export const ownSchema = (row: Row): Json | undefined => field(row, 'schema', 'json_schema')

const isSchema = (value: unknown): boolean =>
  isObject(value) &&
  ('$schema' in value ||
    (value.type === 'object' && isObject(value.properties)) ||
    (value.type === 'array' && isObject(value.items)))

export function verifyJson(answer: string, row: Row, options: TextOptions): Verdict {
  const reference = parseJson(row.reference ?? '')
  const stated = ownSchema(row) ?? options.schema
  const schema = stated ?? (isSchema(reference) ? reference : undefined)
  const compares = reference !== undefined && schema !== reference && !options.ignoreReference
  if (schema === undefined && !compares)
    throw new BadTask('no-schema', 'The row needs a "schema", or JSON as its reference.')
  if (compares && isDeeperThan(reference, MAX_DEPTH))
    throw new BadTask('bad-reference', `The reference nests more than ${MAX_DEPTH} deep.`)
  const validate = schema === undefined ? undefined : validatorOf(schema)
  if (compares && validate && !passes(validate, reference)) {
    throw new BadTask('bad-reference', 'The reference does not satisfy the schema.')
  }

  const sources = parseJson(answer) === undefined ? fencedBlocks(answer) : [answer]
  if (sources.length > 1) return rejected('several-answers')
  const value = parseJson(sources[0] ?? '')
  if (value === undefined) return rejected('not-json')
  if (isDeeperThan(value, MAX_DEPTH)) return rejected('too-deep')
  const valid = !validate || passes(validate, value)
  if (valid === undefined) return rejected('too-complex')
  const problem = valid ? undefined : { problem: problemOf(validate!) }
  if (!compares) return problem ? rejected('schema', { details: problem }) : accepted('valid')
  const { isEqual, share, ...paths } = compareFields(sources[0]!, row.reference!)
  if (isEqual) return accepted()
  return rejected(problem ? 'schema' : 'mismatch', {
    score: options.partial ? share : 0,
    details: { ...problem, ...paths },
  })
}

function validatorOf(schema: unknown): ValidateFunction {
  try {
    if (!isObject(schema)) throw new Error('it is not a JSON object')
    const validate = compile(schema)
    // One that refers to itself without end throws on any value.
    validate(null)
    return validate
  } catch (error) {
    throw new BadTask('bad-schema', `The schema cannot be used: ${messageOf(error)}`)
  }
}

const fencedBlocks = (text: string): string[] =>
  text
    .split('```')
    .filter((_, at, all) => at % 2 === 1 && at < all.length - 1)
    .map((block) => block.replace(/^json\b/i, ''))

const isDeeperThan = (value: Json, depth: number): boolean =>
  typeof value === 'object' &&
  value !== null &&
  (depth === 0 || Object.values(value).some((one) => isDeeperThan(one, depth - 1)))

/** Undefined if it takes too much: a reply can make a schema's patterns or alternatives backtrack or recurse without end. */
function passes(validate: ValidateFunction, value: Json, start = process.cpuUsage()): boolean | undefined {
  // Only CPU time counts, so that a busy machine changes no verdict.
  const goOn = () => (process.cpuUsage(start).user > MAX_CPU_MICROSECONDS ? undefined : passes(validate, value, start))
  try {
    return interruptible(() => validate(value), DEADLINE_SECONDS, goOn)
  } catch {
    return undefined
  }
}
