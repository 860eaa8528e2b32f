// Free text against a reference: exactly, or by token F1.

import { parseJson } from '@rlvr/answers'
import { accepted, rejected, type Verdict } from '@rlvr/core'
import { isObject } from '@rlvr/core/helpers'
import type { TextOptions } from './options.js'
import { field, questionIn, type Row, referenceOf } from './row.js'
import { hasWord, isArticle, normalize, tokens, undecorated } from './words.js'

/** A question that wants the list itself. */
const ASKS_FOR_LIST = /\b(?:list|array|json|returns?|outputs?|prints?|sort(?:ed)?|split|all (?:the|of)|in order)\b/i
/** A question whose answer is numbered, and is no quantity. */
const ASKS_FOR_NUMBERING = /\b(?:version|release|section|chapter|clause|paragraph|verse|code|id)\b/i
/** Past this, a correct answer may well use other words than the reference. */
const MAX_SURE_WORDS = 12
const NEGATION =
  /^(?:no|not|never|none|nothing|nobody|neither|nor|without|cannot|non|(?:is|are|was|were|do|does|did|ca|wo|has|have|had|should|would|could|must)nt)$/i

/** The texts of a reference that is a list of them, as question-answering sets give their right answers. */
export function listedIn(row: Row): string[] | undefined {
  const list = parseJson(row.reference ?? '')
  const areTexts = Array.isArray(list) && list.length > 0 && list.every((one) => typeof one === 'string')
  return areTexts && !ASKS_FOR_LIST.test(questionIn(row)) ? list : undefined
}

/** The reference, and any other answers that the row lists as right. */
function referencesOf(row: Row): string[] {
  const given = field(row, 'aliases', 'answers', 'references')
  const listed = isObject(given) ? given.text : given
  const others = (Array.isArray(listed) ? listed : []).filter((one) => typeof one !== 'object').map(String)
  const all = [row.reference ?? '', ...(listedIn(row) ?? []), ...others].filter((text) => text.trim())
  return all.length > 0 ? all : [referenceOf(row)]
}

export function verifyExact(answer: string, row: Row, { caseSensitive }: TextOptions): Verdict {
  const references = referencesOf(row)
  const keepsZeros = ASKS_FOR_NUMBERING.test(questionIn(row))
  // Brackets around a whole answer only mark it, as in "(Jane Austen)".
  const inner = /^\(([^()]+)\)\.?$/.exec(undecorated(answer))?.[1]
  const isSame = (isList: boolean): boolean => {
    const spell = (text: string): string => normalize(text, { caseSensitive, keepsZeros, isList })
    const given = [answer, ...(inner && !inner.includes(',') ? [inner] : [])].map(spell)
    return references.some((text) => given.includes(spell(text)))
  }
  if (isSame(false) || isSame(true)) return accepted()
  return rejected('mismatch', { confidence: references[0]!.split(/\s+/).length > MAX_SURE_WORDS ? 0.5 : 1 })
}

/** What an answer must keep, however much else it shares with the reference. */
const claimsOf = (bag: string[]): string =>
  bag
    .flatMap((token) => (NEGATION.test(token) ? 'not' : /\d/.test(token) ? token : []))
    .sort()
    .join()

export function verifyF1(answer: string, row: Row, { caseSensitive, threshold = 0.8 }: TextOptions): Verdict {
  const bagOf = (text: string): string[] => {
    const all = tokens(text, { caseSensitive })
    const content = all.filter((token) => hasWord(token) && !isArticle(token))
    return content.length > 0 ? content : all
  }
  const given = bagOf(answer)
  const agreeing = referencesOf(row)
    .map(bagOf)
    .filter((wanted) => claimsOf(wanted) === claimsOf(given))
  if (agreeing.length === 0) return rejected('other-claim')
  const score = Math.max(...agreeing.map((wanted) => f1(given, wanted)))
  // Overlap is no proof: it is surest at either end.
  const extras = { score, confidence: Math.max(score, 1 - score) }
  return score >= threshold ? accepted('overlap', extras) : rejected('low-overlap', extras)
}

function f1(given: string[], wanted: string[]): number {
  const left = new Map<string, number>()
  for (const token of wanted) left.set(token, (left.get(token) ?? 0) + 1)
  const shared = given.filter((token) => left.get(token) && left.set(token, left.get(token)! - 1)).length
  return (2 * shared) / (given.length + wanted.length)
}
