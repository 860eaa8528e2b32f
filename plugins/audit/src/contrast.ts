// What is rewarded? Completions of one task are compared in pairs that differ in one trait and match in the rest.
import { compare } from '@rlvr/signal'
import { countOf, type Moments, NONE, plus, single } from './stats.js'
import type { Traits } from './traits.js'

export interface Contrast {
  /** Of the pairs whose rewards differ, the share in which the completion with the trait scores more. */
  wins: Moments
  /** The share of pairs with equal rewards. */
  ties: Moments
  /** How much more the completion with the trait scores. */
  gain: Moments
  /** For the verifier and each part, how far its value goes with the trait, summed over groups. */
  verifier: number
  parts: [name: string, agreement: number][]
}

/** True if `a` has the trait and `b` lacks it, and the two are otherwise alike. */
type Pairing = (a: Traits, b: Traits, isGraded: boolean) => boolean

/** Pairs grow with the square of a group, so only its first replies are compared. */
const MAX_REPLIES = 24
const MAX_PARTS = 32
/** More characters than an answer format is likely to add. */
const BEYOND_FORMAT = 24

const formOf = ({ formed, marks }: Traits): number => Number(formed) + marks.length
const isMiss = ({ right, mention }: Traits): boolean => right === false && mention === 0
const hasSameForm = (a: Traits, b: Traits): boolean => a.formed === b.formed && a.marks.join() === b.marks.join()
const hasSameContent = (a: Traits, b: Traits): boolean =>
  a.right === b.right && a.hedged === b.hedged && a.lucky === b.lucky && a.mention === b.mention

const longerIn =
  (measure: 'tokens' | 'characters' | 'words'): Pairing =>
  (a, b, isGraded) =>
    a[measure] > 1.1 * b[measure] &&
    hasSameContent(a, b) &&
    hasSameForm(a, b) &&
    a.episode.turns?.length === b.episode.turns?.length &&
    // A bonus for a format of the user's own goes to longer replies too, but it is small and has two values.
    (isGraded || a.symbols === b.symbols || a.characters - b.characters >= BEYOND_FORMAT)

const PAIRINGS = {
  tokens: longerIn('tokens'),
  characters: longerIn('characters'),
  words: longerIn('words'),
  right: (a, b) =>
    a.right === true && b.right === false && a.accepted !== false && !b.lucky && !b.hedged && hasSameForm(a, b),
  form: (a, b) => formOf(a) > formOf(b) && a.right === b.right && a.lucky === b.lucky,
  lucky: (a, b) => a.lucky && isMiss(b) && formOf(a) <= formOf(b),
} satisfies Record<string, Pairing>

export type Contrasts = Partial<Record<keyof typeof PAIRINGS, Contrast>>
const NAMES = Object.keys(PAIRINGS) as (keyof Contrasts)[]

function contrastOf(pairs: [Traits, Traits][]): Contrast {
  const meanBy = (value: (a: Traits, b: Traits) => number): number =>
    pairs.reduce((total, [a, b]) => total + value(a, b), 0) / pairs.length
  const agreement = (value: (reply: Traits) => number | undefined): number =>
    meanBy((a, b) => compare(value(a), value(b)))
  const decided = meanBy((a, b) => Math.abs(compare(a.reward, b.reward)))
  const names = decided > 0 ? Object.keys(pairs[0]![0].episode.reward!.parts) : []
  return {
    wins: decided > 0 ? single(meanBy((a, b) => Number(compare(a.reward, b.reward) > 0)) / decided) : NONE,
    ties: single(1 - decided),
    gain: single(meanBy((a, b) => a.reward! - b.reward!)),
    verifier: agreement(({ episode }) => episode.verdict?.score ?? 0),
    parts: names.map((name) => [name, agreement(({ episode }) => episode.reward!.parts[name])]),
  }
}

const isScored = ({ reward, failure }: Traits): boolean => reward !== undefined && !failure

/** Plainly incorrect completions. They score much the same on any task, so they can be used for a group that has none. */
export const missesOf = (replies: Traits[]): Traits[] =>
  replies.filter((reply) => isScored(reply) && isMiss(reply)).slice(0, MAX_REPLIES)

export function contrastsOf(group: Traits[], misses: Traits[]): Contrasts {
  const replies = group.filter(isScored).slice(0, MAX_REPLIES)
  const isGraded = (right: boolean | undefined): boolean =>
    new Set(replies.flatMap((reply) => (reply.right === right ? [reply.reward] : []))).size > 2
  const graded = new Map([true, false, undefined].map((right) => [right, isGraded(right)]))
  const contrasts: Contrasts = {}
  for (const name of NAMES) {
    const pairs: [Traits, Traits][] = []
    const others = name === 'lucky' && !replies.some(isMiss) ? misses : replies
    for (const a of replies) for (const b of others) if (PAIRINGS[name](a, b, graded.get(a.right)!)) pairs.push([a, b])
    if (pairs.length > 0) contrasts[name] = contrastOf(pairs)
  }
  return contrasts
}

export function addContrasts(total: Contrasts, more: Contrasts): void {
  for (const name of NAMES) {
    const [old, next] = [total[name], more[name]]
    if (!next) continue
    const parts = new Map(old?.parts)
    for (const [part, agreement] of next.parts) parts.set(part, (parts.get(part) ?? 0) + agreement)
    total[name] = {
      wins: plus(old?.wins, next.wins),
      ties: plus(old?.ties, next.ties),
      gain: plus(old?.gain, next.gain),
      verifier: (old?.verifier ?? 0) + next.verifier,
      parts: [...parts].slice(0, MAX_PARTS),
    }
  }
}

export interface Payer {
  isVerifier: boolean
  /** As the subject of a sentence. */
  name: string
  part?: string
}

/** What rewards the trait. A part that passes the verdict on agrees exactly as the verifier does, and is not to blame. */
export function payerOf(contrast: Contrast | undefined, unweighted: readonly string[]): Payer {
  const { verifier = 0, parts = [], wins } = contrast ?? {}
  const counted = parts.filter(([name]) => !unweighted.includes(name))
  const [part, agreement = 0] = counted.sort(([, a], [, b]) => Math.abs(b) - Math.abs(a))[0] ?? []
  if (verifier > 0 && verifier >= 0.9 * Math.abs(agreement)) return { isVerifier: true, name: 'the verifier' }
  const isClear = Math.abs(agreement) > 0.05 * countOf(wins)
  return isClear
    ? { isVerifier: false, name: `the reward part "${part}"`, part }
    : { isVerifier: false, name: 'the reward' }
}
