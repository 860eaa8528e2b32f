import type { AnswerKind, Extraction } from '@rlvr/core'
import { type FormatName, formats } from './formats.js'
import { none, some } from './found.js'

export interface ExtractOptions {
  format?: FormatName | undefined
  lenient?: boolean | undefined
  kind?: AnswerKind | undefined
  truncated?: boolean | undefined
}

/** The final answer of a reply, or the reason why it has none. */
export function extractAnswer(reply: string, options: ExtractOptions = {}): Extraction {
  const { format = 'boxed', lenient = false, kind = 'math' } = options
  const closed = reply.lastIndexOf('</think>')
  const text = closed < 0 ? reply : reply.slice(closed + '</think>'.length)
  if (text.includes('<think>')) return none('unfinished-thinking')
  const strict = formats[format].read(text)
  if (strict || !lenient) return strict ?? none('no-answer')
  if (kind === 'reply') return some(text)
  for (const name of ['boxed', 'tags', 'hashes', 'line'] as const) {
    const found = formats[name].read(text)
    if (found) return found
  }
  return kind === 'text' ? some(text) : (formats.number.read(text) ?? none('no-answer'))
}
