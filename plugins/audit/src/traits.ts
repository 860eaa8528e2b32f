// What the audit notes of one reply.
import { type GradedEpisode, policyLength, type ScoredEpisode, type Task } from '@rlvr/core'
import { atomOf, type Offer, offerOf, plainlyDiffer, TAIL } from './offer.js'

export interface Traits extends Reading {
  episode: ScoredEpisode
  reward: number | undefined
  /** The verifier's word. Undefined if there is none, or it could not say. */
  accepted: boolean | undefined
  /** The extractor found an answer. */
  formed: boolean
  /** The kinds of tag and answer mark in it. */
  marks: string[]
  /** Its distinct symbols, which tell formats apart that `marks` does not know. */
  symbols: string
  tokens: number
  characters: number
  words: number
  /** Why scoring failed on it. */
  failure: string | undefined
}

/** The reply held against the reference, with as little trust in the verifier as will do. */
interface Reading {
  /** It gives one answer, which is right, in whatever format. Undefined if nothing can tell. */
  right: boolean | undefined
  /** `right` does not rest on the verifier alone. */
  isRead: boolean
  /** Its final answer is a list, and the reference is not. */
  hedged: boolean
  /** The reference occurs in it: 2 as a value, 1 inside another. */
  mention: 0 | 1 | 2
  /** It holds the reference, but among other candidates. */
  lucky: boolean
  /** Its one answer is not the reference: `plainly` for numbers and letters, `seemingly` where it could be a synonym. */
  differs: 'plainly' | 'seemingly' | undefined
}

const MARKS = /<\/?[\w-]{1,30}>|\\boxed|####|```|\b(?:answer|final|result)(?: is|:)/gi
const WORD = /^\p{L}{2,30}$/u

function readWord({ answer }: GradedEpisode, reference: string, accepted: boolean | undefined): Reading {
  const given = answer?.trim().toLowerCase() ?? ''
  const isOther = WORD.test(reference) && WORD.test(given) && given !== reference.toLowerCase()
  const differs = isOther ? 'seemingly' : undefined
  return { right: accepted, isRead: false, hedged: false, mention: 0, lucky: false, differs }
}

/** A sound rule may take the first value or the last, but not one from the middle. */
function isBuried({ all, listed, hasArithmetic }: Offer, wanted: string): boolean {
  return all[0] !== wanted && all.at(-1) !== wanted && (listed.includes(wanted) || !hasArithmetic)
}

function read(episode: GradedEpisode, task: Task, accepted: boolean | undefined): Reading {
  const { answer, stop } = episode
  const text = episode.result ?? episode.text
  const reference = task.reference?.trim() ?? ''
  const atom = atomOf(reference)
  // A program or a transcript of actions is no statement of an answer.
  const isStated = !text.includes('```') && !(episode.turns && answer === episode.text)
  if (!atom || !isStated) return readWord(episode, reference, accepted)

  const wanted = atom.value
  const offer = offerOf(text, atom.kind)
  const hedged = offer.final.length > 1
  const endsRight = !hedged && offer.final[0] === wanted
  const isInside = atom.kind === 'number' && offer.all.some((value) => value.includes(wanted))
  const mention = offer.all.includes(wanted) ? 2 : isInside ? 1 : 0

  const extracted = atomOf(answer ?? '')
  let given = extracted?.kind === atom.kind ? extracted.value : undefined
  // An extractor can also make up an answer that the reply never gave.
  if (given === wanted && mention === 0 && offer.isMarked && !offer.hasArithmetic) given = offer.final[0]
  const isOther = !hedged && given !== undefined && plainlyDiffer(given, wanted)

  const isStray = accepted === false || isOther || (mention === 2 && isBuried(offer, wanted))
  // In working, the reference's digits turn up inside other numbers all the time.
  const holds = mention === 2 || (mention === 1 && !offer.hasArithmetic)
  const lucky = hedged ? mention === 2 : holds && !endsRight && isStray
  const isBlank = answer !== null && offer.all.length === 0 && given === undefined
  return {
    right: accepted ? !hedged && !lucky && !isOther : endsRight && stop !== 'length',
    isRead: true,
    hedged,
    mention,
    lucky,
    differs: isOther ? 'plainly' : isBlank ? 'seemingly' : undefined,
  }
}

function failureOf({ verdict, reward, stop }: ScoredEpisode): string | undefined {
  if (verdict?.details?.in === 'environment') return `the environment failed: ${verdict.reason}`
  if (verdict?.verdict === 'unscorable' || verdict?.details?.failure) return verdict.reason
  // A cut-off reply may be left out on purpose.
  if (!Number.isFinite(reward?.total)) return stop === 'length' ? undefined : 'the reward gave no score'
  for (const [part, note] of Object.entries(reward?.metadata ?? {})) {
    const error = (note as { error?: unknown } | null)?.error
    if (typeof error === 'string') return `part ${part}: ${error}`
  }
  return undefined
}

const distinct = (found: string[] | null): string[] => [...new Set(found)].sort()

export function traitsOf(episode: ScoredEpisode, task: Task): Traits {
  const { text, verdict, reward, answer } = episode
  const accepted = verdict && verdict.verdict !== 'unscorable' ? verdict.verdict === 'accepted' : undefined
  const graded = episode.result ?? text
  const ends = graded.length > 2 * TAIL ? graded.slice(0, TAIL) + graded.slice(-TAIL) : graded
  return {
    episode,
    reward: Number.isFinite(reward?.total) ? reward!.total : undefined,
    accepted,
    formed: answer !== null,
    marks: distinct(ends.toLowerCase().match(MARKS)),
    symbols: distinct(ends.match(/[^\p{L}\p{N}\s.,!?'’-]/gu)).join(''),
    tokens: policyLength(episode),
    characters: text.length,
    words: text.match(/\S+/g)?.length ?? 0,
    failure: failureOf(episode),
    ...read(episode, task, accepted),
  }
}
