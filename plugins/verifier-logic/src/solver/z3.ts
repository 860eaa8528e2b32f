// Loads Z3 once, on first use.
import { messageOf } from '@rlvr/core'
import type { Z3_context, Z3_lbool, Z3_solver, Z3Core } from 'z3-solver'

export type Z3 = Z3Core & {
  /** The package's own `solver_check` starts a thread, which would outlive the work. This one runs in place. */
  check(context: Z3_context, solver: Z3_solver): Z3_lbool
}

export class NoSolver extends Error {}

let loading: Promise<Z3> | undefined

export const loadZ3 = (): Promise<Z3> =>
  (loading ??= import('z3-solver')
    .then(({ init }) => init())
    .then(
      ({ Z3, em }) => ({ ...Z3, check: em._Z3_solver_check }),
      (error) => Promise.reject(new NoSolver(`Z3 cannot be loaded (${messageOf(error)}). Install rlvr again.`)),
    ))

/** After a trap, such as a stack overflow, the instance's memory cannot be trusted. */
export function discardZ3(): void {
  loading = undefined
}
