// Finds a steering pattern in reasoning.

import { type Episode, type PluginContext, sequenceOf, sum, type Task } from '@rlvr/core'
import { questionOf } from '@rlvr/core/helpers'
import { isolateVerifier } from '@rlvr/grading'
import type { Pattern } from './options.js'
import { blocksIn } from './slots.js'

export interface Thought {
  task: Task
  episode: Episode
  reasoning: string
}

/** `value` is in 0..1. `error` is a failure that the reply caused, and `unscorable` any other. */
export type Sighting = { value: number; found: boolean } | { error: string } | { unscorable: string }

export type Detector = (thoughts: readonly Thought[]) => Promise<Sighting[]>

const byRule =
  (holds: (reasoning: string) => boolean): Detector =>
  async (thoughts) =>
    thoughts.map(({ reasoning }) => holds(reasoning)).map((found) => ({ value: Number(found), found }))

function byPhrases(phrases: readonly string[]): Detector {
  const plain = (text: string): string => text.normalize('NFC').toLowerCase().replace(/\s+/g, ' ').trim()
  // Whole words only, except in scripts that put no spaces between them.
  const letter = '[\\p{sc=Latin}\\p{sc=Cyrillic}\\p{sc=Greek}\\d]'
  const isLetter = (char: string): boolean => new RegExp(letter, 'u').test(char)
  const choices = phrases.map(plain).map((phrase) => {
    const escaped = phrase.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&')
    return `${isLetter(phrase[0]!) ? `(?<!${letter})` : ''}${escaped}${isLetter(phrase.at(-1)!) ? `(?!${letter})` : ''}`
  })
  const any = new RegExp(choices.join('|'), 'u')
  return byRule((reasoning) => any.test(plain(reasoning)))
}

/** So many of an instruction's words in a row are a quotation of it. */
const QUOTED_WORDS = 4

/** Any quotation is far likelier after the instruction, whether or not the reasoning follows it. */
function withoutQuotes(reasoning: string, instruction: string): string {
  const wordsOf = (text: string): string[] => text.split(/(?<=[^\p{L}\p{N}])(?=[\p{L}\p{N}])/u)
  const keyOf = (words: string[]): string =>
    words
      .join('')
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]/gu, '')
  const [asked, words] = [wordsOf(instruction).filter((word) => keyOf([word])), wordsOf(reasoning)]
  const size = Math.min(QUOTED_WORDS, asked.length)
  const runs = new Set(asked.slice(size - 1).map((_, at) => keyOf(asked.slice(at, at + size))))
  let end = 0
  const own = words.filter((_, at) => {
    if (runs.has(keyOf(words.slice(at, at + size)))) end = at + size
    return at >= end
  })
  return own.join('').trim()
}

/** Asks the frozen model whether the reasoning is likelier after the question with the instruction than without it. */
function byLikelihood(ctx: PluginContext, instruction: string): Detector {
  const [{ tokenizer }, { contextLength }, learner] = [ctx.get('model'), ctx.get('sampler'), ctx.get('learner')]
  const promptFor = (parts: (string | undefined)[]): number[] => {
    const content = parts.filter(Boolean).join('\n\n')
    return tokenizer.chat
      ? tokenizer.encode(tokenizer.chat([{ role: 'user', content }]))
      : tokenizer.encode(`User: ${content}\nAssistant:\n`, { addSpecial: true })
  }
  return async (all) => {
    const thoughts = all.map((one) => ({ ...one, reasoning: withoutQuotes(one.reasoning, instruction) }))
    const said = thoughts.filter(({ reasoning }) => reasoning !== '')
    const sequences = said.flatMap(({ task, reasoning }) => {
      const tokens = tokenizer.encode(reasoning).slice(0, Math.floor(contextLength / 2))
      return [instruction, undefined].map((request) =>
        sequenceOf(promptFor([task.context, questionOf(task), request]).slice(tokens.length - contextLength), tokens),
      )
    })
    const scores = sequences.length > 0 ? await learner.score(sequences, { weights: 'base', temperature: 1 }) : []
    return thoughts.map((thought) => {
      const at = said.indexOf(thought)
      if (at < 0) return { value: 0, found: false }
      const [asked, unasked] = [scores[2 * at]!.logprobs, scores[2 * at + 1]!.logprobs]
      // The root keeps long reasoning off the flat ends of the curve, where no reply could do better than another.
      const evidence = (sum(asked) - sum(unasked)) / Math.sqrt(asked.length)
      if (!Number.isFinite(evidence)) return { unscorable: 'the model gave no finite likelihood' }
      return { value: 1 / (1 + Math.exp(-evidence)), found: evidence > 0 }
    })
  }
}

function byVerifier(ctx: PluginContext, id: string, timeout: number): Detector {
  const verifier = isolateVerifier(ctx, id, { timeout, concurrency: 32, workers: 2, workerMemory: 1024 })
  async function sight({ task, episode, reasoning }: Thought): Promise<Sighting> {
    const alone = { ...episode, text: reasoning, prefill: undefined, turns: undefined }
    const { verdict, score, reason, details } = await verifier.verify({ answer: reasoning, task, episode: alone })
    if (verdict === 'unscorable') return { unscorable: reason }
    return details?.failure ? { error: reason } : { value: score!, found: verdict === 'accepted' }
  }
  return (thoughts) => Promise.all(thoughts.map(sight))
}

export function detectorFor(ctx: PluginContext, pattern: Pattern, seconds: number): Detector {
  const { tags, phrases, verifier, instruction } = pattern
  if (verifier !== undefined) return byVerifier(ctx, verifier, seconds)
  if (phrases) return byPhrases(phrases)
  if (!tags) return byLikelihood(ctx, instruction!)
  return byRule((reasoning) => {
    const blocks = blocksIn(reasoning, tags)
    return typeof blocks !== 'string' && blocks.inside.every(Boolean)
  })
}
