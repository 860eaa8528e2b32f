// Names the form of an inference that the solver has already found invalid. A name never decides validity.
import {
  conjunctsOf,
  type Formula,
  isBare,
  isQuantifier,
  negate,
  shapeOf,
  substitute,
  universalOf,
} from '../formula.js'
import { type Syllogistic, syllogisticFallacies } from './syllogism.js'

export type Fallacy =
  | 'affirming-the-consequent'
  | 'denying-the-antecedent'
  | 'affirming-a-disjunct'
  | 'denying-a-conjunct'
  | 'illicit-conversion'
  | 'quantifier-shift'
  | 'circularity'
  | Syllogistic

/** The latest statements that are searched, and the conditionals that are followed from the claim. */
const [MAX_STATEMENTS, MAX_LINKS] = [200, 50]

type Binding = Map<string, Formula>

export function isAmong(claim: Formula, given: readonly Formula[]): boolean {
  const shape = shapeOf(claim)
  return given.some((formula) => [formula, ...conjunctsOf(formula)].some((part) => shapeOf(part) === shape))
}

/** The values of `variables` that turn `pattern` into `target`. */
function match(pattern: Formula, target: Formula, variables: string[]): Binding | undefined {
  const binding: Binding = new Map()
  const visit = (part: Formula, other: Formula): boolean => {
    if (isBare(part) && variables.includes(part.name)) {
      if (!binding.has(part.name)) binding.set(part.name, other)
      return shapeOf(binding.get(part.name)!) === shapeOf(other)
    }
    const isAlike = part.op === other.op && part.name === other.name && part.args.length === other.args.length
    return isAlike && part.args.every((arg, at) => visit(arg, other.args[at]!))
  }
  if (visit(pattern, target)) return binding
  return shapeOf(pattern) === shapeOf(target) ? new Map() : undefined
}

/** `from` is taken to give `to`, though the statement allows only the reverse, or neither. */
interface Leap {
  variables: string[]
  from: Formula
  to: Formula
}

const pairsOf = ({ args }: Formula): [Formula, Formula][] =>
  args.length > 4
    ? []
    : args.flatMap((one) => args.filter((other) => other !== one).map((other): [Formula, Formula] => [one, other]))

const LEAPS: Partial<Record<Fallacy, (body: Formula) => [from: Formula, to: Formula][]>> = {
  'affirming-the-consequent': ({ op, args }) => (op === 'implies' ? [[args[1]!, args[0]!]] : []),
  'denying-the-antecedent': ({ op, args }) => (op === 'implies' ? [[negate(args[0]!), negate(args[1]!)]] : []),
  'affirming-a-disjunct': (body) => (body.op === 'or' ? pairsOf(body).map(([one, other]) => [one, negate(other)]) : []),
  'denying-a-conjunct': ({ op, args }) =>
    op === 'not' && args[0]!.op === 'and' ? pairsOf(args[0]!).map(([one, other]) => [negate(one), other]) : [],
}

/** Whether one or more leaps lead from what is known to the claim. */
function isReached(claim: Formula, leaps: Leap[], known: Formula[]): boolean {
  const wanted = [claim]
  for (let at = 0; at < wanted.length; at++) {
    for (const { variables, from, to } of leaps) {
      const binding = match(to, wanted[at]!, variables)
      if (!binding) continue
      const source = substitute(from, binding)
      const free = variables.filter((name) => !binding.has(name))
      if (conjunctsOf(source).every((part) => known.some((fact) => match(part, fact, free)))) return true
      // A chain through function symbols could double in size at each link.
      const isSimple = [...binding.values()].every(isBare)
      if (isSimple && wanted.length < MAX_LINKS) wanted.push(source)
    }
  }
  return false
}

function isShifted(claim: Formula, known: Formula[]): boolean {
  const inner = claim.args[0]
  if (claim.op !== 'exists' || inner?.op !== 'forall') return false
  return isAmong({ ...inner, args: [{ ...claim, args: inner.args }] }, known.filter(isQuantifier))
}

/** The likeliest name comes first. */
export function fallaciesOf(given: readonly Formula[], claim: Formula): Fallacy[] {
  const known = given.flatMap(conjunctsOf).slice(-MAX_STATEMENTS)
  const rules = known.map(universalOf)
  const { body } = universalOf(claim)
  const found: Fallacy[] = []
  for (const [name, leapsOf] of Object.entries(LEAPS)) {
    const leaps = rules.flatMap(({ variables, body }) => leapsOf(body).map(([from, to]) => ({ variables, from, to })))
    if (isReached(claim, leaps, known)) found.push(name as Fallacy)
    else if (body.op === 'implies' && isReached(body.args[1]!, leaps, [body.args[0]!])) {
      // To claim the converse or the inverse is the same leap, made under a supposition.
      if (name === 'affirming-the-consequent') found.push('illicit-conversion')
      found.push(name as Fallacy)
    }
  }
  if (isShifted(claim, known)) found.push('quantifier-shift')
  const broken = syllogisticFallacies(known, claim)
  return claim.op === 'name' ? [...found, ...broken] : [...broken, ...found]
}
