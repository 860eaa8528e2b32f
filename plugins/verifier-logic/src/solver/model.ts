// Turns Z3's model into plain data.
import type { Z3_ast, Z3_model } from 'z3-solver'
import type { Sign } from '../formula.js'
import { MAX_ENTRIES } from '../limits.js'
import type { Translator } from './translate.js'

/** A situation. Objects are named after the first constant that denotes them, or `#1`, `#2` and so on. */
export type Model = {
  propositions: Record<string, boolean>
  domain?: string[]
  /** The object for each constant, and for each function at every argument, as in `f(a)`. */
  terms?: Record<string, string>
  /** The atoms that hold, as in `Likes(a, #2)`. All others are false. */
  facts?: string[]
}

const tuplesOf = (size: number, arity: number): number[][] =>
  arity === 0
    ? [[]]
    : tuplesOf(size, arity - 1).flatMap((start) => Array.from({ length: size }, (_, at) => [...start, at]))

/** Undefined if its tables are too large to list. */
export function readModel(translator: Translator, model: Z3_model, signs: Sign[]): Model | undefined {
  const { z3, context } = translator
  const evaluate = (sign: Sign, args: Z3_ast[] = []): Z3_ast =>
    z3.model_eval(context, model, translator.apply(sign, args), true)!
  const holds = (sign: Sign, args: Z3_ast[] = []): boolean => z3.get_bool_value(context, evaluate(sign, args)) === 1
  const nullary = signs.filter(({ arity }) => arity === 0)
  const propositions = Object.fromEntries(
    nullary.filter((sign) => sign.isPredicate).map((sign) => [sign.name, holds(sign)]),
  )
  if (signs.every(({ arity, isPredicate }) => arity === 0 && isPredicate)) return { propositions }

  const constants = nullary
    .filter((sign) => !sign.isPredicate)
    .map((sign) => ({ name: sign.name, value: evaluate(sign) }))
  const objects = universeOf(translator, model)
  const applied = signs.filter(({ arity }) => arity > 0)
  if (applied.reduce((sum, { arity }) => sum + objects.length ** arity, 0) > MAX_ENTRIES) return undefined
  const domain = objects.map((object, at) => constants.find(({ value }) => value === object)?.name ?? `#${at + 1}`)
  const terms = constants.map(({ name, value }) => [name, domain[objects.indexOf(value)]!])
  const facts: string[] = []
  for (const sign of applied) {
    for (const tuple of tuplesOf(objects.length, sign.arity)) {
      const text = `${sign.name}(${tuple.map((at) => domain[at]).join(', ')})`
      const args = tuple.map((at) => objects[at]!)
      if (!sign.isPredicate) terms.push([text, domain[objects.indexOf(evaluate(sign, args))]!])
      else if (holds(sign, args)) facts.push(text)
    }
  }
  return { propositions, domain, terms: Object.fromEntries(terms), facts }
}

function universeOf(translator: Translator, model: Z3_model): Z3_ast[] {
  const { z3, context, objects } = translator
  // Where the formulas name no object, the model has none until one is asked for.
  const any = z3.model_eval(context, model, translator.fresh(), true)!
  if (z3.model_get_num_sorts(context, model) === 0) return [any]
  const list = z3.model_get_sort_universe(context, model, objects)
  z3.ast_vector_inc_ref(context, list)
  const universe = Array.from({ length: z3.ast_vector_size(context, list) }, (_, at) =>
    z3.ast_vector_get(context, list, at),
  )
  z3.ast_vector_dec_ref(context, list)
  return universe
}
