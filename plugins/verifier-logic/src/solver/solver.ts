// Questions for Z3, bounded by its count of work and never by the clock, so that load cannot change a verdict.
import type { Z3_solver } from 'z3-solver'
import { contains, type Formula, isQuantifier, negate, signsOf } from '../formula.js'
import { grounded } from './ground.js'
import { type Model, readModel } from './model.js'
import { Translator } from './translate.js'
import { discardZ3, loadZ3 } from './z3.js'

export type Status = 'sat' | 'unsat' | 'unknown'

/** Setting up a check is work that Z3 does not count. */
const OVERHEAD = 500

interface Attempt {
  /** Of the effort. */
  share: number
  /** Instantiates quantifiers by matching terms, which proves quickly but can run on without end. */
  matches?: boolean
  /** Looks only at worlds of up to this size. */
  objects?: number
}

/** Each way decides some small formulas on which the others never end. */
const QUANTIFIED: Attempt[] = [
  { share: 0.4 },
  ...[1, 2, 3, 5].map((objects) => ({ share: 0.05, objects })),
  { share: 0.4, matches: false },
]

export class Solver {
  private left: number
  private counted = 0

  /** One check may use `effort`, and all together twice that. */
  constructor(
    private readonly translator: Translator,
    private readonly effort: number,
  ) {
    this.left = 2 * (effort + OVERHEAD)
  }

  /** Undefined if the solver cannot tell. */
  follows(given: readonly Formula[], claim: Formula): boolean | undefined {
    const status = this.check([...given, negate(claim)])
    return status === 'unknown' ? undefined : status === 'unsat'
  }

  solve(formulas: readonly Formula[]): { status: Status; model: Model | undefined } {
    const { z3, context } = this.translator
    let model: Model | undefined
    const status = this.check(formulas, (solver) => {
      const found = z3.solver_get_model(context, solver)
      z3.model_inc_ref(context, found)
      model = readModel(this.translator, found, [...signsOf(formulas).values()])
      z3.model_dec_ref(context, found)
    })
    return { status, model }
  }

  /** Of formulas that cannot all hold, the places of some that cannot. None is spare, unless the effort runs out. */
  conflict(formulas: readonly Formula[]): number[] {
    const within = (kept: number[], hasGrown: boolean, candidates: number[]): number[] => {
      if (this.left <= OVERHEAD) return candidates
      if (hasGrown && this.check(kept.map((at) => formulas[at]!)) === 'unsat') return []
      if (candidates.length <= 1) return candidates
      const [early, late] = [candidates.slice(0, candidates.length >> 1), candidates.slice(candidates.length >> 1)]
      const needed = within([...kept, ...early], true, late)
      return [...within([...kept, ...needed], needed.length > 0, early), ...needed]
    }
    return within([], false, [...formulas.keys()])
  }

  check(formulas: readonly Formula[], whenSatisfied?: (solver: Z3_solver) => void): Status {
    const isQuantified = formulas.some((formula) => contains(formula, isQuantifier))
    for (const attempt of isQuantified ? QUANTIFIED : [{ share: 1 }]) {
      const status = this.attempt(attempt, formulas, whenSatisfied)
      // That no small world fits says nothing of larger ones.
      if (status === 'sat' || (status === 'unsat' && !('objects' in attempt))) return status
    }
    return 'unknown'
  }

  private attempt(
    { share, matches = true, objects }: Attempt,
    given: readonly Formula[],
    whenSatisfied?: (solver: Z3_solver) => void,
  ): Status {
    // To Z3, a limit of 0 means none.
    const limit = Math.min(Math.ceil(share * this.effort), this.left - OVERHEAD)
    if (limit <= 0) return 'unknown'
    const formulas = objects ? grounded(given, objects) : given
    if (!formulas) return 'unknown'
    const { z3, context } = this.translator
    const solver = z3.mk_simple_solver(context)
    z3.solver_inc_ref(context, solver)
    const params = z3.mk_params(context)
    z3.params_inc_ref(context, params)
    z3.params_set_uint(context, params, z3.mk_string_symbol(context, 'rlimit'), limit)
    z3.params_set_bool(context, params, z3.mk_string_symbol(context, 'ematching'), matches)
    z3.solver_set_params(context, solver, params)
    z3.params_dec_ref(context, params)
    for (const formula of formulas) {
      z3.solver_assert(context, solver, this.translator.statement(formula))
      // Z3 drops a formula that it cannot take, and would then answer another question.
      if (z3.get_error_code(context) !== 0) throw new Error('Z3 refused a formula.')
    }
    const result: number = z3.check(context, solver)
    const count = this.countOf(solver)
    this.left -= count - this.counted + OVERHEAD
    this.counted = count
    if (result === 1) whenSatisfied?.(solver)
    z3.solver_dec_ref(context, solver)
    return result === 1 ? 'sat' : result === -1 ? 'unsat' : 'unknown'
  }

  /** The work done in this context so far. */
  private countOf(solver: Z3_solver): number {
    const { z3, context } = this.translator
    const statistics = z3.stats_to_string(context, z3.solver_get_statistics(context, solver))
    return Number(/:rlimit-count\s+(\d+)/.exec(statistics)?.[1] ?? this.counted)
  }
}

/** Each piece of work gets a new context, so that its result cannot depend on what was solved before. */
export async function withSolver<T>(
  { effort, arithmetic = false }: { effort: number; arithmetic?: boolean },
  work: (solver: Solver) => T,
): Promise<T> {
  const z3 = await loadZ3()
  try {
    const config = z3.mk_config()
    const context = z3.mk_context(config)
    z3.del_config(config)
    const result = work(new Solver(new Translator(z3, context, arithmetic), effort))
    z3.del_context(context)
    return result
  } catch (error) {
    discardZ3()
    throw error
  }
}
