// The mathematical answer in a sentence. It takes whole formulas with the words that change them, never a fragment:
// "3√2", "6 3/4" and "7 million" do not end in the answers 2, 4 and 7.
import { lastStep } from './derivations.js'
import { type Found, none, some } from './found.js'
import { mainClause, masked, sentencesOf, undecorated, unexclaimed, WINDOW } from './sentences.js'

/** A formula among words. */
interface Run {
  text: string
  /** The words since the last run. */
  before: string
  bold: boolean
}

const anyOf = (words: string): RegExp => new RegExp(`^(?:${words.trim().split(/\s+/).join('|')})$`, 'i')

const FORMULA = /[\d\\^=<>≤≥≠±√π∞²³½¼¾⅓⅔∅ℝ]/
const OPERATOR = /^(?:[-+*/×÷·−:|&∪∈≈~]|\*\*)$/
/** Part of a formula when next to one: `x`, `(B)`, `sin(x)`, `a+b`. */
const SYMBOLIC =
  /^(?![aI]$)(?:[-([|]*(?:[a-zA-Z]|pi|sqrt|sin|cos|tan|ln|log|exp|inf|infinity|[α-ω])(?![a-zA-Z'’])[-+*/()[\]|!']*)+$/
const LINK = anyOf('or and to plus minus times over divided by out of mod through')
const PREFIX = anyOf(`
  negative minus half twice double root sqrt square cube reciprocal inverse opposite factorial multiple factor power
  January February March April May June July August September October November December`)
const MEASURE = anyOf(`
  hours? hrs? minutes? mins? seconds? days? weeks? months? years? [cmk]?m (?:centi|milli|kilo)?met(?:er|re)s?
  inch(?:es)? feet foot ft yards? miles? mph km/h m/s kg (?:kilo)?grams? pounds? lbs? ounces? lit(?:er|re)s? ml
  gallons? dollars? cents? degrees? radians? square cubic sq [ap]\\.?m\\.?`)
const MODIFIER = anyOf(`
  % percent hundreds? thousands? millions? billions? trillions? dozen squared cubed factorial repeating
  halves thirds? (?:four|fif|six|seven|eigh|nin|ten|hundred|thousand)ths?`)
/** Words after a number that make it something else. */
const CONTINUATION =
  /^(?:and (?:a|one|two|three)[ -](?:half|thirds?|quarters?)|or (?:more|less|fewer|so|higher|lower|greater)|(?:in )?base \w+|to the(?= power| \w+(?:th|nd|rd)\b)|(?:less|more) than(?= [a-z]\b| \d))\b/i

// These read the words before a formula, or its whole sentence.
const DENIED =
  /(?:\b(?:can)?not|n['’]t|\bnever|\bthan|\bunder|\bbelow|\babove|\b(?:problem|question|step|exercise)|\binstead of|\bexcept|\bneither|\bnor)(?: (?:be|equal|equals|to|exactly|have|get))*$/i
const UNCLAIMED = /\?$|\b(?:is|was) (?:wrong|incorrect|impossible|not (?:right|correct|it|the answer))$/i
const ALTERNATIVE = /^(?:or|maybe|perhaps)\b|\b(?:could|might|may) also be\b/i
const HEDGE = /\b(?:or|maybe|perhaps|possibly|alternatively|(?:could|might|may)(?: also)? be)\b/i
const ASSERTED =
  /\b(?:is|are|was|were|be|equals|has|have|needs?|takes?)(?: (?:about|approximately|exactly|only|a total of))?:?$/i
const CIRCUMSTANCE =
  /\b(?:for|in|after|per|over|on|at|with|across|among|during|from|each|every|of)(?: [a-z]+ing)?(?: the| all| those| these)?$|\bto [a-z]+ (?:the|all)$/i
const ASIDE =
  /^[*(\s]*(?:check|to check|verif|to verify|note\b|let me (?:know|double|verify|check)|we can (?:check|verify)|indeed)/i
/** A conclusion in words, which outranks the numbers in the working before it. */
const NAMED = new RegExp(
  `\\b(?:${[
    String.raw`(?:is|on) \*\*([a-zA-Z][a-zA-Z ]{0,30})\*\*`,
    'function is (odd|even|neither)',
    String.raw`(?:[Oo]ption|[Cc]hoice) \(?([A-E])\)? is (?:the )?correct(?: one| answer)?`,
    String.raw`(?:choose|pick|select) (?:option )?\(?([A-E])\)?`,
    '(no (?:real )?solutions?|does not exist|all real numbers)',
  ].join('|')})$`,
)
/** A reply that stops on one of these was cut off. */
const DANGLING = /(?:\b(?:the|an|of|for|from|to|and|both|by|with|is|so|then)|[=+*/,(×-]|<<[^>]*)$/

/** Words in brackets, as in "18 (9 eggs at $2 each)", unless they offer another value. */
const REMARK =
  / \((?!or\b|maybe|perhaps|possibly|base|mod|not\b)[^()]*\b(?!sqrt|sin|cos|tan|log|exp|inf)[a-z]{3}[^()]*\)/g

function wordsOf(sentence: string): string[] {
  const plain = sentence
    .replace(/<<[^<>]*>>/g, '')
    .replace(/[=-]=?>|[⇒→⟹∴]|\\(?:Rightarrow|implies|therefore)/g, ' so ')
    .replace(/^(?:[-*•>]\s+(?=[A-Za-z*]{2})|#+\s*)?(?:\**(?:step|case) \d+\W+|\d+\) )?/i, '')
  const mask = masked(plain).replace(REMARK, (aside) => ' '.repeat(aside.length))
  return [...mask.matchAll(/\S+/g)].map(({ index, 0: word }) => plain.slice(index, index + word.length))
}

function runsOf(sentence: string): Run[] {
  const words = wordsOf(sentence)
  const bare = (at: number): string =>
    (words[at] ?? '').replace(/^\*\*(?=.)|(?<=.)\*\*(?=\W*$)/g, '').replace(/(?<=.)[,;:]$/, '')
  const isCore = (at: number): boolean => FORMULA.test(bare(at))
  const isPart = (at: number): boolean =>
    isCore(at) ||
    OPERATOR.test(bare(at)) ||
    SYMBOLIC.test(bare(at)) ||
    (bare(at) === 'a' && /^[-+*/=<>]/.test(bare(at + 1) + bare(at - 1)))
  const closes = (at: number): boolean => /.[,;:]\**$/.test(words[at] ?? '')

  /** How many words after `at` belong to the same formula. */
  const reach = (at: number): number => {
    if (/.:\**$/.test(words[at]!)) return 0
    if (isPart(at + 1)) return 1
    const phrase = closes(at) ? null : CONTINUATION.exec(words.slice(at + 1, at + 4).join(' '))
    if (phrase) return phrase[0].split(' ').length
    if (!closes(at) && (MEASURE.test(bare(at + 1)) || MODIFIER.test(bare(at + 1)))) return 1
    let links = 0
    while (links < 2 && LINK.test(bare(at + 1 + links))) links++
    const joins = links > 0 && isPart(at + 1 + links) && !(MEASURE.test(bare(at)) && !/^(?:and|or)$/.test(bare(at + 1)))
    return joins ? links + 1 : 0
  }

  const runs: Run[] = []
  for (let at = 0, last = 0; at < words.length; at++) {
    if (!isPart(at)) continue
    let [start, end] = [at, at]
    for (let step = reach(end); step > 0; step = reach(end)) end += step
    if (PREFIX.test(bare(start - 1)) && !closes(start - 1)) start--
    else if (bare(start - 1) === 'of' && PREFIX.test(bare(start - 2))) start -= 2
    const inside = Array.from({ length: end - start + 1 }, (_, offset) => start + offset)
    if (inside.some(isCore)) {
      const text = inside.map((index) => (index < end && closes(index) ? `${bare(index)},` : bare(index))).join(' ')
      const bold = words.slice(start, end + 1).some((word) => /^\*\*.|.\*\*\W*$/.test(word))
      runs.push({
        text: undecorated(unexclaimed(text)),
        before: words.slice(last, start).join(' ').replaceAll('*', ''),
        bold,
      })
      last = end + 1
    }
    at = end
  }
  return runs
}

/** The result of working such as "8 × 12 = 96". An equation in unknowns stays whole. */
function resultOf(text: string): string {
  const at = text.lastIndexOf('=')
  const working = text
    .slice(0, at + 1)
    .replace(/\\text\{[^{}]*\}|\\[a-zA-Z]+|[a-z]{3,}(?!\()|(?<=[\d)%] ?)x(?= ?[$\d(])/g, '')
  if (at < 0 || /[a-zA-Z<>!]|, |\bor\b/.test(working) || /\bor\b|\band\b/.test(text.slice(0, at))) return text
  return undecorated(text.slice(at + 1).replace(/(?<!\\)\$$|\\[)\]]$/, ''))
}

function pick(runs: Run[], chosen: Run | undefined): Found {
  if (!chosen) return none('no-answer')
  const at = runs.indexOf(chosen)
  const hedged = runs.some((run, index) => index > 0 && (index === at || index === at + 1) && HEDGE.test(run.before))
  return hedged ? none('several-answers') : { answer: chosen.text }
}

function answerIn(sentence: string): Found {
  const main = runsOf(mainClause(sentence))
  const runs = main.length > 0 && !/^(?:since|because|when|as)\b/i.test(sentence) ? main : runsOf(sentence)
  if (runs.length === 0) return undefined
  if (UNCLAIMED.test(sentence)) return none('no-answer')
  const claimed = runs.filter(({ before }) => !DENIED.test(before))
  // In "the total is $45 for 3 shirts", the last number is only a circumstance.
  const subject = claimed.findLast((run, at) => at === 0 || !CIRCUMSTANCE.test(run.before))
  const chosen =
    claimed.findLast(({ bold }) => bold) ?? (subject && ASSERTED.test(subject.before) ? subject : claimed.at(-1))
  const found = pick(runs, chosen)
  return found?.answer ? { answer: resultOf(lastStep(found.answer)) } : found
}

/** The answer in the last sentence that has a formula. */
export function finalFormula(text: string): Found {
  const trimmed = text.trimEnd()
  const window = trimmed.slice(-WINDOW)
  if (DANGLING.test(window.slice(-40)) && !window.endsWith('*')) return none('unfinished')
  // The window's first sentence may have lost its start.
  const sentences = sentencesOf(window).slice(trimmed.length > WINDOW ? 1 : 0)
  const [, ...named] = NAMED.exec(sentences.at(-1) ?? '') ?? []
  if (named.length > 0 && !/\d|\b(?:not|or)\b(?! exist)/.test(sentences.at(-1)!)) return { answer: named.join('') }
  const aside = sentences.findIndex((sentence, at) => at > 0 && at >= sentences.length - 2 && ASIDE.test(sentence))
  for (const candidates of aside > 0 ? [sentences.slice(0, aside), sentences] : [sentences]) {
    for (const sentence of candidates.toReversed()) {
      const found = answerIn(sentence)
      const previous = candidates[candidates.lastIndexOf(sentence) - 1]
      const listed = previous !== sentence && [previous, sentence].every((line) => /^-?[\d.,]+$/.test(line ?? ''))
      if (found?.answer && previous && (listed || ALTERNATIVE.test(sentence))) return none('several-answers')
      if (found) return found
    }
  }
  return undefined
}

/** Whether a marked answer is a sentence, such as "She makes $18 a day", and not the answer itself. */
export const isSentence = (answer: string): boolean =>
  /^(?:(?:I|A|a|[A-Za-z][a-z'’]+),? +(?:\d+ )?[A-Za-z][a-z'’]+\b(?![(^])|(?:[Ii]t|[Tt]hat)['’]s )/.test(answer) &&
  !/^(?:all real|no real|at (?:least|most)|(?:sin|cos|tan|log|ln|sqrt|pi) )/i.test(answer)

/** The answer that opens a marked phrase, without what follows, as in "18 eggs in 3 days". */
export function leadingFormula(phrase: string): Found {
  if (phrase.length > WINDOW) return { answer: phrase }
  const aside = masked(phrase).search(REMARK)
  const answer = (aside > 0 && phrase.indexOf(')', aside) === phrase.length - 1 ? phrase.slice(0, aside) : phrase)
    .replace(/^\*\*([^*]+)\*\*(?= |$)/, '$1')
    .replace(/<<[^<>]*>>|(?<=\d)[;:] \d+ [a-z]{3,}(?<!or|and) (?!or |maybe).*$/g, '')
    .replace(/\p{Emoji_Presentation}|[\u2713\u2714]\ufe0f?/gu, '')
  const runs = runsOf(answer)
  const [first, second] = runs
  const complete = first && second && !first.before && CIRCUMSTANCE.test(second.before)
  return some(complete && !runs.some(({ before }) => HEDGE.test(before)) ? first.text : lastStep(undecorated(answer)))
}
