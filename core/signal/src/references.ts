// Whether the verifier fits the tasks, judged by giving it their own references as answers.
import type { Task, Verifier } from '@rlvr/core'
import { isObject } from '@rlvr/core/helpers'
import { type Grading, gradeAnswer, isUnavailable, problemOf } from '@rlvr/grading'

export interface Verifying extends Grading {
  verifier: Verifier | undefined
}

export interface Misfit {
  /** False where it only rejects the references, which it should if they are puzzles, tests or expected rows. */
  isCertain: boolean
  problem: string
  /** The verifier cannot run at all, so the references are not to blame. */
  isDown?: boolean
}

type Fault = 'unavailable' | 'unscorable' | 'json-as-text' | 'rejected'

const MIN_TASKS = 3
const MAX_TASKS = 32
const CERTAIN_SHARE = 2 / 3

/** Undefined as soon as one task fits, so a sound set-up pays for one call. */
export async function findMisfit(grading: Verifying, all: Task[]): Promise<Misfit | undefined> {
  const tasks = all.slice(0, MAX_TASKS)
  if (tasks.length < MIN_TASKS) return undefined
  const faults: { fault: Fault; reason: string; task: Task }[] = []
  for (const task of tasks) {
    const found = await faultOf(grading, task)
    if (!found) return undefined
    faults.push({ ...found, task })
  }
  const certain = faults.filter(({ fault }) => fault !== 'rejected')
  const isCertain = certain.length >= CERTAIN_SHARE * tasks.length
  const { fault, reason, task } = isCertain
    ? (certain.find(({ fault }) => fault === 'json-as-text') ?? certain[0]!)
    : faults[0]!
  const example = task.reference === undefined ? `task ${task.id}, which has no reference` : task.reference.slice(0, 80)
  const problem = {
    'json-as-text': `it is a math verifier, and the references are JSON, such as ${example}`,
    unavailable: reason,
    unscorable: `it accepts nothing on ${tasks.length} tasks, and cannot score ${certain.length} of them, such as ${example} (${reason})`,
    rejected: `it rejects the reference of each of ${tasks.length} tasks as its answer, such as ${example} (${reason})`,
  }[fault]
  return { isCertain, problem, isDown: fault === 'unavailable' }
}

async function faultOf(grading: Verifying, task: Task): Promise<{ fault: Fault; reason: string } | undefined> {
  const { grader, verifier } = grading
  if (!verifier || grader.answerKind?.(task) === 'outcome') return undefined
  const { reference } = task
  const { verdict: own } = await gradeAnswer(grading, task, reference ?? '0')
  if (isUnavailable(own)) return { fault: 'unavailable', reason: problemOf(own!) }
  // A crash or a time-out says nothing of the references, and the reward's monitor deals with it.
  if (!own || own.details?.failure) return undefined
  const { verdict, reason, details } = own
  if (verdict === 'unscorable') return { fault: verdict, reason: String(details?.problem ?? reason) }
  if (reference === undefined) return undefined
  // Some JSON passes a math verifier letter for letter, which no model will match.
  const json = verifier.answerKind === 'math' ? parseObject(reference) : undefined
  const isText = json && !(await passes(grading, task, respelled(json))) && (await takesNumbers(grading, task))
  if (isText) return { fault: 'json-as-text', reason }
  return verdict === 'rejected' ? { fault: verdict, reason } : undefined
}

export const passes = async (grading: Grading, task: Task, answer: string): Promise<boolean> =>
  (await gradeAnswer(grading, task, answer)).verdict?.verdict === 'accepted'

/** Tells a math verifier from one that takes a JSON reference as a puzzle, by a plain number as reference and answer. */
export const takesNumbers = (grading: Grading, task: Task): Promise<boolean> =>
  passes(grading, { ...task, reference: '7' }, '7')

/** The JSON object that `text` holds, if any. */
export function parseObject(text = ''): object | undefined {
  try {
    const value: unknown = JSON.parse(text)
    return isObject(value) ? value : undefined
  } catch {
    return undefined
  }
}

/** The same JSON with one letter escaped. */
const respelled = (json: object): string =>
  JSON.stringify(json).replace(/(?<=^\{")\w/, (letter) => `\\u00${letter.charCodeAt(0).toString(16)}`)
