// The values that each of a puzzle's variables may take.

import { BadTask } from '@rlvr/answers'
import type { Json } from '@rlvr/core'
import { brief, MAX_DIGITS, refuseLarge } from '../limits.js'
import { decoded } from '../row.js'

export type Domain =
  | { type: 'boolean' }
  | { type: 'integer'; range?: [bigint, bigint]; values?: bigint[] }
  | { type: 'name'; values: string[] }

const NAME = /^[\p{L}_][\p{L}\p{N}_]*$/u
export const INTEGER = new RegExp(String.raw`^-?\d{1,${MAX_DIGITS}}$`)

function domainOf(given: Json): Domain | undefined {
  if (typeof given === 'string') {
    if (/^bool(?:ean)?$/i.test(given)) return { type: 'boolean' }
    if (/^int(?:eger)?$/i.test(given)) return { type: 'integer' }
    const ends = given.split('..').map((end) => end.trim())
    if (ends.length !== 2 || !ends.every((end) => INTEGER.test(end))) return undefined
    const range = ends.map(BigInt) as [bigint, bigint]
    return range[0] <= range[1] ? { type: 'integer', range } : undefined
  }
  if (!Array.isArray(given) || given.length === 0 || given.some((value) => typeof value === 'object')) return undefined
  const values = [...new Set(given.map(String))]
  if (values.every((value) => /^(?:true|false)$/i.test(value)))
    return values.length === 2 ? { type: 'boolean' } : undefined
  if (values.every((value) => INTEGER.test(value))) return { type: 'integer', values: values.map(BigInt) }
  return values.every((value) => NAME.test(value)) ? { type: 'name', values } : undefined
}

/** An object of domains, or a list of the names of boolean variables. Throws `BadTask`. */
export function readDomains(column: Json | undefined): Map<string, Domain> {
  const given = decoded(column) ?? {}
  const fail = (problem: string): never => {
    throw new BadTask('bad-task', problem)
  }
  if (typeof given !== 'object') fail('"variables" must be an object, such as {"x": "1..9", "hat": ["red", "blue"]}.')
  refuseLarge('variables', JSON.stringify(given).length)
  const entries: [string, Json][] = Array.isArray(given)
    ? given.map((name) => [String(name), 'bool'])
    : Object.entries(given)
  // Parquet gives every row the keys of all rows.
  const variables = new Map(
    entries
      .filter(([, domain]) => domain !== null)
      .map(([name, domain]) => [
        NAME.test(name) ? name : fail(`The variable ${brief(name)} needs a name of letters, digits and _.`),
        domainOf(domain) ??
          fail(
            `The variable ${brief(name)} needs "bool", "int", a range such as "1..9", or a list of integers or of words.`,
          ),
      ]),
  )
  for (const domain of variables.values()) {
    const clash = domain.type === 'name' && domain.values.find((value) => variables.has(value))
    if (clash) fail(`${brief(clash)} is both a variable and a value. Rename one.`)
  }
  return variables
}

export function isWithin(value: bigint, { range, values }: Domain & { type: 'integer' }): boolean {
  return values ? values.includes(value) : !range || (range[0] <= value && value <= range[1])
}
