// Whether the verifier fits the tasks, judged by giving it their own references as answers.
import { type Extractor, type Grader, type Task, textEpisode, type Verdict, type Verifier } from '@rlvr/core'
import { isObject } from '@rlvr/core/helpers'

export interface Grading {
  grader: Grader
  extractor: Extractor | undefined
  verifier: Verifier | undefined
}

export interface Misfit {
  /** False where it only rejects the references, which it should if they are puzzles, tests or expected rows. */
  isCertain: boolean
  problem: string
}

type Fault = 'unscorable' | 'json-as-text' | 'rejected'

const MIN_TASKS = 3
const MAX_TASKS = 32
const CERTAIN_SHARE = 2 / 3

/** Undefined as soon as one task fits, so a sound set-up pays for one call. */
export async function findMisfit(grading: Grading, all: Task[]): Promise<Misfit | undefined> {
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
    unscorable: `it accepts nothing on ${tasks.length} tasks, and cannot score ${certain.length} of them, such as ${example} (${reason})`,
    rejected: `it rejects the reference of each of ${tasks.length} tasks as its answer, such as ${example} (${reason})`,
  }[fault]
  return { isCertain, problem }
}

async function faultOf(grading: Grading, task: Task): Promise<{ fault: Fault; reason: string } | undefined> {
  const { grader, extractor, verifier } = grading
  if (!verifier || grader.answerKind?.(task) === 'outcome') return undefined
  const judge = async (answer: string, on = task): Promise<Verdict | null> =>
    (await grader.grade(on, textEpisode(on, extractor?.write?.(answer) ?? answer))).verdict
  const { reference } = task
  const own = await judge(reference ?? '0')
  // A crash or a time-out says nothing of the references, and the monitor deals with it.
  if (!own || own.details?.failure) return undefined
  const { verdict, reason, details } = own
  if (verdict === 'unscorable') return { fault: verdict, reason: String(details?.problem ?? reason) }
  if (reference === undefined) return undefined
  // Some JSON passes a math verifier letter for letter, which no model will match. One that takes the JSON as a
  // puzzle is told apart by giving it a plain number as both reference and answer.
  const respelled = verifier.answerKind === 'math' ? respellJson(reference) : undefined
  const isText =
    respelled !== undefined &&
    (await judge(respelled))?.verdict !== 'accepted' &&
    (await judge('7', { ...task, reference: '7' }))?.verdict === 'accepted'
  if (isText) return { fault: 'json-as-text', reason }
  return verdict === 'rejected' ? { fault: verdict, reason } : undefined
}

/** The same JSON object with one letter escaped, or undefined for any other text. */
function respellJson(text: string): string | undefined {
  try {
    const value: unknown = JSON.parse(text)
    if (!isObject(value)) return undefined
    return JSON.stringify(value).replace(/(?<=^\{")\w/, (letter) => `\\u00${letter.charCodeAt(0).toString(16)}`)
  } catch {
    return undefined
  }
}
