// Accepts any assignment that meets the constraints, or "no solution" where there is none.

import { BadTask } from '@rlvr/answers'
import { accepted, rejected, type Verdict } from '@rlvr/core'
import { type Assignment, readAssignment } from '../answers/assignment.js'
import { readChoice } from '../answers/choice.js'
import { SOLVABILITY } from '../answers/vocabulary.js'
import { memoized } from '../memo.js'
import type { LogicTask } from '../row.js'
import { withSolver } from '../solver/solver.js'
import { evaluate, type Value } from './evaluate.js'
import { boundsOf, type Puzzle, type PuzzleSource, puzzleSourceOf, readPuzzle } from './read.js'

const brokenBy = (values: ReadonlyMap<string, Value>, { constraints }: Puzzle): number[] =>
  [...constraints.keys()].filter((at) => !evaluate(constraints[at]!.formula, values))

const solve = memoized(async (source: PuzzleSource, reference: string, effort: number) => {
  const puzzle = readPuzzle(source)
  // A reference that works shows that there is a solution, however hard it would be to find.
  const known = readAssignment(reference, puzzle)
  if (!known.reason && brokenBy(known.values, puzzle).length === 0) return { puzzle, status: 'sat' as const }
  const formulas = [...boundsOf(puzzle), ...puzzle.constraints.map(({ formula }) => formula)]
  return { puzzle, status: await withSolver({ effort, arithmetic: true }, (solver) => solver.check(formulas)) }
})

/** "Answer:" marks one line or sentence, so a longer assignment goes on in the reply. */
function assignmentIn(answer: string, reply: string, puzzle: Puzzle): Assignment {
  const found = readAssignment(answer, puzzle)
  const start = found.reason === 'incomplete' ? reply.lastIndexOf(answer) : -1
  const isEnclosed = /^\s*(?:<\/answer>|\})/.test(reply.slice(start + answer.length, start + answer.length + 100))
  if (start < 0 || isEnclosed) return found
  return readAssignment(reply.slice(start).split(/\n[ \t\r]*\n/)[0]!, puzzle)
}

/** Throws `BadTask`. */
export async function verifyPuzzle(answer: string, reply: string, task: LogicTask, effort: number): Promise<Verdict> {
  const { puzzle, status } = await solve(puzzleSourceOf(task), task.reference ?? '', effort)
  if (status === 'unknown') {
    throw new BadTask(
      'solver-unknown',
      'The solver cannot decide this puzzle. Give one solution as its reference, or raise the option "effort".',
    )
  }
  const details = { check: 'puzzle', solvable: status === 'sat' }
  const found = assignmentIn(answer, reply, puzzle)
  // Working may pass through dead ends, so only the last sentence can give the puzzle up.
  const ending = answer
    .slice(-2000)
    .trim()
    .split(/(?<=[.!])\s+|\n/)
    .at(-1)!
  const givesUp =
    readChoice(ending, SOLVABILITY).value ?? (found.reason === 'no-answer' && readChoice(answer, SOLVABILITY).value)
  if (givesUp) {
    if (!readAssignment(ending, puzzle).reason) return rejected('several-answers', { details })
    return status === 'unsat' ? accepted('no-solution', { details }) : rejected('has-solution', { details })
  }
  if (found.reason)
    return rejected(found.reason, { details: { ...details, ...(found.variables && { variables: found.variables }) } })
  const broken = brokenBy(found.values, puzzle)
  if (broken.length === 0) return accepted('solution', { details })
  const listed = broken.slice(0, 10).map((at) => ({ constraint: at + 1, text: puzzle.constraints[at]!.text }))
  return rejected('broken-constraint', { details: { ...details, broken: listed } })
}
