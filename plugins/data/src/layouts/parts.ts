// Columns that no layout reads, though they are part of the question.
import type { Task } from '@rlvr/core'
import { promptText } from '../identity.js'
import { holdsOptions } from './choices.js'
import { fold } from './columns.js'

const namesOf = (text: string): Set<string> => new Set(text.split(' '))

const PARTS = namesOf(
  'body story paragraph article document background scenario premise sentence text table facts vignette dialogue input',
)
/** These are often the solution, so they join only a question that speaks of them. */
const LISTINGS = namesOf('code snippet program')
const SPEAKS_OF_CODE =
  /\b(?:this|the|following|above|below|given) (?:\w+ )?(?:code|snippet|program|script|function)\b|\b(?:print|output|return)(?:s|ed)?\b/i
/** What a model must not see, or has no use for. */
const OTHER =
  /id$|answer|solution|completion|response|reply|expla|rationale|reason|thought|cot$|hint|note|comment|source|system|url|licen[cs]e|meta|test|schema|query|sql|rubric|guideline|alias|label|categor|topic|subject|type|level|split|pred|gold|check|equation|formula|fol$/

const MOST = 0.5

export interface Parts {
  /** Columns to put before the question. */
  joined: string[]
  /** A column that the questions seem to need, and why. */
  missing?: [column: string, why: string]
  /** Columns of prose that the model will not see. */
  unread: string[]
}

const wordsIn = (text: string): number => text.split(/\s+/, 20).length

/** Why the questions cannot be answered without the column's texts, if they show that. */
function needFor(column: string, tasks: Task[], textOf: (task: Task) => string): string | undefined {
  const most = (test: (task: Task, question: string) => boolean): boolean =>
    tasks.filter((task) => textOf(task) && test(task, promptText(task))).length > MOST * tasks.length
  const isProse = most((task) => wordsIn(textOf(task)) >= 5)
  const name = column
    .toLowerCase()
    .replace(/[^\p{L}]+/gu, ' ')
    .trim()
  const mention = new RegExp(`\\b(?:the|this|these|following|above|given) ${name}\\b`, 'iu')
  if (isProse && most((_, question) => mention.test(question))) return 'the questions speak of it'
  const lacksNumbers = (task: Task, question: string): boolean =>
    /^-?[\d.,]+$/.test(task.reference ?? '') && !/\d/.test(question) && /\d/.test(textOf(task))
  if (isProse && most(lacksNumbers)) return 'the answers are numbers, and only it has any'
  if (isProse && most((task, question) => wordsIn(question) < 4 && question.length < textOf(task).length))
    return 'the questions are too short to stand alone'
  const hasRival = (task: Task, question: string): boolean =>
    tasks.some(
      (other) => other.reference !== task.reference && promptText(other) === question && textOf(other) !== textOf(task),
    )
  return most(hasRival) ? 'the same question has different answers in other rows' : undefined
}

/** `isFinished` says that the question is in a column `prompt`, whose rows often carry texts for a reward. */
export function partsOf(tasks: Task[], columns: string[], isFinished: boolean): Parts {
  const parts: Parts = { joined: [], unread: [] }
  const textIn =
    (column: string) =>
    (task: Task): string => {
      const value = task.fields?.[column]
      const text = (typeof value === 'string' ? value : typeof value === 'number' ? String(value) : '').trim()
      const question = promptText(task)
      return question.includes(text) || text.includes(question) || text === task.reference ? '' : text
    }
  const filled = columns.filter((column) => tasks.some(textIn(column)))
  const speaksOfCode = tasks.filter((task) => SPEAKS_OF_CODE.test(promptText(task))).length > MOST * tasks.length
  parts.joined = filled.filter(
    (column) => (PARTS.has(fold(column)) && !isFinished) || (LISTINGS.has(fold(column)) && speaksOfCode),
  )
  for (const column of filled) {
    const isChoice = holdsOptions(column) && tasks.some(({ fields }) => fields?.options)
    if (parts.joined.includes(column) || isChoice || OTHER.test(fold(column))) continue
    const why = parts.joined.length === 0 ? needFor(column, tasks, textIn(column)) : undefined
    if (why && !isFinished) parts.missing ??= [column, why]
    else if (why || (!isFinished && tasks.some((task) => wordsIn(textIn(column)(task)) >= 8))) parts.unread.push(column)
  }
  return parts
}
