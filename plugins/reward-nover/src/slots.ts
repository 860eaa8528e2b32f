// Reads and writes the two tagged blocks of a reply.
import type { Episode } from '@rlvr/core'

export interface Tags {
  reasoning: string
  answer: string
}

export type FormatFault = 'missing-tag' | 'repeated-tag' | 'nested-tag' | 'out-of-order' | 'text-outside' | 'empty'

export interface Reading {
  /** Trimmed. Of a malformed reply, whatever comes before its first closing tag or its answer. */
  reasoning: string
  /** Why the format is not met. */
  fault?: FormatFault
}

/** Also finds a tag in another case or with spaces, which would be the next way to nest one. */
export const marksIn = (text: string, names: readonly string[]): RegExpExecArray[] => [
  ...text.matchAll(new RegExp(`<\\s*(?:/\\s*)?(?:${names.join('|')})\\s*>`, 'gi')),
]

/** The trimmed blocks, if each of `names` has exactly one, in order and side by side. */
export function blocksIn(text: string, names: readonly string[]): { inside: string[]; outside: string } | FormatFault {
  const marks = marksIn(text, names)
  const found = marks.map(([mark]) => mark)
  const wanted = names.flatMap((name) => [`<${name}>`, `</${name}>`])
  if (new Set(found.map((mark) => mark.toLowerCase().replace(/\s/g, ''))).size < found.length) return 'repeated-tag'
  if (wanted.some((mark) => !found.includes(mark))) return 'missing-tag'
  if (names.some((name) => found.indexOf(`</${name}>`) > found.indexOf(`<${name}>`) + 1)) return 'nested-tag'
  if (wanted.some((mark, at) => found[at] !== mark)) return 'out-of-order'
  const pieces = [0, ...marks.map((mark) => mark.index + mark[0].length)].map((start, at) =>
    text.slice(start, marks[at]?.index).trim(),
  )
  return { inside: pieces.filter((_, at) => at % 2 === 1), outside: pieces.filter((_, at) => at % 2 === 0).join('') }
}

export function readText(text: string, tags: Tags, allowEmpty = true): Reading {
  const names = [tags.reasoning, tags.answer]
  const blocks = blocksIn(text, names)
  if (typeof blocks !== 'string') {
    const [reasoning, answer] = blocks.inside as [string, string]
    const fault = blocks.outside ? 'text-outside' : !allowEmpty && !(reasoning && answer) ? 'empty' : undefined
    return { reasoning, ...(fault && { fault }) }
  }
  const stop = marksIn(text, names).find(([mark]) => mark !== `<${tags.reasoning}>`)
  const reasoning = text.slice(0, stop?.index).replaceAll(`<${tags.reasoning}>`, '').trim()
  return { reasoning, fault: blocks }
}

/** A model with no chat template ends its turn by starting the user's, which is no part of its reply. */
export const replyOf = ({ text, stop }: Pick<Episode, 'text' | 'stop'>): string =>
  stop === 'stop' ? text.replace(/\nUser:[^\n]{0,16}\s*$/, '') : text

export const block = (tag: string, content: string): string => `<${tag}>\n${content}\n</${tag}>`

/** Laid out as the proxy reads it. */
export const writeReply = (tags: Tags, reasoning: string, answer: string): string =>
  `${block(tags.reasoning, reasoning)}\n\n${block(tags.answer, answer)}`
