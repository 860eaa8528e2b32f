// Loads Z3 once, on first use.
import type { Z3_context, Z3_lbool, Z3_solver, Z3Core } from 'z3-solver'

export type Z3 = Z3Core & {
  /** The package's own `solver_check` starts a thread, which would outlive the work. This one runs in place. */
  check(context: Z3_context, solver: Z3_solver): Z3_lbool
}

let loading: Promise<Z3> | undefined

async function load(): Promise<Z3> {
  const { Z3, em } = await (await import('z3-solver')).init()
  return { ...Z3, check: em._Z3_solver_check }
}

export function loadZ3(): Promise<Z3> {
  loading ??= load()
  return loading
}

/** After a trap, such as a stack overflow, the instance's memory cannot be trusted. */
export function discardZ3(): void {
  loading = undefined
}
