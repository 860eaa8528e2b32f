// How a formula is written, whatever its value.
import {
  contains,
  hasVariables,
  isDigits,
  isVariable,
  type Node,
  partsOf,
  shapeOf,
  sidesOf,
  uses,
} from '../syntax/tree.js'

export const unsigned = (node: Node): Node => (/^(?:neg|pm|mp)$/.test(node.op) ? unsigned(node.args[0]!) : node)

const isSum = ({ op }: Node): boolean => op === 'add'

export const isFraction = (node: Node): boolean =>
  node.op === 'div' && node.args.every((arg) => isDigits(unsigned(arg)))

export const isRational = (node: Node): boolean => unsigned(node).op === 'number' || isFraction(unsigned(node))

export const isSurd = (node: Node): boolean =>
  node.op === 'pow' && isRational(node.args[0]!) && isFraction(node.args[1]!)

const isPowerOfTen = ({ op, args: [base, exponent] }: Node): boolean =>
  op === 'pow' && base!.op === 'number' && base!.value.equals(10) && isDigits(unsigned(exponent!))

export function isScientific(node: Node): boolean {
  const [mantissa, power] = node.op === 'mul' && node.args.length === 2 ? node.args : []
  return power ? unsigned(mantissa!).op === 'number' && isPowerOfTen(power) : isPowerOfTen(node)
}

/** Whether a sum is left to multiply out. */
export const hasBrackets = (node: Node): boolean =>
  contains(node, ({ op, args }) => (op === 'mul' ? args.some(isSum) : op === 'pow' && isSum(args[0]!)))

/** What a factor has in common with those that it could be multiplied into, if it is a number or a root of one. */
export const numberKindOf = (factor: Node): string | undefined =>
  isRational(factor) ? 'number' : isSurd(factor) ? `root ${shapeOf(factor.args[1]!)}` : undefined

/** Such as `percent`, `fraction` or a unit's name. */
export function notationOf(node: Node): string {
  const bare = unsigned(node)
  if (bare.op === 'quantity') return bare.unit.name || notationOf(bare.args[0])
  if (uses(bare, 'percent')) return 'percent'
  if (uses(bare, 'degree')) return 'degree'
  if (isScientific(bare)) return 'scientific'
  if (bare.op !== 'number') return isFraction(bare) ? 'fraction' : 'formula'
  return /\//.test(bare.written) ? 'mixed' : /e/.test(bare.written) ? 'scientific' : 'decimal'
}

/** A string that two trees share if they differ only in the order of terms, factors or an equation's sides. */
export function canonical(node: Node): string {
  if (node.op === 'number') return `${notationOf(node)} ${shapeOf(node)}`
  const flat = (part: Node): Node[] => (part.op === node.op ? part.args.flatMap(flat) : [part])
  const commutes = /^(?:add|mul)$/.test(node.op) || sidesOf(node, '=').length > 0
  const parts = commutes ? flat(node).map(canonical).sort() : node.args.map(canonical)
  return `${shapeOf({ ...node, args: [] } as Node)}[${parts}]`
}

/** With a power as that many copies. */
function factorsOf(node: Node): Node[] {
  const [base, exponent] = node.args as [Node, Node]
  if (node.op === 'mul' || node.op === 'neg') return node.args.flatMap(factorsOf)
  if (node.op === 'div' && !hasVariables(exponent)) return factorsOf(base)
  const isRepeated = node.op === 'pow' && isDigits(exponent) && exponent.value.lte(100)
  return isRepeated ? Array.from({ length: Number(exponent.value.n) }, () => base) : [node]
}

interface Outline {
  terms: number
  /** Factors with a variable, and whole numbers above 1. */
  factors: number
  multiples: number
  /** How often a variable is written. */
  mentions: number
}

export function outlineOf(node: Node): Outline {
  const factors = factorsOf(node)
  return {
    terms: node.op === 'add' ? node.args.length : 1,
    factors: factors.filter((factor) => hasVariables(factor)).length,
    multiples: factors.filter((factor) => isDigits(factor) && factor.value.gt(1)).length,
    mentions: partsOf(node).filter(isVariable).length,
  }
}
