// Answers that a reply states in words: "Answer: 5", "the answer is 5", or GSM8K's "A: 5".
import type { AnswerKind } from '@rlvr/core'
import { lastMatches, lineEnd, type Mark, type Marks } from './marks.js'
import { mainClause, sentenceEnd, undecorated, unexclaimed, WINDOW } from './sentences.js'

const MARKER = new RegExp(
  [
    String.raw`\banswers?(?: to (?:the|this|your) \w{1,12})?[*_]{0,2} (?:is|are|(?:would|should|must|will) be)\b[*_]{0,2} ?:?`,
    String.raw`\banswer(?:[*_]{0,2} ?(?:[:=：](?!" )|[-–—] )|" ?:)`,
    String.raw`\b(?:correct|right) (?:option|choice) is\b:?`,
    String.raw`^[#* ]{0,8}(?:final )?answer[* ]{0,4}\r?$`,
    '答案(?:是|为|[:：])[:：]?',
  ].join('|'),
  'gim',
)
const APPROVAL =
  /^(?:indeed |also )?(?:correct|right|helpful|clear|reasonable|consistent|valid|verified|confirmed)(?:$|[.,;!]| (?:with|because|and|as|since|for|given|to|in|now|here|enough)\b)/i
const VERDICT =
  /^(?:not |in|un)?(?:correct|right|helpful|clear|reasonable|consistent|valid|verified|confirmed|wrong|left)\b/i
const CHECKING =
  /\b(?:hope|sure|check|confirm|verif|ensure|know if|whether|this|my|our|your)\w*(?: that| if)?(?: the)?(?: final)? $/i
/** What lies between the markers of "Final answer: The answer is 5". */
const LEAD_IN = /^(?:(?:so|thus|therefore|the|final|correct),? ?)*$/i
const DISPLAYS = new Map(Object.entries({ $$: '$$', '\\[': '\\]' }))

function statementAt(text: string, marker: { index: number; 0: string }, limit: number, kind: AnswerKind): Mark {
  const after = marker.index + marker[0].length
  const lead = /^(?:\*\*(?=\s))?\s*(?:,? ?(?:therefore|thus|then|hence|simply|just|indeed|clearly|of course),? )?/.exec(
    text.slice(after, Math.min(limit, after + 40)),
  )![0]
  const from = after + lead.length
  const closer = DISPLAYS.get(text.slice(from, from + 2))
  const close = closer ? text.slice(from + 2, from + WINDOW).indexOf(closer) : -1
  const line = text.slice(from, close >= 0 ? from + close + 4 : Math.min(limit, lineEnd(text, from)))
  // After a colon, words run to the end of the line, as in "Answer: B. Metformin".
  const whole = close >= 0 || line.length > WINDOW || (kind !== 'math' && !/\b(?:is|are|be)\b/i.test(marker[0]))
  const sentence = whole ? line : line.slice(0, sentenceEnd(line))
  const clause = kind === 'math' && !whole ? mainClause(sentence).split(', so ')[0]! : sentence
  const end = from + clause.length
  const isKey = marker[0].includes('"')
  const answer = isKey ? clause.replace(/\s*[},]$/, '') : text[end] === '.' ? clause : unexclaimed(clause)
  return { start: marker.index, end, answer: undecorated(answer) }
}

/** "I hope the answer is correct" states nothing, but "valid" and "right" are answers to some questions. */
function isRemark(text: string, { start, end, answer }: Mark, previous: Mark | undefined, kind: AnswerKind): boolean {
  if (!APPROVAL.test(answer) || text.slice(start, end - answer.length).includes(':')) return false
  if (kind !== 'text' || /^(?:indeed|also) /i.test(answer)) return true
  return CHECKING.test(text.slice(Math.max(0, start - 40), start)) || (!!previous && !VERDICT.test(previous.answer))
}

export function findStatements(text: string, kind: AnswerKind): Marks {
  const markers: { index: number; 0: string }[] = lastMatches(text, MARKER)
  const lastLine = text.trimEnd().lastIndexOf('\n') + 1
  // Elsewhere, "A:" opens a turn or an option.
  if (text.startsWith('A: ', lastLine) && !markers.some(({ index }) => index >= lastLine))
    markers.push({ index: lastLine, 0: 'A:' })
  // A key of a JSON object states nothing of the object.
  const marks = markers
    .filter(({ 0: marker }) => kind !== 'json' || !marker.includes('"'))
    .map((marker, at, all) => statementAt(text, marker, all[at + 1]?.index ?? text.length, kind))
    .filter(({ answer }, at, all) => at === all.length - 1 || !LEAD_IN.test(answer))
  return marks.filter((mark, at) => !isRemark(text, mark, marks[at - 1], kind))
}
