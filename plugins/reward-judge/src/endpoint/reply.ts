// Reads a chat completion: its text, its verdict, and the probability of the verdict's token.
import { sum } from '@rlvr/core'
import { HttpError } from '@rlvr/http'
import type { Failure, Ruling, Writing } from '../judge.js'

interface Token {
  token: string
  logprob: number
  top_logprobs?: unknown
}

export interface Choice extends Writing {
  tokens: Token[]
}

const OPENING =
  /^[\s*_`"'#>[(]{0,20}(?:(?:final )?(?:verdict|answer)[\s*_]{0,4}:[\s*_`"']{0,8})?(yes|no)(?![\p{L}\p{N}])/iu
const BOTH = /^[\s*_`"']{0,4}(?:[/|,]|or\b|and\b)?[\s*_`"']{0,4}(yes|no)(?![\p{L}\p{N}]| \p{L})/iu

const isToken = (value: Partial<Token> | null): value is Token =>
  typeof value?.token === 'string' && typeof value.logprob === 'number'

const tokensIn = (value: unknown): Token[] => (Array.isArray(value) && value.every(isToken) ? value : [])

export function readChoice(json: unknown): Choice {
  type Given = { message?: Record<string, unknown>; finish_reason?: unknown; logprobs?: { content?: unknown } }
  const choice = (json as { choices?: (Given | null)[] } | null)?.choices?.[0]
  if (typeof choice?.message !== 'object' || choice.message === null)
    throw new HttpError('bad-reply', 'sends something other than a chat completion')
  const content = choice.message.content ?? ''
  const text = Array.isArray(content)
    ? content.map((part) => (part?.type === 'text' ? part.text : '')).join('')
    : content
  if (typeof text !== 'string') throw new HttpError('bad-reply', 'sends a message that is not text')
  return { text, cutOff: choice.finish_reason === 'length', tokens: tokensIn(choice.logprobs?.content) }
}

/** Where the text after any thinking starts. */
export function afterThinking(text: string): number {
  const closed = text.lastIndexOf('</think>')
  const start = closed < 0 ? 0 : closed + '</think>'.length
  return text.includes('<think>', start) ? text.length : start
}

/** Only the first word counts: a later one may be quoted from the reply under judgement. */
function findVerdict(text: string): { yes: boolean; start: number; end: number } | undefined {
  const from = afterThinking(text)
  const [opening, word] = OPENING.exec(text.slice(from)) ?? []
  if (!opening || !word) return undefined
  const end = from + opening.length
  const rest = text.slice(end, end + 20)
  const isProse = word !== word.toUpperCase() && /^ \p{L}/u.test(rest)
  const isBoth = (BOTH.exec(rest)?.[1] ?? word).length !== word.length
  return isProse || isBoth ? undefined : { yes: word.length === 3, start: end - word.length, end }
}

export const isSilent = ({ text }: Choice): boolean => text.slice(afterThinking(text)).trim() === ''

/** False if more tokens could change the verdict. A cut-off "No, wait" may be the start of thinking that has no tag. */
export function isSettled(choice: Choice): boolean {
  const { text, cutOff } = choice
  if (!cutOff) return !isSilent(choice)
  const found = findVerdict(text)
  return !!found && /^(YES|NO)\W/.test(text.slice(found.start))
}

/** A server lists only a rival's first token, and some tokenizers split a capital verdict, as into "Y" and "ES". */
const verdictOfRival = (token: string): boolean | undefined =>
  /^\s?(YE?|N)$/.test(token) ? token.includes('Y') : findVerdict(token)?.yes

/** The probabilities of the verdict and of the other one, each in all its spellings. */
function massesOf(tokens: Token[], yes: boolean): [own: number, other: number] | undefined {
  const found = findVerdict(tokens.map(({ token }) => token).join(''))
  if (found?.yes !== yes) return undefined
  let at = 0
  const word = tokens.filter(({ token }) => {
    at += token.length
    return at > found.start && at - token.length < found.end
  })
  const drawn = Math.exp(sum(word.map(({ logprob }) => logprob)))
  const rivals = tokensIn(word[0]!.top_logprobs).filter(({ token }) => token !== word[0]!.token)
  const massOf = (verdict: boolean): number =>
    sum(rivals.map(({ token, logprob }) => (verdictOfRival(token) === verdict ? Math.exp(logprob) : 0)))
  const own = Math.min(1, drawn + massOf(yes))
  // A verdict that the server does not list is no likelier than any that it does.
  const bound = rivals.reduce((least, { logprob }) => Math.min(least, Math.exp(logprob)), 1 - own)
  return [own, massOf(!yes) || bound]
}

export function readRuling(choice: Choice, wanted: { probability: boolean; normalize: boolean }): Ruling | Failure {
  const { text, cutOff, tokens } = choice
  const found = findVerdict(text)
  if (!found) {
    const fix = cutOff ? '. If it thinks first, raise the option "maxTokens"' : ''
    return { failure: 'unclear', problem: `it says ${JSON.stringify(text.slice(0, 40))}, not YES or NO${fix}` }
  }
  const { yes } = found
  if (!wanted.probability) return { yes }
  const masses = massesOf(tokens, yes)
  if (!masses) return { failure: 'unavailable', problem: 'it gives no logprobs for its verdict. Use "score: binary"' }
  const [own, other] = masses
  // A grammar can force the less likely verdict, and a NO must still not score more than a YES.
  return { yes, probability: wanted.normalize ? Math.max(0.5, own / (own + other) || 0) : own }
}
