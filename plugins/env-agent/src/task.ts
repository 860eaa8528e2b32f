// What an agent may know of a task.
import { isDeepStrictEqual } from 'node:util'
import type { Json, Task } from '@rlvr/core'
import { isObject } from '@rlvr/core/helpers'
import { parse } from '@rlvr/tool-calls'

/** Columns in which data sets keep answers, worked solutions, tests and example conversations. */
const TELLING_PART = /reference|answer|solution|expected|groundtruth/
const TELLING_NAME =
  /^(gt|gold\w*|correct\w*|labels?|targets?|outputs?|responses?|chosen|completions?|aliases|calls|messages|conversations?|tests?|testlist|\w*testcases|inputoutput)$/

function tells(name: string): boolean {
  // A user's preferences are no reference.
  const folded = name.toLowerCase().replace(/[^a-z\d]|preference/g, '')
  return TELLING_PART.test(folded) || TELLING_NAME.test(folded)
}

function withoutAnswers(value: Json): Json {
  if (Array.isArray(value)) return value.map(withoutAnswers)
  if (!isObject(value)) return value
  const kept = Object.entries(value).filter(([name]) => !tells(name))
  return Object.fromEntries(kept.map(([name, inner]) => [name, withoutAnswers(inner as Json)]))
}

/** `shown` names the columns to give whole. Without it, they are judged by their names. */
export function visiblePart({ reference, fields, ...task }: Task, shown?: readonly string[]): Omit<Task, 'reference'> {
  const parsed = parse(reference ?? '')
  // A reference that is a list or an object stays among the columns too, under any name.
  const isReference = (value: Json): boolean =>
    typeof value === 'object' && 'value' in parsed && isDeepStrictEqual(value, parsed.value)
  const columns = Object.entries(fields ?? {}).filter(([name, value]) => shown?.includes(name) ?? !isReference(value))
  const given = Object.fromEntries(columns)
  const visible = (shown ? given : withoutAnswers(given)) as Record<string, Json>
  // A copy, so that an agent cannot change what the verifier reads.
  return structuredClone({ ...task, ...(Object.keys(visible).length > 0 && { fields: visible }) })
}
