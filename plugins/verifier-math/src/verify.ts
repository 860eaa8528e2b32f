import { BadTask, parseJson } from '@rlvr/answers'
import { accepted, rejected, type Task, type Verdict } from '@rlvr/core'
import { questionOf } from '@rlvr/core/helpers'
import { againstReference } from './against-reference.js'
import { Comparer } from './algebra/compare.js'
import { antiderivative, derivative } from './checks/calculus.js'
import { countdown } from './checks/countdown.js'
import type { Fields } from './checks/fields.js'
import { factor, simplify } from './checks/rewriting.js'
import { solve } from './checks/solve.js'
import { attempt, type Judge, Refusal } from './limits.js'
import { parse } from './syntax/parse.js'
import { isSimplest } from './work/simplest.js'

export interface MathOptions {
  /** Also rejects an answer that is finished but could be simpler, such as `6/8` or `\sqrt{8}`. */
  simplest?: boolean
  /** The relative error that a number may have. The default is 0. */
  tolerance?: number
  /** The base of `\log` when none is written. The default is 10. */
  logBase?: 10 | 'e'
}

/** The parts of a task that are read. */
export interface MathTask extends Partial<Pick<Task, 'prompt' | 'reference' | 'fields'>> {
  /** The completion that the answer was taken from. */
  reply?: string | undefined
}

const CHECKS = new Map(Object.entries({ derivative, antiderivative, solve, factor, simplify, countdown }))

/** Agreement to 40 digits at several points is strong evidence, but no proof. */
const NUMERIC_CONFIDENCE = 0.999

/** A reference outside the grammar matches only its own tokens, so a right answer may be turned away. */
const TEXT_CONFIDENCE = 0.5

const isPuzzle = (fields: Fields): boolean =>
  (fields.numbers ?? fields.nums ?? null) !== null && (fields.target ?? null) !== null

/** verl keeps a Countdown puzzle where the reference goes, as an object. */
function puzzleIn(reference = ''): Fields | undefined {
  const fields = /^\s*\{\s*"/.test(reference) ? (parseJson(reference) as Fields | undefined) : undefined
  return fields && isPuzzle(fields) ? fields : undefined
}

function judgeFor(task: MathTask, options: MathOptions, comparer: Comparer): Judge {
  const { reference, fields = {}, prompt = '', reply = '' } = task
  const simplest = String(fields.simplest ?? options.simplest) === 'true'
  const puzzle = isPuzzle(fields) && Array.isArray(fields.numbers ?? fields.nums) ? fields : puzzleIn(reference)
  const check = typeof fields.check === 'string' && CHECKS.get(fields.check)
  if (check) {
    const judge = check(fields, comparer)
    if (!simplest || check === countdown || check === factor) return judge
    return (answer) => {
      const outcome = judge(answer)
      return outcome === 'match' && !isSimplest(parse(answer), comparer) ? 'not-simplest' : outcome
    }
  }
  if (puzzle) return countdown(puzzle, comparer)
  if (reference !== undefined && reference !== null) {
    const rules = { simplest, naturalLog: options.logBase === 'e', question: questionOf({ prompt }), reply }
    return againstReference(String(reference), rules, comparer)
  }
  throw new BadTask(
    'bad-reference',
    `The task needs a reference, or a field "check": ${[...CHECKS.keys()].join(', ')}.`,
  )
}

/** `1.250,5` as `1250.5`, for a task whose own numbers have decimal commas. */
const withPoint = (answer: string): string =>
  answer.replace(
    /(?<![\d.,])(\d{1,3}(?:\.\d{3}){1,9}|\d{1,30}),(?=\d+(?![\d.,]*[.,]\d))/g,
    (_, whole) => `${whole.replaceAll('.', '')}.`,
  )

function toleranceFor({ fields }: MathTask, options: MathOptions): number {
  const tolerance = Number(fields?.tolerance ?? options.tolerance ?? 0)
  if (tolerance >= 0 && tolerance < 1) return tolerance
  throw new BadTask('bad-task', 'The tolerance is relative, so it must be a number from 0 to below 1.')
}

/** Judges an extracted answer against a reference, or against a task whose fields choose a check. */
export function verifyMath(answer: string, against: string | MathTask, options: MathOptions = {}): Verdict {
  const task = typeof against === 'string' ? { reference: against } : against
  try {
    const comparer = new Comparer(toleranceFor(task, options))
    const judge = judgeFor(task, options, comparer)
    const outcome = attempt(() => judge(task.fields?.decimal === ',' ? withPoint(answer) : answer))
    if (outcome instanceof Refusal) return rejected(outcome.fault)
    if (outcome === 'other-text') return rejected(outcome, { confidence: TEXT_CONFIDENCE })
    const { stage } = comparer
    const extras = { confidence: stage === 'numeric' ? NUMERIC_CONFIDENCE : 1, details: { stage } }
    return outcome === 'match' ? accepted(stage, extras) : rejected(outcome, extras)
  } catch (error) {
    if (error instanceof BadTask) return error.verdict()
    throw error
  }
}
