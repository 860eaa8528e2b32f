// How each kind of answer is asked for, read and rewarded.
import type { Task } from '@rlvr/core'
import { isVerifierName, verifierEntry } from '@rlvr/grading/verifiers'
import type { Choice } from './choices.js'
import { type Kind, labelsOf, type Reading } from './kinds.js'

export interface Style {
  extractor: Choice
  /** The system message, where it is more than the extractor's instruction. */
  system?: string
  /** True if the answer comes after some working, which a bare reference does not show. */
  hasWorking: boolean
}

/** More labels than this cost more tokens in every prompt than listing them is worth. */
const MAX_LISTED = 12

const asking = (format: string, instruction: string, reason: string): Choice => ({
  id: 'extractor',
  options: { format, instruction },
  reason,
})

const direct = (instruction: string): Style => ({
  extractor: asking('whole', instruction, 'The completion is the answer alone, which takes the fewest tokens.'),
  hasWorking: false,
})

const LINE = 'The reasoning comes first, and the answer on a last line, a format that small models can follow.'
const worked = (instruction: string): Style => ({ extractor: asking('line', instruction, LINE), hasWorking: true })
const STEP_BY_STEP = 'Work step by step, then write "Answer:" and the final answer.'

const styles: Record<Kind, (tasks: Task[]) => Style> = {
  number: () => worked('Write the calculation, then "Answer:" and the number.'),
  expression: () => worked(STEP_BY_STEP),
  label(tasks) {
    const labels = labelsOf(tasks)
    return direct(
      labels.length <= MAX_LISTED ? `Answer with one of: ${labels.join(', ')}.` : 'Answer with the label alone.',
    )
  },
  choice: () => direct('Answer with the letter of the correct option.'),
  text: () => direct('Give only the answer.'),
  logic: () => direct('Give only the answer.'),
  json: () => ({
    extractor: asking('json', 'Answer in JSON.', 'The completion is one JSON value, bare or fenced.'),
    hasWorking: false,
  }),
  sql: () => ({ ...direct('Answer with one SQLite query.'), system: '{instruction}\n{schema}' }),
  code: () => ({
    extractor: {
      id: 'extractor',
      use: '@rlvr/plugin-verifier-code#extractor',
      reason: 'Code comes in a fenced block.',
    },
    hasWorking: false,
  }),
}

/** Worked completions are taught as they are written, so the format is the one that they end in. */
function ofCompletions(tasks: Task[]): Style | undefined {
  const texts = tasks.flatMap(({ reference, fields: { completion } = {} }) =>
    typeof completion === 'string' && reference !== undefined && completion.trim() !== reference.trim()
      ? completion
      : [],
  )
  if (texts.length < Math.min(10, tasks.length / 2)) return undefined
  const reason = "The rows' own completions end in this format."
  const most = (mark: string): boolean => texts.filter((text) => text.includes(mark)).length > texts.length / 2
  if (most('####'))
    return {
      extractor: asking('hashes', 'Work step by step, then write "####" and the final answer.', reason),
      hasWorking: true,
    }
  if (most('\\boxed'))
    return {
      extractor: asking('boxed', 'Work step by step, and put the final answer in \\boxed{}.', reason),
      hasWorking: true,
    }
  return worked(STEP_BY_STEP)
}

export const styleOf = (kind: Kind, tasks: Task[]): Style =>
  (['code', 'sql', 'json'].includes(kind) ? undefined : ofCompletions(tasks)) ?? styles[kind](tasks)

/** Credit for part of an answer ranks a group in which no completion is wholly correct. */
const extras: Partial<Record<string, Choice['options']>> = {
  json: { partial: true },
  code: { partial: true, timeout: 2, totalTimeout: 10 },
  logic: { steps: 'report', trust: 'agreement' },
}

export function verifierChoice(reading: Reading, named: string | undefined): Choice {
  const name = named ?? reading.kind
  const { use, options } = verifierEntry(name)
  const doubt = reading.rival
    ? ` This is ambiguous: if they are of the kind "${reading.rival}", add --verifier ${reading.rival}.`
    : ''
  const reason =
    named === undefined ? reading.reason + doubt : `Chosen with --verifier${isVerifierName(name) ? '' : ': your own'}.`
  return { id: 'verifier', use: use as string, options: { ...options, ...extras[name] }, reason }
}

export const REWARD: Choice = {
  id: 'reward',
  options: { cutOff: 'reject', parts: { format: null } },
  reason: "Only the verifier's score is rewarded, so that a format bonus cannot look like learning.",
}
