import { BadTask } from '@rlvr/answers'
import { accepted, rejected, type Verdict } from '@rlvr/core'
import { type Row, referenceOf } from './row.js'
import { lastSentence, normalize, statedAnswers, undecorated } from './words.js'

const meanings = new Map([
  ['yes', 'yes'],
  ['true', 'yes'],
  ['no', 'no'],
  ['false', 'no'],
  ['maybe', 'maybe'],
  ['uncertain', 'maybe'],
  ['unknown', 'maybe'],
])

export const meaningOf = (text: string): string | undefined => meanings.get(normalize(text))

const WORD = `(${[...meanings.keys()].join('|')})`
/** The word stands alone, unlike the "no" of "no doubt". */
const ALONE = `["'”’)]?(?= ?(?:$|[\\n.,;:!/(–—]|- )| (?:or|and|but|because|since|as|it|they|there|he|she|we|this|that|the)\\b)`
const OPENING = new RegExp(`^["'“‘(*_]{0,3}${WORD}[*_]?${ALONE}`, 'i')
const CLOSING = new RegExp(
  `(?:^|\\b(?:so|thus|hence|therefore|overall|in short|in conclusion)[,:]? |: )["'“*]?${WORD}["'”*]?[.!]?$`,
  'i',
)
const CANDIDATE = new RegExp(
  `(?:^|[\\n.,;:!?/(]|\\b(?:or|and|but|perhaps|actually|possibly)) ?${WORD}${ALONE}|\\b(?:or|but) (maybe)\\b`,
  'gi',
)

/** The distinct answers that the text offers. */
function offered(text: string): string[] {
  // A last word such as "the answer is no" overrules whatever was weighed before it.
  const stated = statedAnswers(text).findLast((rest) => OPENING.test(rest))
  const scope = stated ?? (OPENING.test(text) ? text : undefined)
  const first = scope === undefined ? CLOSING.exec(lastSentence(text)) : OPENING.exec(scope)
  if (!first) return []
  const others = [...(scope ?? lastSentence(text)).matchAll(CANDIDATE)].map((match) => match[1] ?? match[2]!)
  return [...new Set([first[1]!, ...others].map((word) => meanings.get(word.toLowerCase())!))]
}

export function verifyYesNo(answer: string, row: Row): Verdict {
  const reference = referenceOf(row)
  const wanted = meaningOf({ 1: 'yes', 0: 'no' }[Number(reference)] ?? reference)
  if (!wanted) throw new BadTask('bad-reference', 'The reference must be yes, no or maybe.')
  const [given, second] = offered(undecorated(answer))
  if (!given) return rejected('not-yes-or-no')
  if (second) return rejected('several-answers')
  const details = { read: given }
  return given === wanted ? accepted('match', { details }) : rejected('mismatch', { details })
}
