// The classical rules of the syllogism, for formulas of the forms "All A are B", "No A are B" and "Some A are (not) B".
import { type Formula, isBare, negate } from '../formula.js'

const SYLLOGISTIC = [
  'undistributed-middle',
  'illicit-major',
  'illicit-minor',
  'exclusive-premises',
  'affirmative-from-negative',
  'existential-fallacy',
] as const
export type Syllogistic = (typeof SYLLOGISTIC)[number]

interface Categorical {
  subject: string
  predicate: string
  isUniversal: boolean
  isNegative: boolean
}

function categoricalOf(formula: Formula): Categorical | undefined {
  if (formula.op === 'not') {
    const denied = categoricalOf(formula.args[0]!)
    return denied && { ...denied, isUniversal: !denied.isUniversal, isNegative: !denied.isNegative }
  }
  const [body] = formula.args
  const isUniversal = formula.op === 'forall' && body!.op === 'implies'
  if (!isUniversal && !(formula.op === 'exists' && body!.op === 'and' && body!.args.length === 2)) return undefined
  const [left, right] = body!.args as [Formula, Formula]
  const isNegative = right.op === 'not'
  const [subject, predicate] = [left, isNegative ? negate(right) : right].map(({ op, name, args }) =>
    op === 'name' && args.length === 1 && isBare(args[0]!) && args[0]!.name === formula.name ? name : undefined,
  )
  return subject && predicate && subject !== predicate ? { subject, predicate, isUniversal, isNegative } : undefined
}

/** Whether it speaks of every member of the term. */
const distributes = ({ subject, isUniversal, isNegative }: Categorical, term: string): boolean =>
  term === subject ? isUniversal : isNegative

const otherTerm = ({ subject, predicate }: Categorical, term: string): string | undefined =>
  term === subject ? predicate : term === predicate ? subject : undefined

function brokenRules(minor: Categorical, major: Categorical, middle: string, end: Categorical): Syllogistic[] {
  const broken: Record<Syllogistic, boolean> = {
    'undistributed-middle': !distributes(minor, middle) && !distributes(major, middle),
    'illicit-major': distributes(end, end.predicate) && !distributes(major, end.predicate),
    'illicit-minor': distributes(end, end.subject) && !distributes(minor, end.subject),
    'exclusive-premises': minor.isNegative && major.isNegative,
    'affirmative-from-negative': (minor.isNegative || major.isNegative) && !end.isNegative,
    'existential-fallacy': minor.isUniversal && major.isUniversal && !end.isUniversal,
  }
  return SYLLOGISTIC.filter((rule) => broken[rule])
}

/** "All A are M, and s is M, so s is A" shares a middle term too. */
function isSingularMiddle(known: Formula[], statements: Categorical[], { op, name, args }: Formula): boolean {
  if (op !== 'name' || args.length !== 1 || !isBare(args[0]!)) return false
  const isOfIt = (fact: Formula): boolean =>
    fact.op === 'name' && fact.args.length === 1 && fact.args[0]!.name === args[0]!.name
  const middles = new Set(known.filter(isOfIt).map((fact) => fact.name))
  return statements.some((one) => !one.isNegative && one.subject === name && middles.has(one.predicate))
}

export function syllogisticFallacies(known: Formula[], claim: Formula): Syllogistic[] {
  const statements = known.flatMap((formula) => categoricalOf(formula) ?? [])
  const end = categoricalOf(claim)
  if (!end) return isSingularMiddle(known, statements, claim) ? ['undistributed-middle'] : []
  for (const minor of statements) {
    const middle = otherTerm(minor, end.subject)
    const major = middle && statements.find((one) => otherTerm(one, middle) === end.predicate)
    if (major) return brokenRules(minor, major, middle, end)
  }
  return []
}
