// An extractor ends "The answer is …" at the first full stop, but an option or a reference may have more sentences.
import { BadTask } from '@rlvr/answers'
import { choicesOf } from './choices.js'
import type { TextOptions } from './options.js'
import type { Row } from './row.js'
import { normalize } from './words.js'

const SENTENCE_END = /(?<=[.!?])\s+/
const MAX_LINE = 4000

function knownTexts(row: Row, options: TextOptions): string[] {
  try {
    return [row.reference ?? '', ...(choicesOf(row, options) ?? []).map(({ text }) => text)]
  } catch (error) {
    // The verdict itself reports a bad row.
    if (error instanceof BadTask) return []
    throw error
  }
}

/** `answer`, with the sentences after it in `reply` for as long as they spell one of the row's own texts. */
export function continued(answer: string, reply: string, row: Row, options: TextOptions): string {
  const start = reply.lastIndexOf(answer)
  const sentences = reply
    .slice(start, start + MAX_LINE)
    .split('\n', 1)[0]!
    .split(SENTENCE_END, 20)
  if (start < 0 || sentences.length < 2) return answer
  const known = new Set(knownTexts(row, options).flatMap((text) => (SENTENCE_END.test(text) ? normalize(text) : [])))
  const readings = known.size === 0 ? [] : sentences.map((_, at) => sentences.slice(0, at + 1).join(' '))
  return readings.findLast((text) => text.length > answer.length + 1 && known.has(normalize(text))) ?? answer
}
