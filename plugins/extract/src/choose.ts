// Which mark is the final answer: the last one, unless the reply offers several or takes it back.
import type { Mark } from './marks.js'

type Choice =
  | { kind: 'one'; mark: Mark }
  /** `list` is set if they may be one answer: all the roots, or one value written in two ways. */
  | { kind: 'several'; list?: string }
  /** What comes after `from` may hold the new answer. */
  | { kind: 'withdrawn'; mark: Mark; from: number }

/** How far to look around a mark. */
const NEAR = 300
const DOUBT =
  /\b(?:one of|either|maybe|perhaps|possibly|alternatively|(?:could|might|may)(?: also)? be|not sure|can ?not tell)\b/i
const MOVES_ON =
  /\b(?:so|thus|hence|therefore|then|but|wait|actually|no|wrong|mistake|instead|final|giv(?:es|ing)|total|i\.e)\b/i
const RETRACTION = new RegExp(
  [
    // After another number, "which is wrong" is about that one.
    String.raw`^\D*?\b(?:that|this|it|which)(?:['’]s| is| was) (?:wrong|incorrect|not (?:right|correct))`,
    String.raw`\bI made (?:a mistake|an error)|\bscratch that|\bcorrection:`,
    String.raw`\b(?:no|wait|actually|sorry|oops)\W{1,4}(?=(?:it['’]s|it is|it should be|make that) \W{0,2}\d|the (?:\w+ )?answer (?:is|should))`,
  ].join('|'),
  'i',
)
const DENIED = /(?:\bnot|n['’]t)(?: be| equal(?: to)?)?$/i
const DISOWNED =
  /\b(?:(?:not|don['’]t) (?:think|believe)|doubt|wrong to say|suppose|assume|if|whether)(?: that)? the(?: final| correct)?(?: answer (?:is|were))?$/i
const ALSO = /^(?:but|though|although|and) \S+ (?:is (?:also )?possible|also works|works too)$/i
const AFTERTHOUGHT =
  /^(?:or|(?<doubt>(?:or |but )?(?:maybe|perhaps|possibly|is it|it (?:could|might|may)(?: also)? be))) (?<other>-?[\d\\].*)$/i
const TRIMMINGS = /^[a-z] ?=|\\?\$|(?: (?!or |[bm]illion|thousand)[a-z]+){1,4}$/gi

/** What is left to compare of "x = 18" and "$18 a day". */
function gistOf(answer: string): string {
  const isNumeric = answer.length < NEAR && /\d/.test(answer)
  const bare = isNumeric ? answer.replace(TRIMMINGS, '') : answer
  return bare.replace(/\s|\\[,;!]|(?<=\\)[dt](?=frac)/g, '')
}

/** Text between marks, without the delimiters of formulas. */
const plain = (text: string): string =>
  text
    .replace(/\\(?:text|q?quad|[()[\], ;])|[$*{}]/g, ' ')
    .replace(/[^\S\n]+/g, ' ')
    .trim()

const lastSentence = (text: string): string => text.split(/[.!?]\s|\n/).at(-1)!

function areRivals(gap: string): boolean {
  const sentence = lastSentence(gap).trim()
  const words = gap.match(/[a-z]{2,}/gi) ?? []
  if (words.every((word) => /^(?:or|and|also|the|final|answer|is)$/i.test(word)))
    return !/final/i.test(gap) && !/^[=≈]|^\\approx/.test(gap)
  if (/^or\b|\b(?:or|(?:also|could|might|may) be|maybe|perhaps|possibly)$/i.test(sentence)) return true
  return !MOVES_ON.test(gap) && (sentence === gap || (DOUBT.test(sentence) && sentence.length < 40))
}

/** "x = [2] or x = [3]" and "[2] and [3]" give a list. "[2] or [3]" is left for the verifier to find unequal. */
function listOf(text: string, marks: Mark[]): string | undefined {
  const [first, ...others] = marks as [Mark, ...Mark[]]
  const lead = lastSentence(plain(text.slice(Math.max(0, first.start - 80), first.start)))
  if (DOUBT.test(lead) || !marks.at(-1)!.answer) return undefined
  const name = /(?<![\w+\-^/] ?)[a-z](?:_\d)? ?=$/i.exec(lead.replace(/\b[a-z]{2,} /gi, '.'))?.[0] ?? ''
  let list = `${name} ${first.answer}`
  for (const [at, mark] of others.entries()) {
    const between = plain(text.slice(marks[at]!.end, mark.start))
    const gap = between.replaceAll('\n', ' ').replace(/^[\s.]*(?:the)?$/i, ',')
    const isLink = /^(?:,|,? ?(?:and|or))(?: ?[a-zA-Z](?:_\d)? ?=)?$/.test(gap)
    if (!isLink && (DOUBT.test(gap) || /\b(?:or|not)\b/i.test(gap))) return undefined
    const link = isLink ? gap : `, ${/\b[a-z](?:_\d)? ?=$/.exec(gap)?.[0] ?? ''}`.trim()
    list += `${link.startsWith(',') ? '' : ' '}${link} ${mark.answer}`
  }
  return list.trim()
}

export function choose(text: string, marks: Mark[]): Choice {
  const mark = marks.at(-1)!
  const given = marks.filter((other) => other.answer || other === mark)
  let first = given.length - 1
  for (; first > 0; first--) {
    const [from, to] = [given[first - 1]!.end, given[first]!.start]
    if (to - from > NEAR || !areRivals(plain(text.slice(from, to)))) break
    // A box that is called the answer outranks an earlier one that is not.
    const called = (end: number): boolean => /answer/i.test(text.slice(Math.max(0, end - 20), end))
    if (text[to] === '\\' && /^\W*the answer is\W*$/i.test(text.slice(from, to)) && !called(given[first - 1]!.start))
      break
  }
  const rivals = given.slice(first)
  if (rivals.some(({ answer }) => answer !== mark.answer && gistOf(answer) !== gistOf(mark.answer))) {
    return { kind: 'several', list: listOf(text, rivals) }
  }

  const before = plain(text.slice(Math.max(0, mark.start - 40), mark.start))
  if (DISOWNED.test(before) || (text[mark.start] === '\\' && DENIED.test(before)))
    return { kind: 'withdrawn', mark, from: mark.end }
  if (/\b(?:either|maybe|perhaps|(?:could|might) be|answer is) \S+,? or$/i.test(before)) return { kind: 'several' }
  const after = text.slice(mark.end, mark.end + NEAR)
  const retraction = RETRACTION.exec(after)
  if (retraction) return { kind: 'withdrawn', mark, from: mark.end + retraction.index + retraction[0].length }
  const rest = after.length < 60 ? after.replace(/\\[()[\]]|[$*]/g, '').replace(/^[\s.,;(]+|[\s.?!)]+$/g, '') : ''
  const { doubt, other } = AFTERTHOUGHT.exec(rest)?.groups ?? {}
  if (other) return { kind: 'several', list: doubt ? undefined : `${mark.answer} or ${other}` }
  if (ALSO.test(rest) || (text[mark.start] === '\\' && /^\d/.test(after))) return { kind: 'several' }
  return { kind: 'one', mark }
}
