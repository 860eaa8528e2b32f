// Tells which question a row asks, and turns the row's own faults into `unscorable`.

import { BadTask } from '@rlvr/answers'
import { InputError, unscorable, type Verdict } from '@rlvr/core'
import { readChoice } from './answers/choice.js'
import { FALLACY_NAMES } from './answers/vocabulary.js'
import type { Analysis } from './argument/decide.js'
import { solveArgument } from './argument/expected.js'
import { sourceOf } from './argument/read.js'
import { verifyArgument } from './argument/verify.js'
import { brief, DEFAULT_EFFORT } from './limits.js'
import { CHECKS, type Check, type LogicOptions } from './options.js'
import { verifyPuzzle } from './puzzle/verify.js'
import { column, type LogicTask } from './row.js'
import { NoSolver } from './solver/z3.js'

function checkOf(task: LogicTask): Check {
  const stated = column(task, 'check')
  if (stated !== undefined) {
    const check = CHECKS.find((one) => one === String(stated).trim().toLowerCase())
    if (check) return check
    throw new BadTask('bad-task', `"check" is ${brief(String(stated))}. It must be one of: ${CHECKS.join(', ')}.`)
  }
  if (column(task, 'constraints') !== undefined || column(task, 'clauses') !== undefined) return 'puzzle'
  const reference = task.reference?.trim() ?? ''
  if (/^(?:in|not )?valid\W?$/i.test(reference)) return 'validity'
  if (/^(?:(?:in)?consistent|(?:un)?sat(?:isfiable)?)\W?$/i.test(reference)) return 'consistency'
  if (reference.length < 60 && readChoice(reference, FALLACY_NAMES).value) return 'fallacy'
  const { premises, conclusion } = sourceOf(task)
  return premises !== undefined && (conclusion ?? column(task, 'conclusion')) === undefined
    ? 'consistency'
    : 'entailment'
}

/** Judges an answer. Steps are read from `reply`, which defaults to the answer. It needs no kernel. */
export async function verifyLogic(
  answer: string,
  task: LogicTask,
  { reply = answer, ...options }: LogicOptions & { reply?: string | undefined } = {},
): Promise<Verdict> {
  try {
    const check = options.check ?? checkOf(task)
    return await (check === 'puzzle'
      ? verifyPuzzle(answer, reply, task, options.effort ?? DEFAULT_EFFORT)
      : verifyArgument(answer, reply, task, check, options))
  } catch (error) {
    if (error instanceof BadTask) return error.verdict()
    if (!(error instanceof NoSolver)) throw error
    return unscorable('no-solver', { details: { problem: error.message, failure: 'unavailable' } })
  }
}

/** What follows from the premises. Throws an `InputError` for a formula that cannot be read. */
export async function analyzeArgument(
  premises: readonly string[],
  conclusion: string,
  { effort }: Pick<LogicOptions, 'effort'> = {},
): Promise<Analysis> {
  if (!conclusion?.trim()) throw new InputError('The conclusion is empty. Give a formula.')
  try {
    const { analysis } = await solveArgument({ premises: [...premises], conclusion, isAnnotation: false }, effort)
    return structuredClone(analysis)
  } catch (error) {
    throw error instanceof BadTask ? new InputError(error.message) : error
  }
}
