// What an expert would do on a task, for a supervised stage.

import { type Extractor, InputError, type Json, type Task } from '@rlvr/core'
import { isObject } from '@rlvr/core/helpers'
import { type Call, exampleOf, listIn } from '@rlvr/tool-calls'

/** GSM8K's marks, as in `<<48/2=24>>`, or lines that are only a calculation. */
const CALCULATIONS = [/<<([^<>=\n]{1,200})=[^<>\n]{1,50}>>/g, /^([\d.() +*/^-]{3,200})= ?-?[\d.]+$/gm]

const isCall = (value: Json, tools: string[]): boolean =>
  isObject(value) && tools.includes(value.name as string) && isObject(value.arguments)

/** The row's `calls`, those of its conversation, or else a call of the calculator for each calculation in its worked solution. */
export function expertCalls(task: Task, tools: string[]): Call[] {
  const { id, fields: { calls, completion } = {} } = task
  if (calls !== undefined && calls !== null && calls !== '') {
    const list = listIn(calls)
    if (list?.every((call) => isCall(call, tools))) return list as unknown as Call[]
    throw new InputError(
      `"calls" of the task "${id}" must be a list of { name, arguments }, with names among: ${tools.join(', ')}.`,
    )
  }
  const shown = exampleOf(task)?.flatMap(({ call }) => call ?? []) ?? []
  const unknown = shown.find(({ name }) => !tools.includes(name))
  if (unknown)
    throw new InputError(
      `The conversation of the task "${id}" calls "${unknown.name}", which is not among: ${tools.join(', ')}.`,
    )
  if (shown.length > 0) return shown
  if (typeof completion !== 'string' || !tools.includes('calculator')) return []
  const found = CALCULATIONS.map((pattern) => [...completion.matchAll(pattern)]).find(({ length }) => length > 0) ?? []
  return found.map(([, expression]) => ({ name: 'calculator', arguments: { expression: expression!.trim() } }))
}

export function expertAnswer(
  { id, reference, fields: { completion } = {} }: Task,
  extractor: Extractor | undefined,
): string {
  if (reference !== undefined) return extractor?.write?.(reference) ?? reference
  if (typeof completion === 'string') return completion
  throw new InputError(
    `The task "${id}" has no completion or reference to train on. Map one of its columns to "reference".`,
  )
}
