// What follows from the premises.
import { type Formula, negate } from '../formula.js'
import type { Model } from '../solver/model.js'
import type { Solver } from '../solver/solver.js'
import { type Fallacy, fallaciesOf, isAmong } from './fallacies.js'

export type Label = 'True' | 'False' | 'Uncertain'

export type Analysis = {
  /** `Inconsistent`: the premises cannot all hold. `Undecided`: the solver gave up. */
  label: Label | 'Inconsistent' | 'Undecided'
  /** Makes the premises true and the conclusion false. */
  counterModel?: Model
  /** Makes the premises and the conclusion true, where the label is `Uncertain`. */
  model?: Model
  /** Premises that cannot all hold, counted from 1. */
  inconsistentPremises?: number[]
  fallacies?: Fallacy[]
}

const inconsistency = (solver: Solver, premises: Formula[]): Analysis => ({
  label: 'Inconsistent',
  inconsistentPremises: solver.conflict(premises).map((at) => at + 1),
})

export function decide(solver: Solver, premises: Formula[], conclusion: Formula): Analysis {
  const against = solver.solve([...premises, negate(conclusion)])
  if (against.status === 'unknown') return { label: 'Undecided' }
  const along = solver.solve([...premises, conclusion])
  if (along.status === 'unknown') return { label: 'Undecided' }
  if (against.status === 'unsat') {
    if (along.status === 'unsat') return inconsistency(solver, premises)
    return { label: 'True', ...(isAmong(conclusion, premises) && { fallacies: ['circularity'] }) }
  }
  const fallacies = fallaciesOf(premises, conclusion)
  return {
    label: along.status === 'unsat' ? 'False' : 'Uncertain',
    ...(against.model && { counterModel: against.model }),
    ...(along.model && { model: along.model }),
    ...(fallacies.length > 0 && { fallacies }),
  }
}

/** With no conclusion. `True` means that the premises can all hold. */
export function decideConsistency(solver: Solver, premises: Formula[]): Analysis {
  const { status, model } = solver.solve(premises)
  if (status === 'unsat') return inconsistency(solver, premises)
  return status === 'sat' ? { label: 'True', ...(model && { model }) } : { label: 'Undecided' }
}
