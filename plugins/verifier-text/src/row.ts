import { BadTask, parseJson } from '@rlvr/answers'
import type { Json, Task } from '@rlvr/core'
import { questionOf } from '@rlvr/core/helpers'

/** What the verifier reads of a task. */
export type Row = Partial<Pick<Task, 'prompt' | 'reference' | 'fields'>>

export const questionIn = ({ prompt = '' }: Row): string => questionOf({ prompt })

/** The first of the named columns that is filled, in any letter case. JSON in a text cell, as in a CSV file, is parsed. */
export function field({ fields = {} }: Row, ...names: string[]): Json | undefined {
  const filled = Object.entries(fields).filter(([, value]) => value !== null && value !== '')
  const value = names.map((name) => filled.find(([key]) => key.toLowerCase() === name)).find(Boolean)?.[1]
  return typeof value === 'string' && /^\s*[[{]/.test(value) ? (parseJson(value) ?? value) : value
}

export function referenceOf({ reference }: Row): string {
  if (!reference?.trim()) throw new BadTask('no-reference', 'The row needs a reference.')
  return reference.trim()
}
