import type { AnswerKind, Extraction } from '@rlvr/core'
import { choose } from './choose.js'
import { lastStep } from './derivations.js'
import { type FormatName, formats } from './formats.js'
import { type Found, none, some } from './found.js'
import { isJson } from './json-values.js'
import { findBoxes, findHashes, findTags, lastMatches, type Mark, type Marks } from './marks.js'
import { finalFormula, isSentence, leadingFormula } from './prose.js'
import { sentencesOf, undecorated, WINDOW } from './sentences.js'
import { findStatements } from './statements.js'
import { isStructure, type Structure, structures } from './structures.js'

export interface ExtractOptions {
  /** The default is `boxed`. */
  format?: FormatName | undefined
  /** Takes the final answer however it is written, instead of demanding the format. */
  lenient?: boolean | undefined
  /** What to look for. The default is `math`. */
  kind?: AnswerKind | undefined
  /** The reply was cut off, so an answer that runs to its end may be incomplete. */
  cutOff?: boolean | undefined
}

type Marker = Exclude<FormatName, 'number' | Structure>

interface Reading {
  kind: AnswerKind
  lenient: boolean
  cutOff: boolean
  /** How many withdrawn answers have been passed over. */
  depth: number
}

const FINDERS: Record<Marker, (text: string, kind: AnswerKind) => Marks> = {
  boxed: findBoxes,
  tags: findTags,
  hashes: findHashes,
  line: findStatements,
}
const MARKERS = Object.keys(FINDERS) as Marker[]
const MAX_DEPTH = 3
const SPECIAL_TOKEN = /<\|\w{1,30}\|>/g
const PLAIN_NUMBER = /^-?\d{1,30}(?:\.\d{1,30})?$/
const NUMBER =
  /^(?:[a-zA-Z] ?[=≈] ?)?(?=\W{0,4}\d)([-−+]?(?:\\?[$€£])?[-−]?[\d,]*\.?\d+(?:(?: \d+)?\/\d+)?(?: ?\\?%)?(?: [a-z/]+){0,3})$/
const LABEL = /^(?:\\\w+\{|[Oo]ption )?\(?[A-J](?:[).:}]|$)/
const CONCLUSION = /^\W*(?:therefore|thus|hence|so|in conclusion|in summary|overall)\b[,:]?\s*/i

/** What a mark holds, once any box or sentence inside it is read too. */
function contentOf(text: string, mark: Mark, marker: Marker, how: Reading): Found {
  if (marker === 'boxed' || !mark.answer) return some(how.kind === 'math' ? lastStep(mark.answer) : mark.answer)
  const boxed = readMarker(mark.answer, 'boxed', how)
  if (boxed || how.kind !== 'math') return boxed ?? some(mark.answer)
  const answer = undecorated(mark.answer)
  const stated = marker === 'line' ? undefined : readMarker(answer, 'line', { ...how, cutOff: false })
  if (stated || !isSentence(answer)) return stated ?? leadingFormula(answer)
  // "Answer: First add 3 and 4. …" opens the working, so the answer is at its end.
  const opens = marker === 'line' && (!/\d/.test(answer) || text.slice(mark.start, mark.start + 16).includes(':'))
  if (opens && how.cutOff) return none('cut-off')
  return finalFormula(opens ? text.slice(mark.start) : answer) ?? some(answer)
}

/** Whether another kind of marker later gives a plainly different number as the final answer. */
function isOverruled(text: string, { answer, end }: Mark, how: Reading): boolean {
  const rest = text.slice(end, end + WINDOW)
  if (!PLAIN_NUMBER.test(answer) || !/####|<answer>|final answer/i.test(rest) || how.depth >= MAX_DEPTH) return false
  const later = readMarkers(rest, { ...how, depth: how.depth + 1 })?.answer ?? ''
  return PLAIN_NUMBER.test(later) && Number(later) !== Number(answer)
}

function readMarker(text: string, marker: Marker, how: Reading): Found {
  const marks = FINDERS[marker](text, how.kind)
  if (typeof marks === 'string') return none(marks)
  if (marks.length === 0) return undefined
  const choice = choose(text, marks)
  if (choice.kind === 'several') {
    return how.kind === 'math' && choice.list ? some(choice.list) : none('several-answers')
  }
  const { mark } = choice
  if (choice.kind === 'withdrawn' || isOverruled(text, mark, how)) {
    const rest = text.slice(choice.kind === 'withdrawn' ? choice.from : mark.end)
    const replaced =
      how.lenient && how.depth < MAX_DEPTH ? readAnyhow(rest, { ...how, depth: how.depth + 1 }) : undefined
    return replaced?.answer ? replaced : none('withdrawn')
  }
  const open = marker === 'hashes' || marker === 'line'
  if (open && how.cutOff && !/\n|\. /.test(text.slice(mark.end, mark.end + WINDOW))) return none('cut-off')
  if (marker === 'line' && !how.lenient && text.slice(mark.end).trimEnd().includes('\n')) return undefined
  return contentOf(text, mark, marker, how)
}

/** The statement that follows a box of working, as in "The rule is \boxed{v = gt}. Answer: C". */
function afterWorking(text: string, how: Reading): Found {
  const boxes = findBoxes(text)
  const box = typeof boxes === 'string' ? undefined : boxes.at(-1)
  const rest = box && text.slice(box.end)
  if (!rest || !/answer[*_ ]{0,3}(?::|is\b)/i.test(rest)) return undefined
  const stated = readMarker(rest, 'line', how)
  const isLabel = how.kind === 'text' && LABEL.test(stated?.answer ?? '') && !LABEL.test(box.answer)
  const isFormula =
    /=[^=]*(?<![\\a-z])[a-z]{1,2}(?![a-z])[^=]*$/i.test(box.answer.slice(-200)) &&
    /answer[*_ ]{0,3}:|final answer/i.test(rest)
  return isLabel || isFormula ? stated : undefined
}

function readMarkers(text: string, how: Reading): Found {
  for (const marker of MARKERS) {
    const found = readMarker(text, marker, how)
    if (found) return found
  }
  return undefined
}

/** The last sentence if it draws a conclusion, else the whole text. */
function conclusionOf(text: string, kind: AnswerKind): Found {
  const last = sentencesOf(text.trimEnd().slice(-WINDOW)).at(-1) ?? ''
  if (kind === 'text') return some(CONCLUSION.test(last) ? last.replace(CONCLUSION, '') : text)
  const claim =
    /\*\*([^*]+)\*\*[^*]*$/.exec(last)?.[1] ??
    /^.*\b(?:is|are|has|equals|takes|needs|gets|makes)\s+(.+)$/.exec(last)?.[1]
  const short = text.length < 100 && sentencesOf(text).length === 1 && last.split(' ').length <= 4
  if (claim && /\b(?:not|or|maybe|perhaps)\b|n['’]t/i.test(last)) return undefined
  return claim || short ? some(undecorated(claim ?? last)) : undefined
}

function readAnyhow(text: string, how: Reading): Found {
  const marked = readMarkers(text, how)
  if (marked) return marked
  if (how.cutOff) return none('cut-off')
  return (how.kind === 'math' ? finalFormula(text) : undefined) ?? conclusionOf(text, how.kind)
}

function readNumber(text: string, how: Reading): Found {
  const marked = readMarker(text, 'boxed', how) ?? readMarker(text, 'tags', how)
  const found = marked ?? (how.cutOff ? none('cut-off') : finalFormula(text))
  if (!found?.answer) return found
  const number = found.answer.length < 200 ? NUMBER.exec(found.answer)?.[1] : undefined
  return number ? some(number) : none('not-a-number')
}

function readStructure(text: string, format: Structure, how: Reading): Extraction {
  const strict = structures[format](text, how.cutOff)
  if (!how.lenient || (strict.answer === null && strict.reason !== 'no-answer')) return strict
  if (how.kind !== 'math' && how.kind !== 'text') return strict.answer === null ? some(text) : strict
  // `whole` takes any text, so leniency has to look for a marked answer inside it.
  if (format === 'whole') return (how.kind === 'math' ? readAnyhow(text, how) : readMarkers(text, how)) ?? strict
  return strict.answer === null ? (readAnyhow(text, how) ?? strict) : strict
}

/** What follows the thinking, or undefined if that never ends. */
function afterThinking(reply: string): string | undefined {
  const last = lastMatches(reply, /<(\/?)think(?:ing)?>/g).at(-1)
  return !last ? reply : last[1] ? reply.slice(last.index + last[0].length) : undefined
}

/** The final answer of a reply, or the reason why it has none. */
export function extractAnswer(reply: string, options: ExtractOptions = {}): Extraction {
  const { format = 'boxed', lenient = false, kind = 'math', cutOff = false } = options
  const text = afterThinking(reply)?.replace(SPECIAL_TOKEN, '')
  if (text === undefined) return none('unfinished-thinking')
  const how: Reading = { kind, cutOff, lenient, depth: 0 }
  if (isStructure(format)) return readStructure(text, format, how)
  const strictly = { ...how, lenient: false }
  const strict =
    (format === 'number' ? readNumber(text, strictly) : readMarker(text, format, strictly)) ?? none('no-answer')
  if (kind === 'json' && !isJson(text)) {
    const marked = strict.answer === null && lenient ? readMarkers(text, how) : strict
    if (marked?.answer && (isJson(marked.answer) || marked.answer.startsWith('```'))) return marked
  }
  if (kind === 'reply' || kind === 'json') {
    // Tags enclose a reply. The other formats only mark a part of it, unless they are all there is.
    const encloses =
      format === 'tags' || (strict.answer !== null && text.trim() === formats[format].write(strict.answer))
    return strict.answer === null ? (lenient ? some(text) : strict) : encloses ? strict : some(text)
  }
  if (!lenient) return strict
  const stated = format === 'boxed' || strict.answer === null ? afterWorking(text, how) : undefined
  return stated ?? (strict.answer === null ? (readAnyhow(text, how) ?? none('no-answer')) : strict)
}
