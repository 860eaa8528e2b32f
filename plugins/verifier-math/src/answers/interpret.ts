// From a syntax tree to what it means.

import type { Comparer } from '../algebra/compare.js'
import { refuse } from '../limits.js'
import { parseTokens } from '../syntax/parse.js'
import type { Hints, Token } from '../syntax/token.js'
import {
  apply,
  hasVariables,
  infinitySign,
  isFormula,
  isSymbol,
  mentions,
  type Node,
  sidesOf,
  uses,
} from '../syntax/tree.js'
import { asRegion, combine, complement, everything, integersIn, isEmpty } from './regions.js'
import { bareFormula, expandSigns, familyOf, readScalar } from './scalars.js'
import { type Reader, readChain } from './statements.js'
import { type Collection, type Named, type Region, scalar, type Value, withoutName } from './values.js'

const isSequence = (node: Node): boolean => /^(?:[([][)\]]|<>)$/.test(node.op)
const collection = (link: Collection['link'], items: Value[]): Collection => ({ kind: 'collection', link, items })

/** Moves a factor inside a matrix or a tuple, and adds such things entry by entry. */
function distribute(node: Node): Node | undefined {
  if (node.op === 'matrix' || isSequence(node)) return node
  if (node.op === 'pow' && isSymbol(node.args[1]!, 'T') && isSequence(node.args[0]!)) return node.args[0]
  if (node.op === 'pow' && isSymbol(node.args[1]!, 'T') && node.args[0]!.op === 'matrix') {
    const { rows } = readMatrix(node.args[0]!.args)
    return apply('matrix', ...rows[0]!.map((_, column) => apply('row', ...rows.map((row) => row[column]!))))
  }
  if (!/^(?:neg|mul|div|add)$/.test(node.op)) return undefined
  const arrays = node.args.map(distribute)
  const count = arrays.filter(Boolean).length
  if (count === 0) return undefined
  if (node.op === 'add' ? count < arrays.length : count > 1 || (node.op === 'div' && arrays[1])) refuse('unreadable')
  const merge = (parts: (Node | undefined)[]): Node => {
    const model = parts.find(Boolean)!
    if (isFormula(model)) return { ...node, args: parts.map((part, at) => part ?? node.args[at]!) } as Node
    if (parts.some((part) => part && (part.op !== model.op || part.args.length !== model.args.length)))
      refuse('unreadable')
    return { ...model, args: model.args.map((_, at) => merge(parts.map((part) => part?.args[at]))) } as Node
  }
  return merge(arrays)
}

function readMatrix(rows: Node[]): Value & { kind: 'matrix' } {
  const cells = rows.map(({ args }) => args)
  const regular = cells.every((row) => row.length === cells[0]!.length && row.every(isFormula))
  return regular ? { kind: 'matrix', rows: cells } : refuse('unreadable')
}

/** The variable and the set in `k ∈ ℤ`. */
function membership(node: Node | undefined): [variable: string, set: string] | undefined {
  const [element, set] = node ? sidesOf(node, 'in') : []
  return element?.op === 'symbol' && set?.op === 'words' ? [element.name, set.name] : undefined
}

export interface Reading {
  tree: Node
  value: Value
}

export function read(tokens: Token[], hints: Hints, comparer: Comparer): Reading {
  const tree = parseTokens(tokens, hints)
  return { tree, value: new Interpreter(comparer).read(tree) }
}

export class Interpreter implements Reader {
  constructor(readonly comparer: Comparer) {}

  read(node: Node): Value {
    this.comparer.budget.spend(1)
    switch (node.op) {
      case 'comma':
      case 'and':
      case 'or':
        return this.list(node.op, node.args)
      case 'set':
        return collection('set', this.items(node.args))
      case 'builder':
        return this.builder(node.args[0]!, node.args[1]!)
      case 'union':
      case 'intersect':
      case 'without':
        return this.setOperation(node)
      case 'words':
        if (node.name === 'reals') return everything()
        return node.name === 'emptyset' ? collection('set', []) : { kind: 'words', text: node.name }
    }
    // `[(1, 2), (3, 4)]` lists points, where `[[1, 2], [3, 4]]` is a matrix.
    if (node.op === '[]' && node.args.every(({ op }) => op === '()')) return this.list('comma', node.args)
    const readings = node.op === 'chain' && uses(node, 'set') ? [node] : expandSigns(node)
    return readings.length > 1
      ? this.list(node.op === 'chain' && node.relations[0] === '!=' ? 'and' : 'or', readings)
      : this.single(node)
  }

  private single(node: Node): Value {
    if (node.op === 'chain') return readChain(node, this)
    if (node.op === 'quantity') {
      const [inner] = node.args
      if (inner.op === 'words') return { kind: 'words', text: inner.name, unit: node.unit }
      return isFormula(inner) ? readScalar(inner, node.unit) : this.read(inner)
    }
    if (node.op === 'ratio') return { kind: 'ratio', terms: node.args.map(bareFormula) }
    if (infinitySign(node)) return { kind: 'infinity', sign: infinitySign(node) }
    const array = distribute(node)
    if (!array) return readScalar(node)
    if (array.op === 'matrix' || (array.args.every(({ op }) => op === '[]') && array.op === '[]'))
      return readMatrix(array.args)
    return { kind: 'sequence', brackets: array.op, items: array.args.map((item) => this.read(item)) }
  }

  /** The items of a list, with each ± and each inner list spread out. */
  private items(nodes: Node[]): Value[] {
    return nodes.flatMap((node) => {
      const value = this.read(node)
      const isList = value.kind === 'collection' && /^(?:comma|and|or)$/.test(value.link)
      if (isList && value.items.every(({ kind }) => kind !== 'condition')) return value.items
      const spread =
        value.kind === 'named' && value.value.kind === 'collection' && value.value.link !== 'set' && value.value
      return spread ? spread.items.map((item) => ({ ...value, value: item })) : [value]
    })
  }

  private list(link: 'comma' | 'and' | 'or', nodes: Node[]): Value {
    const last = nodes.at(-1)!
    const [counter, set] = membership(last.op === 'comma' ? last.args.at(-1) : last) ?? []
    if (set === 'integers') {
      const rest = [...nodes.slice(0, -1), ...(last.op === 'comma' ? last.args.slice(0, -1) : [])]
      if (rest.every((node) => mentions(node, counter!) && node.op !== 'symbol'))
        return this.families(this.list(link, rest), counter!)
    }
    const items = this.items(nodes)
    const [first, ...others] = items as [Value, ...Value[]]
    if (others.length === 0) return first
    // "x + 1, x ≠ 1" is a formula with a note on its domain.
    const subject = withoutName(first)
    const notes = nodes.slice(1).every((node) => sidesOf(node, '!=')[0])
    if (subject.kind === 'scalar' && hasVariables(subject.formula) && notes && nodes.length === items.length)
      return first
    if (items.some(({ kind }) => kind === 'region')) return this.joinRegions(link, items) ?? collection(link, items)
    return (first.kind === 'named' && this.joinNamed(link, first, others)) || collection(link, items)
  }

  /** `x = 1, 2` and `x = 1 or x = 2` give one unknown two values. `x = 1, y = 2` is a system. */
  private joinNamed(link: Collection['link'], first: Named, others: Value[]): Value | undefined {
    if (others.every((item) => item.kind !== 'named' || item.name === first.name))
      return { ...first, value: collection(link, [first, ...others].map(withoutName)) }
    const parts = [first, ...others].filter((item) => item.kind === 'named')
    const distinct = new Set(parts.map(({ name }) => name)).size === others.length + 1
    return distinct && link !== 'or' ? { kind: 'system', items: parts } : undefined
  }

  /** A comma means "and" between conditions that can all hold, and otherwise "or". */
  private joinRegions(link: 'comma' | 'and' | 'or', items: Value[]): Region | undefined {
    const parts = items.map((item) => asRegion(item, this.comparer))
    if (!parts.every((part) => part !== undefined)) return undefined
    const [first, ...others] = items as [Value, ...Value[]]
    // "x ≠ 1, 2" excludes both.
    const excludes = first.kind === 'region' && first.cuts.length === 1 && first.has(() => 1) && first.has(() => -1)
    if (excludes && others.every(({ kind }) => kind === 'scalar'))
      return combine([first, ...parts.slice(1).map(complement)], 'every')
    if (others.some(({ kind }) => kind === 'scalar') && link !== 'or') return undefined
    const both = link === 'or' ? undefined : combine(parts, 'every')
    return both && (link === 'and' || !isEmpty(both, this.comparer)) ? both : combine(parts, 'some')
  }

  private setOperation(node: Node): Value {
    const operands = node.args.map((arg) => this.read(arg))
    const [a, b] = operands.map((operand) => asRegion(operand, this.comparer))
    const both = a && b && [a, node.op === 'without' ? complement(b) : b]
    if (both) return combine(both, node.op === 'union' ? 'some' : 'every') ?? refuse('unreadable')
    const items = operands.flatMap((item) =>
      item.kind === 'collection' && item.link === 'union' ? item.items : [item],
    )
    return node.op === 'union' ? collection('union', items) : refuse('unreadable')
  }

  private builder(head: Node, condition: Node): Value {
    const clauses = condition.op === 'comma' || condition.op === 'and' ? condition.args : [condition]
    const typing = [head, ...clauses].find(membership)
    const [variable, set] = membership(typing) ?? [head.op === 'symbol' ? head.name : '', 'reals']
    const rest = clauses.filter((clause) => clause !== typing)
    if (typing !== head && !isSymbol(head, variable)) {
      return set === 'integers' && rest.length === 0 ? this.families(this.read(head), variable) : refuse('unreadable')
    }
    const body = rest.length === 0 ? everything() : this.list(condition.op === 'and' ? 'and' : 'comma', rest)
    const region = asRegion(body, this.comparer)
    if (!region || (region.variable ?? variable) !== variable) return refuse('unreadable')
    if (set === 'reals') return { ...region, variable: undefined }
    const members = set === 'integers' && integersIn(region, this.comparer)
    return members ? collection('set', members.map(scalar)) : refuse('unreadable')
  }

  /** Reads each formula in `value` as running over all integers `counter`. */
  private families(value: Value, counter: string): Value {
    if (value.kind === 'named') return { ...value, value: this.families(value.value, counter) }
    if (value.kind === 'collection') return { ...value, items: value.items.map((item) => this.families(item, counter)) }
    return (value.kind === 'scalar' && familyOf(value, counter, this.comparer)) || refuse('unreadable')
  }
}
