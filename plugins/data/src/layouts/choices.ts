// Multiple choice: a row's options, however they are laid out, and the one that its answer names.
import { BadRow, isValues, toText, type Value } from '../formats/rows.js'
import { asLines, fold, isBlank, literalIn } from './columns.js'
import { first, type Get, type Layout, type Numbering, paragraphs } from './layout.js'

type Choices = [label: string, text: Value][]

const LETTERS = [...'ABCDEFGHIJKLMNOPQRSTUVWXYZ']
const QUESTIONS = ['question', 'problem', 'prompt', 'query', 'input']
const LISTS = ['options', 'choices', 'answer_choices', 'answer_options']
const ANSWERS =
  'reference answer_idx answer_key answer answer_index correct_answer correct_option correct label target gold cop'.split(
    ' ',
  )
/** The names of a column for each option, such as `A`, `option_a` or `choice1`. */
const SERIES = ['', 'option', 'choice', 'answer', 'op', 'ans', 'ending'].flatMap((stem) => [
  LETTERS.slice(0, 10).map((letter) => stem + letter),
  ...(stem ? [Array.from({ length: 11 }, (_, at) => `${stem}${at}`)] : []),
])

/** Labels that the texts carry already, as in "A) Yes", are not given twice. */
function lettered(texts: Value[]): Choices {
  const prefix = (at: number): RegExp =>
    new RegExp(`^\\s*(?:[([]?${LETTERS[at]} ?[)\\]:]|${LETTERS[at]}\\.(?!\\w\\.))\\s*(?=\\S)`, 'i')
  const arePrefixed = texts.every((text, at) => typeof text === 'string' && prefix(at).test(text))
  return texts.map((text, at) => [LETTERS[at]!, arePrefixed ? String(text).replace(prefix(at), '') : text])
}

/** A list as JSON, Python or NumPy writes it, or as people type it. */
function splitText(text: string): Value {
  // NumPy leaves out the commas.
  const literal =
    literalIn(text) ?? literalIn(text.replace(/(?<=['"])\s+(?=['"])|(?<=^\[[-\d. ]{0,200}\d) +(?=-?\d)/g, ', '))
  if (literal !== undefined) return literal
  const starts: number[] = []
  for (const { index, 1: letter } of text.matchAll(/(?<=^|[\s,;])[([]?([a-z]) ?(?:[)\]:]|\.(?=\s))/gi)) {
    if (letter!.toUpperCase() === LETTERS[starts.length]) starts.push(index)
  }
  if (starts.length > 1 && !text.slice(0, starts[0]).trim())
    return starts.map((start, at) =>
      text
        .slice(start, starts[at + 1])
        .trim()
        .replace(/ ?[,;|]$/, ''),
    )
  const separator = ['\n', '|', ';'].find((mark) => text.trim().includes(mark)) ?? ', '
  return text
    .trim()
    .split(separator)
    .map((part) => part.trim())
    .filter(Boolean)
}

/** From a list, an object by label, a list of `{label, text}`, or ARC's two lists. */
function toChoices(given: Value | undefined): Choices | undefined {
  const options = typeof given === 'string' ? splitText(given) : given
  if (Array.isArray(options)) {
    const texts = options.map((one) => (isValues(one) ? (one.text ?? one.value ?? null) : one))
    const labels = options.map((one) => (isValues(one) ? (one.label ?? one.key) : undefined))
    if (texts.length < 2 || texts.length > LETTERS.length || texts.includes(null)) return undefined
    return lettered(texts).map(([letter, text], at) => [toText(labels[at] ?? letter), text])
  }
  if (!isValues(options)) return undefined
  const { label, text } = options
  if (Array.isArray(label) && Array.isArray(text)) return label.map((name, at) => [toText(name), text[at] ?? null])
  const choices = Object.entries(options).filter(([, value]) => !isBlank(value))
  return choices.length > 1 && choices.every(([name]) => name.length === 1) ? choices : undefined
}

const answerOf = (get: Get): Value | undefined => first(get, ...ANSWERS)

function inColumns(get: Get, question: string): Choices | undefined {
  for (const names of SERIES) {
    if (get(names[1]!) === undefined) continue
    const texts = names.map(get).filter((text): text is Value => !isBlank(text))
    // Columns `a`, `b` and `c` may as well be a formula's numbers.
    const answer = asLines(answerOf(get)).trim()
    const isPlace = /^\d$/.test(answer) && Number(answer) <= texts.length
    const areNumbers = texts.every((text) => !Number.isNaN(Number(toText(text))))
    const isNamed = texts.some((text) => toText(text) === answer) || isPlace
    const areUsed = /\b[ab]\b.*\b[bc]\b/.test(question) || texts.every((text) => question.includes(toText(text)))
    const isOffered = /^\(?[a-j]\)?$/i.test(answer) || (isNamed && (!areNumbers || (texts.length > 2 && !areUsed)))
    if (texts.length > 1 && (names[0] !== 'A' || isOffered)) return lettered(texts)
  }
  return undefined
}

const choicesOf = (get: Get, question: string): Choices | undefined =>
  toChoices(first(get, ...LISTS)) ?? inColumns(get, asLines(get(question)))

const withText = (choices: Choices, text: string): Choices[number] | undefined =>
  choices.find(([, choice]) => toText(choice).trim() === text)

/** The numberings that this row's answer allows, likeliest first. Undefined unless the answer is a bare number. */
export function numberingsOf(get: Get): Numbering[] | undefined {
  const [answer, choices] = [answerOf(get), choicesOf(get, QUESTIONS.find((name) => get(name) !== undefined) ?? '')]
  const text = asLines(answer).trim()
  if (!choices || !/^\d+$/.test(text) || choices.some(([label]) => /\d/.test(label))) return undefined
  const isPlace = typeof answer === 'number' && choices.every(([, choice]) => typeof choice === 'string')
  const order: Numbering[] = isPlace ? [0, 'text', 1] : ['text', 0, 1]
  return order.filter((how) => (how === 'text' ? withText(choices, text) : choices[Number(text) - how]))
}

/** A JSON integer counts from 0, as in MMLU. A table's cell has no such convention. */
export const hasIndex = (get: Get): boolean => typeof answerOf(get) === 'number'

/** The label of the option that an answer names. An answer that names none stays as it is. */
function labelOf(answer: Value, choices: Choices, numbering: Numbering | undefined): Value {
  const text = toText(answer).trim()
  const own = choices.find(([label]) => label === text)
  if (!own && typeof numbering === 'number' && /^\d+$/.test(text)) {
    const [label] = choices[Number(text) - numbering] ?? []
    if (label) return label
    throw new BadRow(`its answer is ${text}, but its ${choices.length} options count from ${numbering}`)
  }
  const [, letter, rest] = /^\(?([a-z])(?:[.):]\s*(.*))?$/is.exec(text) ?? []
  const byLetter = choices.find(
    ([label, choice]) => label === letter?.toUpperCase() && (!rest || rest === toText(choice)),
  )
  return (own ?? withText(choices, text) ?? byLetter)?.[0] ?? answer
}

const lines = (choices: Choices): string[] => choices.map(([label, choice]) => `${label}. ${toText(choice)}`)

const isListed = (question: string, choices: Choices): boolean =>
  choices.every(([label, choice]) =>
    ['.', ')', ':'].some((mark) => question.includes(`${label}${mark} ${toText(choice)}`)),
  )

const multipleChoice = (question: string, column: string): Layout => ({
  name: 'multiple choice',
  needs: [question, column],
  fits(get, { joins }) {
    const choices = choicesOf(get, question)
    if (!choices || question === 'question') return choices !== undefined
    if (!joins || typeof get(question) !== 'string' || get('instruction') !== undefined) return false
    // A finished prompt lacks its options only if nothing else could tell what the answer's letter means.
    return (
      question !== 'prompt' ||
      (/^\(?[A-Z\d]\)?$/.test(asLines(answerOf(get))) &&
        !choices.every(([, text]) => asLines(get(question)).includes(toText(text))))
    )
  },
  prompt(get, { joins }) {
    const [text, choices] = [asLines(get(question)), choicesOf(get, question)!]
    return text && (joins && isListed(text, choices) ? text : paragraphs(text, lines(choices)))
  },
  reference(get, { numbering }) {
    const answer = answerOf(get)
    return answer === undefined
      ? answer
      : labelOf(answer, choicesOf(get, question)!, numbering ?? numberingsOf(get)?.[0])
  },
  fields: (get): Record<string, Value> =>
    isBlank(get('options')) || typeof get('options') === 'string'
      ? { options: Object.fromEntries(choicesOf(get, question)!) }
      : {},
})

export const CHOICE_LAYOUTS = QUESTIONS.flatMap((question) =>
  [...LISTS, ...SERIES.map((names) => names[1]!)].map((column) => multipleChoice(question, column)),
)

/** Whether the layout for multiple choice reads this column. */
export const holdsOptions = (column: string): boolean => OPTION_COLUMNS.has(fold(column))

const OPTION_COLUMNS = new Set([...LISTS, ...SERIES.flat(), ...ANSWERS].map(fold))
