import { type Fraction, fraction } from '../algebra/libraries.js'
import type { Unit } from './units.js'

export type Relation = '=' | '~' | '!=' | '<' | '<=' | '>' | '>=' | 'in' | 'notin'

export type FunctionName =
  | `${'' | 'a'}${'sin' | 'cos' | 'tan' | 'cot' | 'sec' | 'csc'}`
  | `${'' | 'a'}${'sinh' | 'cosh' | 'tanh'}`
  | ('coth' | 'sech' | 'csch' | 'ln' | 'abs' | 'floor' | 'ceil' | 'max' | 'min' | 'gcd' | 'lcm')
  | ('binomial' | 'factorial' | 'factorial2')

/**
 * `sum` and `prod` hold [index, from, to, body]; `cases` holds value, condition, value, … and perhaps a last value;
 * `builder` holds [head, condition]; a bracket pair holds its items; `matrix` holds rows.
 */
type Operator =
  | FunctionName
  | ('add' | 'neg' | 'mul' | 'div' | 'pow' | 'pm' | 'mp' | 'percent' | 'degree' | 'sum' | 'prod' | 'cases')
  | ('()' | '[]' | '(]' | '[)' | '<>' | 'set' | 'builder' | 'matrix' | 'row' | 'ratio')
  | ('union' | 'intersect' | 'without' | 'comma' | 'and' | 'or')

export type Node =
  | { op: 'number'; value: Fraction; written: string; args: [] }
  /** A variable, or one of the constants pi, e, i and infinity. */
  | { op: 'symbol'; name: string; args: [] }
  /** What an answer calls itself, as in `f(x) =` or `Area =`. */
  | { op: 'label'; name: string; args: [] }
  | { op: 'words'; name: string; args: [] }
  | { op: 'quantity'; unit: Unit; args: [Node] }
  | { op: 'chain'; relations: Relation[]; args: Node[] }
  | { op: Operator; args: Node[] }

export const apply = (op: Operator, ...args: Node[]): Node => ({ op, args })
export const symbol = (name: string): Node => ({ op: 'symbol', name, args: [] })
export const literal = (value: Fraction, written = ''): Node => ({ op: 'number', value, written, args: [] })
export const integer = (value: bigint | number): Node => literal(fraction(value), String(value))
export const minus = (a: Node, b: Node): Node => apply('add', a, apply('neg', b))
export const root = (radicand: Node, index = integer(2)): Node =>
  apply('pow', radicand, apply('div', integer(1), index))

export const isSymbol = (node: Node, name: string): boolean => node.op === 'symbol' && node.name === name
export const isDigits = (node: Node): node is Node & { op: 'number' } =>
  node.op === 'number' && /^\d+$/.test(node.written)

const CONSTANTS = new Set(['pi', 'e', 'i', 'infinity'])
const ARITHMETIC = /^(?:number|symbol|add|neg|mul|div|pow|percent|degree|sum|prod)$/
const FUNCTION = /^(?:a?(?:sin|cos|tan|cot|sec|csc)h?|ln|abs|floor|ceil|max|min|gcd|lcm|binomial|factorial2?)$/

export const isFunction = (op: string): op is FunctionName => FUNCTION.test(op)

export const isFormula = (node: Node): boolean =>
  node.op === 'cases' || ((ARITHMETIC.test(node.op) || isFunction(node.op)) && node.args.every(isFormula))

/** 1 for ∞, -1 for -∞, and otherwise 0. */
export const infinitySign = (node: Node): number =>
  node.op === 'neg' ? -Number(isSymbol(node.args[0]!, 'infinity')) : Number(isSymbol(node, 'infinity'))

/** The two sides of a lone relation, or none if the node is anything else. */
export const sidesOf = (node: Node, relation: Relation): [Node, Node] | [] =>
  node.op === 'chain' && node.relations.join() === relation ? (node.args as [Node, Node]) : []

export const isVariable = (node: Node): node is Node & { op: 'symbol' } =>
  node.op === 'symbol' && !CONSTANTS.has(node.name)

export const contains = (node: Node, test: (node: Node) => boolean): boolean =>
  test(node) || node.args.some((arg) => contains(arg, test))

export const mentions = (node: Node, name: string): boolean => contains(node, (part) => isSymbol(part, name))

/** Whether any of these operators occurs in it. */
export const uses = (node: Node, ...ops: Operator[]): boolean =>
  contains(node, ({ op }) => ops.includes(op as Operator))

/** The nodes and all below them. */
export function partsOf(...nodes: Node[]): Node[] {
  // The loop also reaches what it appends.
  for (const node of nodes) nodes.push(...node.args)
  return nodes
}

export const size = (node: Node): number => node.args.reduce((sum: number, arg) => sum + size(arg), 1)

/** A copy in which `replace` has had its say on each node, from the top down. */
export const rewrite = (node: Node, replace: (node: Node) => Node | undefined): Node =>
  replace(node) ?? ({ ...node, args: node.args.map((arg) => rewrite(arg, replace)) } as Node)

export const substitute = (node: Node, ...values: [name: string, value: Node][]): Node =>
  rewrite(node, (part) => values.find(([name]) => isSymbol(part, name))?.[1])

/** The free variables, in order of their names. */
export function variablesOf(...nodes: Node[]): string[] {
  const names = new Set<string>()
  const visit = (node: Node, bound: string[]): void => {
    if (isVariable(node) && !bound.includes(node.name)) names.add(node.name)
    const index = (node.op === 'sum' || node.op === 'prod') && node.args[0]
    const inner = index && index.op === 'symbol' ? [...bound, index.name] : bound
    for (const [at, arg] of node.args.entries()) visit(arg, at === 1 || at === 2 ? bound : inner)
  }
  for (const node of nodes) visit(node, [])
  return [...names].sort()
}

export const hasVariables = (...nodes: Node[]): boolean => variablesOf(...nodes).length > 0

/** A string that two trees share only if they are built alike. */
export function shapeOf(node: Node): string {
  if (node.op === 'number') return `${node.value.s * node.value.n}/${node.value.d}`
  if ('name' in node) return node.name
  const detail = node.op === 'chain' ? node.relations.join() : node.op === 'quantity' ? node.unit.name : ''
  return `${node.op}${detail}(${node.args.map(shapeOf).join()})`
}
