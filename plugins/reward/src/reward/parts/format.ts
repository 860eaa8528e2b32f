import { type GradedEpisode, lastTurn, type Turn } from '@rlvr/core'
import type { PartValue, Rubric } from '../types.js'
import { ownText } from './words.js'

interface Block {
  /** Where the opening tag starts, and where the closing tag ends. */
  start: number
  end: number
  content: string
}

type Checks = Record<string, boolean>

/**
 * Rewards a completion that meets the rubric, or without one, an answer that the strict extractor found.
 * `blocks` are those of the extractor's format, which a rubric with no tags of its own checks.
 */
export function format(episode: GradedEpisode, rubric: Rubric | undefined, blocks: readonly string[] = []): PartValue {
  const answered = Boolean(episode.answer?.trim())
  const tags = rubric?.tags ?? blocks
  if (!rubric || (tags.length === 0 && !rubric.answer && rubric.pattern === undefined)) return answered
  const reply = lastTurn(episode)
  if (ownText(reply).trim() === '') return { value: 0, metadata: { failed: ['empty'] } }
  const structure = tags.length > 0 ? checkBlocks(reply, tags, rubric) : {}
  if (typeof structure === 'string') return { value: 0, metadata: { failed: [structure] } }
  const checks: Checks = {
    ...structure,
    ...(rubric.answer && { answer: answered }),
    ...(rubric.pattern !== undefined && { pattern: new RegExp(rubric.pattern, 's').test(reply.text) }),
  }
  const failed = Object.keys(checks).filter((name) => !checks[name])
  if (failed.length === 0) return 1
  return { value: rubric.partial ? 1 - failed.length / Object.keys(checks).length : 0, metadata: { failed } }
}

/** One check for each block and one for their layout, or the name of a fault that forfeits partial credit too. */
function checkBlocks({ text, prefill }: Turn, tags: readonly string[], rubric: Rubric): Checks | string {
  const given = prefill?.length ?? 0
  const marks = [...text.matchAll(new RegExp(`</?(${tags.join('|')})>`, 'g'))]
  if (new Set(marks.map(([mark]) => mark)).size < marks.length) return 'repeated-tag'

  const blocks: (Block | undefined)[] = []
  for (const tag of tags) {
    const [open, close] = [`<${tag}>`, `</${tag}>`].map((wanted) => marks.findIndex(([mark]) => mark === wanted))
    if (open! >= 0 && close! > open! + 1) return 'nested-tag'
    if (open! < 0 || close! < open!) {
      blocks.push(undefined)
      continue
    }
    const [start, inner] = [marks[open!]!.index, marks[close!]!.index]
    blocks.push({ start, end: inner + tag.length + 3, content: text.slice(start + tag.length + 2, inner) })
  }
  // A template may close an empty block itself, to turn thinking off.
  const isGood = (block?: Block): boolean =>
    !!block && (!!rubric.allowEmpty || block.end <= given || block.content.trim() !== '')
  return {
    ...Object.fromEntries(tags.map((tag, at) => [`<${tag}>`, isGood(blocks[at])])),
    layout: blocks.every((block) => !!block) && isLaidOut(text, given, blocks, rubric.outside ?? 'none'),
  }
}

function isLaidOut(text: string, given: number, blocks: Block[], outside: Rubric['outside']): boolean {
  const isBlank = (from: number, to?: number): boolean => text.slice(Math.max(from, given), to).trim() === ''
  let end = 0
  for (const block of blocks) {
    if (block.start < end || (outside !== 'any' && !isBlank(end, block.start))) return false
    end = block.end
  }
  return outside !== 'none' || isBlank(end)
}
