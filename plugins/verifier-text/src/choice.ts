// Reads which option a reply chose. It must choose: mentioning an option is not enough.
import { accepted, rejected, type Verdict } from '@rlvr/core'
import { bareLetters, type Choice, choicesOf, keyOf, labelsIn, withText } from './choices.js'
import type { TextOptions } from './options.js'
import type { Row } from './row.js'
import { lastSentence, normalize, SENTENCE_BREAK, statedAnswers, undecorated } from './words.js'

/** The labels chosen. More than the key holds is a hedge. */
type Reading = string[] | undefined

const MAX_SNIPPET = 4000
const OPENING = /^["'*]?((?:option|choice) )?[([]?([a-z]|\d{1,3})(?![\p{L}\p{N}'’]|[.,-]\w)(\*?[)\].:,]| ?[-–—(\n]|)/iu
const EXPLAINS = /^(is (?:the )?(?:correct|right|best|answer|most)|because|since|as|or|and|\/|&)(?!\p{L})/iu
const PRAISED =
  /(?:^|[^\p{L}\p{N}])\(?([A-Z])\)? is (?:the )?(?:correct|right|best|answer|most (?:likely|appropriate))\b/gu
const DISMISSES =
  /\b(not|no|never|neither|incorrect|wrong|unlikely|less|unlike|whereas|rather|instead|ruled?|excluded?|false)\b|n['’]t\b/i

export function verifyChoice(answer: string, row: Row, options: TextOptions): Verdict {
  const choices = choicesOf(row, options) ?? bareLetters
  const key = keyOf(row, choices, options)
  const chosen = read(undecorated(answer), choices)
  if (!chosen) return rejected('no-choice')
  const details = { chosen, key }
  // Some sets repeat an option's text under two labels.
  const identity = (label: string): string => choices.find((choice) => choice.label === label)!.text.trim() || label
  if (chosen.map(identity).join('\n') === key.map(identity).join('\n')) return accepted('match', { details })
  return rejected(chosen.length > key.length ? 'several-answers' : 'mismatch', { details })
}

function read(text: string, choices: Choice[]): Reading {
  // A last word such as "the answer is C" overrules whatever was weighed before it.
  const stated = statedAnswers(text).map((rest) => leading(rest, choices))
  const chosen = whole(text, choices) ?? stated.findLast(Boolean) ?? opening(text, choices) ?? praised(text, choices)
  if (chosen || listsOptions(text, choices)) return chosen
  const last = lastSentence(text)
  return labelledLine(text, choices) ?? whole(last, choices) ?? closing(last, choices)
}

const leading = (text: string, choices: Choice[]): Reading => whole(text, choices) ?? opening(text, choices)

/** Labels or an option's text, and nothing else. */
function whole(text: string, choices: Choice[]): Reading {
  if (text.length > MAX_SNIPPET) return undefined
  const labels = labelsIn(text, choices)
  const [named] = withText(text, choices)
  return labels?.length === 1 || !named ? labels : [named.label]
}

/** A label, or an option's text as a sentence, with whatever follows. */
function opening(text: string, choices: Choice[]): Reading {
  const [head = '', word, given, mark] = OPENING.exec(text) ?? []
  const choice = choices.find(({ label }) => label === given?.toUpperCase())
  const rest = text.slice(head.length).trim()
  const quoted = quotedAtStart(rest, choices, choice)
  // Without such a sign, "A" is an article and "I" a pronoun.
  if (choice && (word || mark || quoted === choice || EXPLAINS.test(rest))) {
    const after = quoted === choice ? without(rest, choice.text) : rest
    if (/^\W{0,4}(is|was)( not| incorrect| wrong| unlikely|n['’]t)/i.test(after)) return undefined
    return [...new Set([choice.label, quoted?.label ?? choice.label, ...rivals(after, choices)])].sort()
  }
  const [first = ''] = text.split(/\n|(?<=\S\S[.!])\s|,? (?:because|since)\b/, 1)
  const [named] = first.length > MAX_SNIPPET ? [] : withText(first, choices)
  if (!named) return undefined
  const others = text.slice(first.length).split(/\n|(?<=\S\S[.!])\s/, 50)
  const listed = others.flatMap((line) => whole(line, choices) ?? [])
  return [...new Set([named.label, ...listed, ...rivals(others.join('\n'), choices)])].sort()
}

/** The longest option that `text` starts with. Among equals, `preferred`. */
function quotedAtStart(text: string, choices: Choice[], preferred?: Choice): Choice | undefined {
  const start = `${normalize(text.slice(0, MAX_SNIPPET))} `
  const quoted = choices
    .map((choice) => ({ choice, words: normalize(choice.text) }))
    .filter(({ words }) => words && start.startsWith(`${words} `))
    .sort((a, b) => b.words.length - a.words.length || Number(b.choice === preferred) - Number(a.choice === preferred))
  return quoted[0]?.choice
}

function without(text: string, part: string): string {
  const at = text.toLowerCase().indexOf(undecorated(part).toLowerCase())
  return at < 0 ? text : text.slice(0, at) + text.slice(at + undecorated(part).length)
}

/** Other labels that the rest of an answer puts forward, and does not dismiss. */
function rivals(rest: string, choices: Choice[]): string[] {
  const hedge =
    /(?:^(?!. is)|\b(?:or|maybe|perhaps|possibly|probably|actually|also|be)|^and|[/&]),? ?(?:option |choice )?\(?([A-Z])(?![\p{L}\p{N}'’-]| (?!or\b|and\b|is\b)\p{L})/gu
  const listed = /(?:^|\s)\(?([A-Z])(?:\)|[.:](?=\s|$))/g
  // The "no" of an option such as "No treatment" dismisses nothing.
  const dismisses = (text: string): boolean =>
    DISMISSES.test(text) && DISMISSES.test(choices.reduce((left, choice) => without(left, choice.text), text))
  const found = rest
    .slice(0, MAX_SNIPPET)
    .replace(/\b(Or|Maybe|Perhaps|Possibly|Actually|Also)\b/g, (word) => word.toLowerCase())
    .split('\n')
    .flatMap((line) => line.split(SENTENCE_BREAK).map((sentence) => ({ line, sentence })))
    .flatMap(({ line, sentence }) => {
      const marked = [...sentence.matchAll(listed)].filter(
        // A letter in running text, as in "hepatitis B.", is a label only in brackets or before its own text.
        ({ 0: mark, 1: label, index }) =>
          index === 0 ||
          mark.endsWith(')') ||
          quotedAtStart(sentence.slice(index + mark.length), choices)?.label === label,
      )
      return [
        ...(dismisses(sentence) ? [] : sentence.matchAll(hedge)),
        ...(marked.length > 0 && dismisses(line) ? [] : marked),
      ]
    })
  const lower = /^(?:or|and|\/|&) ?\(?([a-z])\)?[.!]?$/.exec(rest)?.[1]?.toUpperCase()
  const joined = /^[.,]? ?(?:or|and|\/)(?: maybe| perhaps| possibly)? (.+)/i.exec(rest)?.[1]
  const named = joined && quotedAtStart(joined, choices)?.label
  return [...found.map((match) => match[1]), lower, named].filter((one): one is string =>
    choices.some(({ label }) => label === one),
  )
}

/** "C is correct". */
function praised(text: string, choices: Choice[]): Reading {
  const labels = [...text.matchAll(PRAISED)].slice(0, 50).flatMap(({ 1: label, index }) => {
    const before = text.slice(Math.max(0, index - 40), index + 1)
    if (/\b(nor|not|neither|if|whether)\b[^.\n]*$/i.test(before)) return []
    return [label, /\b([A-Z])\)?,? (?:or|and) (?:option )?\(?$/.exec(before)?.[1]]
  })
  const known = choices.map(({ label }) => label).filter((label) => labels.includes(label))
  return known.length > 0 ? known : undefined
}

/** A last line such as "C. Gout". */
function labelledLine(text: string, choices: Choice[]): Reading {
  const line = text.slice(text.lastIndexOf('\n') + 1).trim()
  return /^\(?[A-Z][.):]/.test(line) ? leading(line, choices) : undefined
}

/** "So the likeliest cause is C". */
function closing(sentence: string, choices: Choice[]): Reading {
  const link = /(?:\b(?:is|are|be|is to|so|thus|hence|therefore),?|:) /gi
  for (const { index, 0: mark } of [...sentence.matchAll(link)].slice(0, 20)) {
    if (DISMISSES.test(sentence.slice(0, index))) break
    const reading = leading(sentence.slice(index + mark.length), choices)
    if (reading) return reading
  }
  return opening(sentence, choices)
}

/** A reply that only goes through the options, as an echo of the question does, ends on one without choosing it. */
function listsOptions(text: string, choices: Choice[]): boolean {
  const lines = text
    .slice(-MAX_SNIPPET)
    .split('\n')
    .map((line) => line.replace(/^\s*[-*•] /, '').trim())
    .filter(Boolean)
  const isItem = (line = ''): boolean => /^(?:Option )?\(?[A-Z][.):]/.test(line) || withText(line, choices).length > 0
  return lines.length > 1 && isItem(lines.at(-1)) && isItem(lines.at(-2))
}
