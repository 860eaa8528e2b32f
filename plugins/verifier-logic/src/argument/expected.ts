// Works out the right answer to a row, before any reply is looked at.

import { BadTask } from '@rlvr/answers'
import type { Json } from '@rlvr/core'
import { readChoice, type Vocabulary } from '../answers/choice.js'
import { CONSISTENCY, FALLACY_NAMES, LABELS, VALIDITY } from '../answers/vocabulary.js'
import { brief, DEFAULT_EFFORT } from '../limits.js'
import { memoized } from '../memo.js'
import type { Check, LogicOptions } from '../options.js'
import { type LogicTask, textsOf } from '../row.js'
import { withSolver } from '../solver/solver.js'
import { type Analysis, decide, decideConsistency } from './decide.js'
import { type Argument, readArgument, type Source, sourceOf } from './read.js'

export type Question = Exclude<Check, 'puzzle'>

export const VOCABULARIES: Record<Question, Vocabulary<string>> = {
  entailment: LABELS,
  validity: VALIDITY,
  consistency: CONSISTENCY,
  fallacy: FALLACY_NAMES,
}

interface Expected {
  /** Any of these is right. */
  answers: string[]
  confidence: number
  /** Absent if steps cannot be checked against it. */
  argument: Argument | undefined
  details: Record<string, Json>
}

interface Solved {
  argument: Argument
  analysis: Analysis
}

/** Throws `BadTask`. */
export const solveArgument = memoized(async (source: Source, effort: number = DEFAULT_EFFORT): Promise<Solved> => {
  const argument = readArgument(source)
  const { premises, conclusion } = argument
  const analysis = await withSolver({ effort }, (solver) =>
    conclusion ? decide(solver, premises, conclusion) : decideConsistency(solver, premises),
  )
  return { argument, analysis }
})

function answersTo(question: Question, { analysis }: Solved): string[] {
  const { label, fallacies, inconsistentPremises: clashing = [] } = analysis
  if (label === 'Undecided') {
    throw new BadTask(
      'solver-unknown',
      'The solver cannot decide this task. Raise the option "effort", or leave the row out.',
    )
  }
  if (question === 'consistency') return [label === 'Inconsistent' ? 'Inconsistent' : 'Consistent']
  if (label === 'Inconsistent') {
    const listed = clashing.slice(0, 20).join(', ') + (clashing.length > 20 ? ', …' : '')
    const problem = `These premises cannot all hold, so anything follows: ${listed}. Fix or drop one.`
    throw new BadTask('inconsistent-premises', problem, { inconsistentPremises: [...clashing] })
  }
  if (question === 'fallacy') return fallacies ?? [label === 'True' ? 'none' : 'non-sequitur']
  return [question === 'entailment' ? label : label === 'True' ? 'Valid' : 'Invalid']
}

function findings({ argument: { repairs }, analysis: { label: _, ...found } }: Solved): Record<string, Json> {
  return { ...structuredClone(found), ...(repairs.length > 0 && { repairs: [...repairs] }) }
}

/** The formulas then serve only to check steps, so a fault in them is a detail. */
async function byLabel(label: string, source: Source, effort: number | undefined): Promise<Expected> {
  const expected = {
    answers: [label],
    confidence: 1,
    argument: undefined,
    details: { expected: label, decidedBy: 'label' },
  }
  if (source.premises === undefined) return expected
  try {
    const solved = await solveArgument(source, effort)
    const { inconsistentPremises } = solved.analysis
    if (!inconsistentPremises) return { ...expected, argument: solved.argument }
    return { ...expected, details: { ...expected.details, inconsistentPremises: [...inconsistentPremises] } }
  } catch (error) {
    if (!(error instanceof BadTask)) throw error
    return { ...expected, details: { ...expected.details, problem: error.message } }
  }
}

/** Throws `BadTask`. */
export async function expectedOf(
  task: LogicTask,
  question: Question,
  { trust, effort }: LogicOptions,
): Promise<Expected> {
  const source = sourceOf(task)
  const reference = task.reference?.trim() ?? ''
  const label = readChoice(reference, VOCABULARIES[question]).value
  const isFormal = (question === 'consistency' ? source.premises : source.conclusion) !== undefined
  if (label && (trust === 'label' || !isFormal)) return byLabel(label, source, effort)
  if (reference && !label && (trust === 'label' || trust === 'agreement' || !isFormal)) {
    const known = [...new Set(VOCABULARIES[question].map(([value]) => value))].join(', ')
    throw new BadTask('bad-reference', `The label ${brief(reference)} is none of: ${known}.`)
  }
  if (
    source.premises !== undefined &&
    question !== 'consistency' &&
    !textsOf(source.conclusion, 'conclusion').flat().length
  ) {
    const column = source.isAnnotation ? 'conclusion-FOL' : 'conclusion'
    throw new BadTask('no-conclusion', `The row has no conclusion as a formula. Add "${column}", or a "label".`)
  }
  const solved = await solveArgument(question === 'consistency' ? { ...source, conclusion: undefined } : source, effort)
  const answers = answersTo(question, solved)
  const clashes = label !== undefined && !answers.includes(label)
  const details = {
    expected: answers[0]!,
    decidedBy: 'solver',
    ...(clashes && { disputedLabel: label }),
    ...findings(solved),
  }
  // An annotation may mistranslate the English that the model reads, so neither side can be trusted there.
  if (clashes && (trust === 'agreement' || source.isAnnotation)) {
    throw new BadTask(
      'disputed-label',
      `The label is ${label}, but the formulas give ${answers[0]}. Fix one of them.`,
      details,
    )
  }
  const argument = solved.analysis.label === 'Inconsistent' ? undefined : solved.argument
  return { answers, confidence: clashes ? 0.5 : 1, argument, details }
}
