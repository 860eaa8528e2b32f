import { BadTask } from '@rlvr/answers'

/** Characters in one formula. */
export const MAX_LENGTH = 20_000
/** Brackets and operators inside one another. */
export const MAX_DEPTH = 200
/** Characters in all of a task's formulas. */
const MAX_TOTAL = 200_000
/** Characters in a reply whose steps are read. */
export const MAX_REPLY = 200_000
export const MAX_STEPS = 200
/** Characters in one step of a reply. */
export const MAX_STEP_LENGTH = 2000
/** Lines that one step of a proof may rest on. */
export const MAX_CITED = 3
/** Entries in the tables of a counter-model. */
export const MAX_ENTRIES = 20_000
export const MAX_DIGITS = 30
/** The end of an answer that is searched for a label or an assignment. */
export const ANSWER_WINDOW = 20_000
/** In Z3's resource units. */
export const DEFAULT_EFFORT = 500_000

export function refuseLarge(column: string, length: number): void {
  if (length <= MAX_TOTAL) return
  throw new BadTask('too-large', `"${column}" is longer than ${MAX_TOTAL} characters. Make the task smaller.`)
}

export const brief = (text: string): string => JSON.stringify(text.length > 80 ? `${text.slice(0, 79)}…` : text)
