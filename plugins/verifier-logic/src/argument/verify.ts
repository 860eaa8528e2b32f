// Judges a reply to an argument: its answer, then its steps.

import { BadTask } from '@rlvr/answers'
import { accepted, rejected, type Verdict } from '@rlvr/core'
import { readChoice } from '../answers/choice.js'
import { type Formula, negate } from '../formula.js'
import { DEFAULT_EFFORT, MAX_REPLY, MAX_STEPS } from '../limits.js'
import type { LogicOptions } from '../options.js'
import type { LogicTask } from '../row.js'
import { withSolver } from '../solver/solver.js'
import { assertedSteps, type Review, reaches, reviewSteps, type Setting } from '../steps/check.js'
import { readSteps } from '../steps/read.js'
import { Symbols } from '../steps/symbols.js'
import { expectedOf, type Question, VOCABULARIES } from './expected.js'

function claimOf(answer: string | undefined, conclusion: Formula | undefined): Formula | undefined {
  if (answer === 'False') return conclusion && negate(conclusion)
  return answer === 'True' || answer === 'Valid' || answer === 'none' ? conclusion : undefined
}

/** `fault` is the reason to reject the reply for its steps. */
async function reviewOf(
  reply: string,
  setting: Setting,
  effort: number,
): Promise<{ review?: Review; fault: string | undefined }> {
  if (reply.length > MAX_REPLY) return { fault: 'too-long' }
  const found = readSteps(reply, setting.symbols)
  if (found.length > MAX_STEPS) return { fault: 'too-many-steps' }
  const steps = assertedSteps(found, setting)
  const gap = setting.isProof && setting.claim && !reaches(steps, setting) ? 'unproved' : undefined
  if (steps.every(({ role }) => role === 'closing')) return { fault: gap }
  const review = await withSolver({ effort }, (solver) => reviewSteps(solver, steps, setting))
  const { firstBadStep } = review
  return { review, fault: firstBadStep ? (firstBadStep.status === 'unknown' ? 'undecided-step' : 'bad-step') : gap }
}

/** Throws `BadTask`. */
export async function verifyArgument(
  answer: string,
  reply: string,
  task: LogicTask,
  question: Question,
  options: LogicOptions,
): Promise<Verdict> {
  const { steps = 'sound', effort = DEFAULT_EFFORT } = options
  const { answers, confidence, argument, details } = await expectedOf(task, question, options)
  const isProof = steps === 'proof' && question !== 'consistency'
  if (isProof && !argument?.conclusion) {
    throw new BadTask(
      'no-conclusion',
      'A proof needs consistent premises and a conclusion, all as formulas. Add them, or set "steps" to "sound".',
    )
  }
  const { value, reason } = readChoice(answer, VOCABULARIES[question])
  const setting = argument &&
    steps !== 'ignore' && {
      argument,
      symbols: new Symbols(argument),
      claim: claimOf(value, argument.conclusion),
      isProof,
    }
  const { review, fault } = setting ? await reviewOf(reply, setting, effort) : { fault: undefined }
  const extras = { confidence, details: { check: question, ...(value && { stated: value }), ...details, ...review } }
  if (value === undefined) return rejected(reason, extras)
  if (!answers.includes(value)) return rejected('mismatch', extras)
  return fault && steps !== 'report' ? rejected(fault, extras) : accepted('match', extras)
}
