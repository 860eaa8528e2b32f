// Finds a row's options, and which of them are right.

import { BadTask } from '@rlvr/answers'
import type { Json } from '@rlvr/core'
import { isObject } from '@rlvr/core/helpers'
import type { TextOptions } from './options.js'
import { field, questionIn, type Row, referenceOf } from './row.js'
import { normalize, undecorated } from './words.js'

export interface Choice {
  /** In upper case. */
  label: string
  /** Empty where the row gives only letters. */
  text: string
}

const LETTERS = [...'ABCDEFGHIJKLMNOPQRSTUVWXYZ']
const MAX_CHOICES = 1000
const labelAt = (at: number): string => LETTERS[at] ?? String(at + 1)

/** From a list, a map, `{label, text}` columns, columns named A, B, …, or lettered lines of the prompt. */
export function choicesOf(row: Row, options: TextOptions): Choice[] | undefined {
  const given = field(row, 'options', 'choices') ?? options.choices ?? letterColumns(row)
  const choices = given === undefined ? lettered(questionIn(row)) : read(given)
  if (choices.length > MAX_CHOICES) throw new BadTask('bad-options', `A row may have ${MAX_CHOICES} options.`)
  return choices.length >= 2 ? choices : undefined
}

function read(given: Json): Choice[] {
  const choice = (label: Json | undefined, text: Json | undefined, at: number): Choice => ({
    label: String(label ?? labelAt(at)).toUpperCase(),
    text: String(text ?? ''),
  })
  if (isObject(given)) {
    const { label, text } = given
    if (Array.isArray(text)) return text.map((one, at) => choice(Array.isArray(label) ? label[at] : undefined, one, at))
    const filled = Object.entries(given).filter(([, one]) => one !== null)
    return filled.every(([key]) => /^([a-z]|\d+)$/i.test(key))
      ? filled.map(([key, one], at) => choice(key, one, at))
      : []
  }
  if (!Array.isArray(given)) return lettered(String(given))
  const prefix = (at: number): RegExp => new RegExp(`^\\(?${labelAt(at)}[.):] ?`)
  const prefixed = given.every((one, at) => typeof one === 'string' && prefix(at).test(one))
  return given.map((one, at) =>
    isObject(one)
      ? choice(one.label ?? one.key, one.text ?? one.value, at)
      : choice(undefined, prefixed ? String(one).replace(prefix(at), '') : one, at),
  )
}

function letterColumns(row: Row): Json[] | undefined {
  const texts = LETTERS.map((letter) => field(row, letter.toLowerCase()))
  const end = texts.indexOf(undefined)
  return end >= 2 ? (texts.slice(0, end) as Json[]) : undefined
}

/** The last run of "A. …", "B. …" in a text, so that worked examples before the question do not count. */
function lettered(text: string): Choice[] {
  let run: RegExpExecArray[] = []
  for (const mark of text.matchAll(/(?<=^|\s)\(?([A-Z])[.):]\s/g)) {
    // "A:" also opens the answer in a question-and-answer prompt.
    if (mark[1] === 'A' && (run.length < 2 || /\s\(?B[.):]\s/.test(text.slice(mark.index, mark.index + 2000))))
      run = [mark]
    else if (mark[1] === LETTERS[run.length]) run.push(mark)
  }
  return run.map((mark, at) => ({
    label: mark[1]!,
    text: text
      .slice(mark.index + mark[0].length, run[at + 1]?.index)
      .split('\n', 1)[0]!
      .trim(),
  }))
}

export const bareLetters: Choice[] = LETTERS.map((label) => ({ label, text: '' }))

/** The labels of a text that holds nothing else, such as "c", "(C)." or "A and C". */
export function labelsIn(text: string, choices: Choice[]): string[] | undefined {
  const words = undecorated(text)
    .toUpperCase()
    .split(/(?:[\s,;&/()[\].:"'*]|\b(?:AND|OPTIONS?|CHOICES?)\b)+/)
    .filter(Boolean)
  const known = words.length > 0 && words.every((word) => choices.some(({ label }) => label === word))
  return known ? [...new Set(words)].sort() : undefined
}

const keepingCase = (text: string): string => normalize(text, { caseSensitive: true })

/** The options with this text. Case decides between those that differ in nothing else, such as genotypes. */
export function withText(text: string, choices: Choice[]): Choice[] {
  for (const clean of [(text: string) => text.trim(), keepingCase, normalize]) {
    const wanted = clean(text)
    const found = choices.filter((choice) => choice.text && clean(choice.text) === wanted)
    if (found.length > 0) return found
  }
  return []
}

/** The right options' labels. */
export function keyOf(row: Row, choices: Choice[], { referenceIs }: TextOptions): string[] {
  const stated = field(row, 'answer_idx')
  const label = typeof stated === 'string' && !referenceIs && labelsIn(stated, choices)
  if (label) return label
  const reference = referenceOf(row)
  const [, prefix = '', rest = ''] = /^\(?(\w)[.):]\s(.+)$/s.exec(reference) ?? []
  const byText = withText(reference, choices)[0] ?? withText(rest, choices).find(({ label }) => label === prefix)
  const byIndex = /^\d+$/.test(reference) ? choices[Number(reference)] : undefined
  const readings = {
    label: labelsIn(reference, choices),
    text: byText && [byText.label],
    index: byIndex && [byIndex.label],
  }
  const { text, index } = readings
  if (!referenceIs && !readings.label && text && index && text[0] !== index[0]) {
    throw new BadTask(
      'ambiguous-reference',
      'The reference is the text of one option and the index of another. Set "referenceIs".',
    )
  }
  // "E. coli" is a text, and "A, B" may be one too. A single label is always a label.
  const preferred = readings.label?.length === 1 ? readings.label : (text ?? readings.label ?? index)
  const key = referenceIs ? readings[referenceIs] : preferred
  if (!key) throw new BadTask('bad-reference', 'The reference names none of the options.')
  return key
}
