// Rows that say whether a response is good. They train a judge, and check one.
import { InputError, type Task } from '@rlvr/core'

export interface Labelled {
  task: Task
  response: string
  isGood: boolean
}

const GOOD = ['true', 'yes', '1', 'good', 'correct', 'accepted']
const BAD = ['false', 'no', '0', 'bad', 'incorrect', 'rejected']

export function labelledOf(task: Task, place: string): Labelled {
  const { response, label } = task.fields ?? {}
  if (typeof response !== 'string' && typeof response !== 'number')
    throw new InputError(`${place} has no "response". A labelled row needs "prompt", "response" and "label".`)
  // In a row with no other answer, the label has been read as the reference.
  const word = String(label ?? task.reference)
    .trim()
    .toLowerCase()
  if (![...GOOD, ...BAD].includes(word))
    throw new InputError(`${place} needs a "label" among ${GOOD.join(', ')}, or among ${BAD.join(', ')}.`)
  const reference = label === undefined ? undefined : task.reference
  return { task: { ...task, reference }, response: String(response), isGood: GOOD.includes(word) }
}
