// One tree serves formulas and terms. A name's position says which it is.

const CONNECTIVES = ['not', 'and', 'or', 'xor', 'implies', 'iff'] as const
type Quantifier = 'forall' | 'exists'
type Arithmetic = 'number' | '+' | '-' | '*' | '<' | '≤'
export type Operator = (typeof CONNECTIVES)[number] | Quantifier | Arithmetic | 'name' | 'true' | 'false' | '='

export interface Formula {
  op: Operator
  /** A symbol, a numeral or the variable that a quantifier binds. Otherwise empty. */
  name: string
  args: Formula[]
}

export const node = (op: Operator, ...args: Formula[]): Formula => ({ op, name: '', args })
export const named = (name: string, args: Formula[] = []): Formula => ({ op: 'name', name, args })
export const bind = (op: Quantifier, name: string, body: Formula): Formula => ({ op, name, args: [body] })
export const negate = (formula: Formula): Formula => (formula.op === 'not' ? formula.args[0]! : node('not', formula))

export const isQuantifier = ({ op }: Formula): boolean => op === 'forall' || op === 'exists'
export const isConnective = ({ op }: Formula): boolean => CONNECTIVES.some((one) => one === op)
export const isBare = ({ op, args }: Formula): boolean => op === 'name' && args.length === 0

export const mapArgs = (formula: Formula, change: (arg: Formula) => Formula): Formula => ({
  ...formula,
  args: formula.args.map((arg) => change(arg)),
})

export const contains = (formula: Formula, test: (part: Formula) => boolean): boolean =>
  test(formula) || formula.args.some((arg) => contains(arg, test))

export const allOf = (args: Formula[]): Formula =>
  args.length === 1 ? args[0]! : { op: args.length > 0 ? 'and' : 'true', name: '', args }

export const conjunctsOf = (formula: Formula): Formula[] =>
  formula.op === 'and' ? formula.args.flatMap(conjunctsOf) : [formula]

/** The variables of the leading ∀s, and what they govern. */
export function universalOf(formula: Formula): { variables: string[]; body: Formula } {
  const variables: string[] = []
  let body = formula
  for (; body.op === 'forall'; body = body.args[0]!) variables.push(body.name)
  return { variables, body }
}

export interface Sign {
  name: string
  arity: number
  /** A proposition or a predicate, and not a constant or a function. */
  isPredicate: boolean
}

export const keyOf = ({ name, arity, isPredicate }: Sign): string => `${isPredicate ? 'p' : 'f'}${arity} ${name}`

/** Changes every symbol that no quantifier binds. */
export function mapSigns(formula: Formula, change: (part: Formula, sign: Sign) => Formula): Formula {
  const visit = (part: Formula, isPredicate: boolean, bound: string[]): Formula => {
    const inner = isQuantifier(part) ? [...bound, part.name] : bound
    const mapped = mapArgs(part, (arg) => visit(arg, isQuantifier(part) || isConnective(part), inner))
    if (part.op !== 'name' || (!isPredicate && isBare(part) && bound.includes(part.name))) return mapped
    return change(mapped, { name: part.name, arity: part.args.length, isPredicate })
  }
  return visit(formula, true, [])
}

export function signsOf(formulas: readonly Formula[]): Map<string, Sign> {
  const signs = new Map<string, Sign>()
  const note = (part: Formula, sign: Sign): Formula => {
    signs.set(keyOf(sign), sign)
    return part
  }
  for (const formula of formulas) mapSigns(formula, note)
  return signs
}

export const constantsOf = (formulas: readonly Formula[]): string[] =>
  [...signsOf(formulas).values()].flatMap(({ name, arity, isPredicate }) => (arity > 0 || isPredicate ? [] : [name]))

export const substitute = (formula: Formula, values: ReadonlyMap<string, Formula>): Formula =>
  mapSigns(formula, (part, { name, arity, isPredicate }) => (!isPredicate && arity === 0 && values.get(name)) || part)

/** Reads `=` as ↔ where it stands between statements, as in `P = true`, or `P == Q` once P is a proposition. */
export function withEquivalences(formula: Formula, signs: ReadonlyMap<string, Sign>): Formula {
  const isStatement = ({ op, name, args }: Formula): boolean =>
    op !== 'name' || signs.has(keyOf({ name, arity: args.length, isPredicate: true }))
  const isObject = ({ op, name, args }: Formula, bound: string[]): boolean =>
    op === 'name' && args.length === 0 && bound.includes(name)
  const visit = (part: Formula, bound: string[]): Formula => {
    if (part.op === 'name') return part
    const mapped = mapArgs(part, (arg) => visit(arg, isQuantifier(part) ? [...bound, part.name] : bound))
    const joinsStatements = part.op === '=' && part.args.some((side) => isStatement(side) && !isObject(side, bound))
    return joinsStatements ? { ...mapped, op: 'iff' } : mapped
  }
  return visit(formula, [])
}

/** Equal for formulas that differ only in the names of bound variables, or in the order around ∧, ∨, ⊕, ↔ and =. */
export function shapeOf({ op, name, args }: Formula, bound: string[] = []): string {
  if (op === 'forall' || op === 'exists') return `${op}(${shapeOf(args[0]!, [...bound, name])})`
  if (op === 'name' && args.length === 0 && bound.includes(name)) return `#${bound.lastIndexOf(name)}`
  const parts = args.map((arg) => shapeOf(arg, bound))
  if (['and', 'or', 'xor', 'iff', '='].includes(op)) parts.sort()
  return `${op === 'name' ? JSON.stringify(name) : op + name}(${parts})`
}

const SYMBOLS: Partial<Record<Operator, string>> = { and: '∧', or: '∨', xor: '⊕', implies: '→', iff: '↔' }

/** In Unicode, with every grouping bracketed. */
export function show({ op, name, args }: Formula): string {
  const inner = (arg: Formula): string => (arg.op !== 'name' && arg.args.length > 1 ? `(${show(arg)})` : show(arg))
  if (op === 'name' || op === 'number') return args.length > 0 ? `${name}(${args.map(show).join(', ')})` : name
  if (op === 'true' || op === 'false') return op === 'true' ? '⊤' : '⊥'
  if (op === 'not') return `¬${inner(args[0]!)}`
  if (op === 'forall' || op === 'exists') return `${op === 'forall' ? '∀' : '∃'}${name} ${inner(args[0]!)}`
  return args.map(inner).join(` ${SYMBOLS[op] ?? op} `)
}
