// A row's premises and conclusion, as formulas.

import { BadTask } from '@rlvr/answers'
import type { Json } from '@rlvr/core'
import { type Formula, signsOf, withEquivalences } from '../formula.js'
import { column, formulaAt, type LogicTask, textsOf } from '../row.js'
import { parseCategorical } from '../syntax/categorical.js'

export interface Argument {
  premises: Formula[]
  conclusion: Formula | undefined
  /** The prompt is in words, so a reply cannot know the symbols. */
  isInWords: boolean
  /** The slips that were repaired. */
  repairs: string[]
}

/** The columns as they stand. FOLIO keeps its formulas beside the English, with slips that are safe to repair. */
export interface Source {
  premises: Json | undefined
  conclusion: Json | undefined
  isAnnotation: boolean
}

export function sourceOf(task: LogicTask): Source {
  const [premises, conclusion] = [column(task, 'premisesfol'), column(task, 'conclusionfol')]
  if (premises !== undefined) return { premises, conclusion, isAnnotation: true }
  return {
    premises: column(task, 'premises') ?? column(task, 'premise'),
    conclusion: conclusion ?? column(task, 'conclusion') ?? column(task, 'hypothesis'),
    isAnnotation: false,
  }
}

/** Throws `BadTask`. */
export function readArgument(source: Source): Argument {
  const repairs = new Set<string>()
  const read = (place: string, parts: string[]): Formula =>
    formulaAt(place, parts, { repaired: source.isAnnotation ? (what) => repairs.add(`${place}: ${what}`) : undefined })
  const texts = textsOf(source.premises, 'premises')
  const concluded = textsOf(source.conclusion, 'conclusion').flat()
  if (texts.flat().length + concluded.length === 0) {
    throw new BadTask('bad-task', 'The row has no formulas. Give it "premises" and a "conclusion", or "constraints".')
  }
  const formulas = texts.map((parts, at) => read(`Premise ${at + 1}`, parts))
  if (concluded.length > 0) formulas.push(read('The conclusion', concluded))
  const settled = withPropositions(formulas)
  return {
    premises: settled.slice(0, texts.length),
    conclusion: settled[texts.length],
    isInWords: source.isAnnotation || texts.flat().some(parseCategorical),
    repairs: [...repairs],
  }
}

/** In `P, P = Q, Q = R`, each equation shows that one more name is a proposition. */
function withPropositions(formulas: Formula[]): Formula[] {
  const count = (list: Formula[]): number => [...signsOf(list).values()].filter(({ isPredicate }) => isPredicate).length
  let settled = formulas
  for (let round = 0; round < 50; round++) {
    const [before, signs] = [count(settled), signsOf(settled)]
    settled = settled.map((formula) => withEquivalences(formula, signs))
    if (count(settled) === before) return settled
  }
  throw new BadTask('bad-formula', 'A long chain of = joins propositions. Write ↔ between them.')
}
