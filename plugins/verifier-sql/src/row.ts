// What the verifier reads of a task.

import { resolve } from 'node:path'
import { BadTask } from '@rlvr/answers'
import type { Json, Task } from '@rlvr/core'

export type Row = Partial<Pick<Task, 'prompt' | 'context' | 'reference' | 'fields'>>

const COLUMN = /\{(\w+)\}/g

export const namesColumns = (path: string): boolean => path.search(COLUMN) >= 0

/** The first of the named columns that is filled, in any letter case. */
export function field({ fields = {} }: Row, ...names: string[]): Json | undefined {
  const filled = Object.entries(fields).filter(([, value]) => value !== null && value !== '')
  return names.map((name) => filled.find(([key]) => key.toLowerCase() === name.toLowerCase())).find(Boolean)?.[1]
}

export function databaseOf(row: Row, option: string | undefined, base: string): string {
  const own = field(row, 'database', 'db_path', 'db')
  const filled = option?.replace(COLUMN, (_, name: string) => {
    const value = field(row, name)
    if (value !== undefined) return String(value)
    if (own !== undefined) return ''
    throw new BadTask('no-database', `The row has no "${name}", which the option "database" names. Add that column.`)
  })
  // An option such as "databases/{db}.sqlite" says how to read the row's own column.
  const usesOwn = /\{(?:database|db_path|db)\}/i.test(option ?? '')
  const path = own === undefined || usesOwn ? filled : String(own)
  if (path !== undefined) return resolve(base, path)
  throw new BadTask('no-database', 'No database is named. Give --set verifier.database=FILE, or a column "database".')
}

/** All that the model is told, or undefined where the row does not say. */
export function promptOf({ prompt = '', context = '' }: Row): string | undefined {
  const text = typeof prompt === 'string' ? prompt : prompt.map(({ content }) => content).join('\n')
  return text.trim() ? `${context}\n${text}` : undefined
}
