// Finds the one verdict that an answer states, such as True or Invalid. A hedge or a denial states none.
import { ANSWER_WINDOW } from '../limits.js'
import { plain } from '../syntax/notation.js'

/** Each value with the phrases for it. Earlier entries claim their words first. */
export type Vocabulary<T> = readonly (readonly [T, RegExp])[]

type Reading<T> = { value: T; reason?: undefined } | { value?: undefined; reason: string }

export const phrases = (...forms: string[]): RegExp =>
  new RegExp(String.raw`(?<![\w-])(?:${forms.join('|')})(?![\w-])`, 'g')

const MARK = '§'
const DENIAL =
  /(?:\b(?:not|never|cannot|nor|neither)|n't)(?: (?:be|been|say|said|to|that|it|is|an?|the|of|\w+ly|quite|always|considered|case|commit))* $/
/** Opens a clause whose content is not asserted. */
const UNASSERTED =
  /(?:\b(?:whether|if)|(?:not|n't) (?:\w+ly )?(?:conclude|think|say|know|known|mean|prove|follow|infer|sure))\b[^,;:]*$/
const HEDGE =
  /\b(?:or|maybe|perhaps|possibly|either|alternatively|(?:could|might|may)(?: also)? be)\W{1,4}§|§\W{0,3}(?:or\b|\?)/
const REASON =
  /,? \b(?:because|since|given that|as (?!§))|, (?:as|for|which)\b|(?<=^\w+)(?::| ?[—–-] )(?=(?:\W+\w+){4})/
const LEADING_REASON = /^(?:because|since|given|as|although|while|even)\b.*,|^.*\b(?:therefore|thus|hence|so)\b/
const BARE = /^[^\w~]*(?:(?:or|maybe|[a-c]\W) ?)?§(?:[^\w~]*$| ?[,:;(—–-])/
const FIRM =
  /(?:^|\b(?:is|are|be|remains)(?: \w+ly| therefore| thus)?:? |: ?)§(?= ?(?:$|[^\w ]|because|since|as |given|based))/
const SUBJECT =
  /\b(?:conclusion|answer|argument|statement|claim|hypothesis|verdict|label|fallacy|premises are|it is|it's)\b/

/** In lower case, without markup. */
const bareText = (text: string): string =>
  plain(text.slice(-ANSWER_WINDOW))
    .toLowerCase()
    .replaceAll('’', "'")
    .replace(/[*`"“”{}§]|(?<!\w)_+|(?<!_)_+(?!\w)/g, '')
    .replace(/[^\S\n]+/g, ' ')

interface Statement<T> {
  values: Set<T>
  /** The text, with a mark in place of each phrase. */
  masked: string
}

function statementOf<T>(text: string, vocabulary: Vocabulary<T>): Statement<T> {
  const values = new Set<T>()
  let masked = text
  for (const [value, pattern] of vocabulary) {
    masked = masked.replace(pattern, (...found) => {
      const [at, whole] = found.slice(-2) as [number, string]
      const before = whole.slice(Math.max(0, at - 80), at)
      if (DENIAL.test(before) || UNASSERTED.test(before)) return '~'
      values.add(value)
      return MARK
    })
  }
  return { values, masked }
}

/** What a sentence asserts, without the reasons that it gives. */
function assertionOf<T>(sentence: string, vocabulary: Vocabulary<T>): Statement<T> {
  const whole = statementOf(sentence, vocabulary)
  if (/^\W*(?:if|suppose|assum\w+)\b/.test(sentence)) return { ...whole, values: new Set() }
  if (whole.values.size <= 1) return whole
  const concluded = sentence.replace(LEADING_REASON, '')
  const parts = [sentence.split(REASON)[0]!, concluded.split(REASON)[0]!].map((part) => statementOf(part, vocabulary))
  return parts.find(({ values }) => values.size === 1) ?? whole
}

export function readChoice<T>(answer: string, vocabulary: Vocabulary<T>): Reading<T> {
  const sentences = bareText(answer)
    .split(/(?<=[.!?]) |\n/)
    .map((one) => one.trim().slice(-2000))
    .filter(Boolean)
  const all = sentences.map((sentence) => assertionOf(sentence, vocabulary))
  const stating = all.filter(({ values }) => values.size > 0)
  const isBare = ({ masked }: Statement<T>): boolean => BARE.test(masked)
  const isFirm = (one: Statement<T>): boolean => isBare(one) || (SUBJECT.test(one.masked) && FIRM.test(one.masked))
  // Working mentions "true" and "false" too, so a sentence counts only if it is the last or names its subject.
  const chosen = stating.findLast(isFirm) ?? stating.findLast((one) => one === all.at(-1) || SUBJECT.test(one.masked))
  if (!chosen) return { reason: 'no-answer' }
  // The same words with another label, as in a list of every label, correct nothing.
  const rivals = stating.filter((one) => (isBare(chosen) ? isBare(one) : one.masked === chosen.masked))
  const values = new Set(rivals.flatMap((one) => [...one.values]))
  return values.size > 1 || HEDGE.test(chosen.masked) ? { reason: 'several-answers' } : { value: [...values][0]! }
}
