// A row's variables and constraints, checked for types. Named values become numbers, so the solver sees only integers.

import { BadTask } from '@rlvr/answers'
import type { Json } from '@rlvr/core'
import { type Formula, isConnective, mapArgs, named, node } from '../formula.js'
import { brief, MAX_DIGITS, refuseLarge } from '../limits.js'
import { column, decoded, formulaAt, type LogicTask, textsOf } from '../row.js'
import { type Domain, readDomains } from './domains.js'

export interface Puzzle {
  variables: Map<string, Domain>
  /** The row lists its variables, so an answer may give values alone, in that order. */
  isOrdered: boolean
  /** The named values. Each stands for its place here. */
  values: string[]
  constraints: { text: string; formula: Formula }[]
}

export type PuzzleSource = Record<'variables' | 'constraints' | 'clauses', Json | undefined>

type Type = Domain['type']

export const puzzleSourceOf = (task: LogicTask): PuzzleSource => ({
  variables: column(task, 'variables') ?? column(task, 'domains'),
  constraints: column(task, 'constraints'),
  clauses: column(task, 'clauses'),
})

const numeral = (value: bigint | number): Formula => ({ op: 'number', name: String(value), args: [] })

const NOUNS: Record<Type, string> = { boolean: 'a statement', integer: 'a number', name: 'a named value' }

/** DIMACS literals: 3 is x3, and -3 its negation. */
function clausesOf(given: Json | undefined): string[][] {
  const clauses = decoded(given) ?? []
  const isClause = (one: Json): one is number[] =>
    Array.isArray(one) && one.every((n) => Number.isSafeInteger(n) && n !== 0)
  if (!Array.isArray(clauses) || !clauses.every(isClause)) {
    throw new BadTask('bad-task', '"clauses" must be lists of integers other than 0, such as [[1, -2], [2, 3]].')
  }
  refuseLarge('clauses', JSON.stringify(clauses).length)
  return clauses.map((clause) => [clause.map((n) => (n < 0 ? `¬x${-n}` : `x${n}`)).join(' ∨ ') || '⊥'])
}

/** Throws `BadTask`. */
export function readPuzzle(source: PuzzleSource): Puzzle {
  const variables = readDomains(source.variables)
  const isDeclared = variables.size > 0
  const values = [
    ...new Set([...variables.values()].flatMap((domain) => (domain.type === 'name' ? domain.values : []))),
  ]
  const places = new Map(values.map((value, at) => [value, at]))
  const texts = [...textsOf(source.constraints, 'constraints'), ...clausesOf(source.clauses)]
  if (texts.flat().length === 0)
    throw new BadTask('bad-task', 'The puzzle has no constraints. Give it "constraints" or "clauses".')

  const constraints = texts.map((parts, at) => {
    const [place, text] = [`Constraint ${at + 1}`, parts.map((part) => part.trim()).join(', ')]
    const fail = (problem: string): never => {
      throw new BadTask('bad-formula', `${place}, ${brief(text)}, ${problem}.`)
    }
    const demand = (part: Formula, wanted: Type): Formula => {
      const [formula, type] = typed(part)
      const fix = isDeclared ? '' : '. Give each number its range in "variables"'
      return type === wanted ? formula : fail(`has ${NOUNS[type]} where it needs ${NOUNS[wanted]}${fix}`)
    }
    const taking = (part: Formula, wanted: Type): Formula => mapArgs(part, (arg) => demand(arg, wanted))
    const alike = (part: Formula): [Formula, Type] => {
      const sides = part.args.map(typed)
      const [, type] = sides[0]!
      if (sides.some(([, other]) => other !== type)) fail(`compares values of different kinds. Check "variables"`)
      return [{ ...part, args: sides.map(([side]) => side) }, type]
    }
    const call = (part: Formula): [Formula, Type] => {
      const name = part.name.toLowerCase().replace(/^all_?diff(?:erent)?$/, 'distinct')
      if (name === 'abs' && part.args.length === 1) return [taking({ ...part, name }, 'integer'), 'integer']
      if (name === 'count') return [taking({ ...part, name }, 'boolean'), 'integer']
      if (name !== 'distinct') fail(`calls ${brief(part.name)}. The functions are distinct(…), count(…) and abs(x)`)
      const [formula, type] = alike({ ...part, name })
      return type === 'boolean' ? fail('gives statements to distinct(…). Use ⊕') : [formula, 'boolean']
    }
    function typed(part: Formula): [Formula, Type] {
      const { op, name, args } = part
      if (op === 'forall' || op === 'exists') return fail('has a quantifier. Write out each case')
      if (op === 'number')
        return name.length > MAX_DIGITS ? fail(`has a number of over ${MAX_DIGITS} digits`) : [part, 'integer']
      if (op === 'true' || op === 'false' || isConnective(part)) return [taking(part, 'boolean'), 'boolean']
      if (op === '=') {
        const [formula, type] = alike(part)
        return [type === 'boolean' ? node('iff', ...formula.args) : formula, 'boolean']
      }
      if (op !== 'name') return [taking(part, 'integer'), op === '<' || op === '≤' ? 'boolean' : 'integer']
      if (args.length > 0) return call(part)
      if (!isDeclared && !variables.has(name)) variables.set(name, { type: 'boolean' })
      if (variables.has(name)) return [named(name), variables.get(name)!.type]
      return places.has(name)
        ? [numeral(places.get(name)!), 'name']
        : fail(`names ${brief(name)}, which "variables" lacks`)
    }
    return { text, formula: demand(formulaAt(place, parts, { arithmetic: true }), 'boolean') }
  })
  return { variables, isOrdered: isDeclared, values, constraints }
}

/** The domains, as constraints. */
export function boundsOf({ variables, values }: Puzzle): Formula[] {
  const places = new Map(values.map((value, at) => [value, at]))
  return [...variables].flatMap(([name, domain]) => {
    const oneOf = (list: (bigint | number)[]): Formula[] => [
      { ...node('or'), args: list.map((value) => node('=', named(name), numeral(value))) },
    ]
    if (domain.type === 'boolean') return []
    if (domain.type === 'name') return oneOf(domain.values.map((value) => places.get(value)!))
    if (domain.values) return oneOf(domain.values)
    return domain.range
      ? [node('≤', numeral(domain.range[0]), named(name)), node('≤', named(name), numeral(domain.range[1]))]
      : []
  })
}
