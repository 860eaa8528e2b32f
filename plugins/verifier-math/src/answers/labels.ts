// Answers that are names, not quantities: a choice, a time of day, a word. They are compared as tokens.

import type { Token } from '../syntax/token.js'
import { FILLERS, SAYINGS, setOf } from '../syntax/vocabulary.js'
import type { Value } from './values.js'

export interface Choice {
  letter: string
  /** Whether it is plainly an option, and not a variable. */
  marked: boolean
  /** What follows, as the 12 in `(B) 12`. */
  rest: Token[]
}

const CHOICE_WORDS = setOf('option choice letter')

export const spell = (tokens: readonly Token[]): string =>
  tokens
    .map(({ text }) => text)
    .join(' ')
    .replace(/(?<=\d) (?:st|nd|rd|th)\b/g, '')

/** Reads `B`, `(B)`, `option B`, `B) 12` or `(B) 12`. Anything that names a second option is no choice. */
export function choiceOf(tokens: readonly Token[]): Choice | undefined {
  let start = 0
  while (tokens[start]?.kind === 'word' && (FILLERS.has(tokens[start]!.text) || CHOICE_WORDS.has(tokens[start]!.text)))
    start++
  const match = /^(?:[([] ([A-Ja-j]) [)\]] (?:[.:] )?|([A-J]|[a-j](?= \)| $)) (?:[).:] |$))/.exec(
    `${spell(tokens.slice(start, start + 5))} `,
  )
  if (!match) return undefined
  const letter = (match[1] ?? match[2])!
  const length = match[0].split(' ').length - 1
  const rest = tokens.slice(start + length)
  if (/(?:^|[(,/&] |\b(?:or|and) )[A-J](?: [),.:]|$| or| and)|(?:^| )[A-J] \)|^(?:or|and|,)/.test(spell(rest)))
    return undefined
  // "(a)(b)" and "(a) + 1" are formulas.
  if (rest.length > 0 && /[a-j]/.test(letter) && !rest[0]!.spaced) return undefined
  return { letter: letter.toUpperCase(), marked: length > 1 || start > 0 || /[A-E]/.test(letter), rest }
}

/** Minutes past midnight, and whether the half of the day is known. */
function timeOf(tokens: readonly Token[]): { minutes: number; sure: boolean } | undefined {
  if (tokens.length > 8) return undefined
  const text = tokens
    .map((token) => token.text)
    .join('')
    .toLowerCase()
  const [, hours, minutes, half] = /^(\d\d?)(?::([0-5]\d))?(?:([ap])\.?m|o'clock)?$/.exec(text) ?? []
  if (!hours || (!half && !minutes && !text.endsWith('clock')) || Number(hours) > (half ? 12 : 23)) return undefined
  const hour = half ? (Number(hours) % 12) + (half === 'p' ? 12 : 0) : Number(hours)
  return { minutes: hour * 60 + Number(minutes ?? 0), sure: half !== undefined || hour > 12 }
}

/** The letters of an answer that is all words, in lower case and without a leading article. */
function phraseOf(tokens: readonly Token[]): string | undefined {
  const inPhrase = ({ kind, text }: Token, at: number): boolean =>
    kind === 'word' || kind === 'name' || /^['."!]$/.test(text) || (text === '-' && tokens[at - 1]?.kind === 'word')
  if (!tokens.every(inPhrase)) return undefined
  const words = tokens.filter(({ kind }) => kind !== 'sign').map(({ text }) => text.toLowerCase())
  const start = tokens.findIndex(({ text }, at) => !(FILLERS.has(text.toLowerCase()) && tokens[at + 1]?.spaced))
  const phrase = words.slice(start).join('')
  return SAYINGS.get(phrase) ?? phrase
}

/** The verdict on words and times of day, or undefined if the two are neither. */
export function sameLabel(got: Token[], want: Token[]): boolean | undefined {
  const [now, then] = [timeOf(got), timeOf(want)]
  if (now && then && (now.sure || then.sure))
    return (now.minutes - then.minutes) % (now.sure && then.sure ? 1440 : 720) === 0
  if (![...got, ...want].some(({ kind }) => kind === 'word')) return undefined
  const phrase = phraseOf(want)
  return phrase && phrase === phraseOf(got) ? true : undefined
}

/** Digits such as 1A mean nothing without their base, so the reference lends it. */
export function sameDigits(tokens: Token[], want: Value): boolean {
  if (want.kind !== 'words' || !want.unit) return false
  const digits = spell(tokens).replace(/[ {}]/g, '').toLowerCase()
  return digits === want.text || digits === want.unit.name.replace('base ', `${want.text}_`)
}
