// The part of a completion that the judge is shown.
import type { JudgeOptions } from './options.js'
import type { Mode } from './prompts.js'

export type Reading = NonNullable<JudgeOptions['read']>

export const READS: Record<Mode, Reading> = { reference: 'answer', rubric: 'reply', fallacies: 'all', coherence: 'all' }

export function textOf(answer: string, read: Reading): string {
  if (read === 'all') return answer.replace(/<\/?(think|answer)>/g, '\n').trim()
  const text = answer.trim()
  return read === 'last-line' ? text.slice(text.lastIndexOf('\n') + 1).trim() : text
}
