import type { Node } from '../syntax/tree.js'
import type { Unit } from '../syntax/units.js'

export interface Scalar {
  kind: 'scalar'
  formula: Node
  unit?: Unit | undefined
  /** The formula is the number before a `%`. */
  percent?: boolean
  /** The decimal that the answer itself gives for it, as in `√2 ≈ 1.41`. */
  rounded?: Scalar
}

/** A set of real numbers, as its membership test. */
export interface Region {
  kind: 'region'
  variable?: string | undefined
  /** Membership can change only at these constants. */
  cuts: Node[]
  /** `side` tells whether the number in question lies below (-1), on (0) or above (1) a cut. */
  has(side: (cut: Node) => number): boolean
}

/** Items in any order. A `set` ignores repeats. */
export interface Collection {
  kind: 'collection'
  link: 'set' | 'comma' | 'and' | 'or' | 'union'
  items: Value[]
}

/** `difference` stands in this relation to zero. */
export interface Condition {
  kind: 'condition'
  relation: '=' | '!=' | '<' | '<='
  difference: Node
}

export interface Named {
  kind: 'named'
  name: string
  /** False for a label such as `f(x)` or `Area`. */
  variable: boolean
  value: Value
}

/** What an answer means. Values of different kinds match only by the rules in match.ts. */
export type Value =
  | Scalar
  | Region
  | Collection
  | Condition
  | Named
  | { kind: 'infinity'; sign: number }
  | { kind: 'words'; text: string; unit?: Unit }
  /** A tuple, a vector or an interval: the brackets and the other side tell which. */
  | { kind: 'sequence'; brackets: string; items: Value[] }
  | { kind: 'matrix'; rows: Node[][] }
  | { kind: 'ratio'; terms: Node[] }
  /** Values for several unknowns, in the order written. */
  | { kind: 'system'; items: Named[] }
  /** `start + k·period` for every integer k. */
  | { kind: 'family'; start: Node; period: Node }

export const scalar = (formula: Node): Scalar => ({ kind: 'scalar', formula })

export const withoutName = (value: Value): Value => (value.kind === 'named' ? value.value : value)

/** The formulas in a value, at any depth. */
export function formulasOf(value: Value): Node[] {
  if (value.kind === 'scalar') return [value.formula]
  if (value.kind === 'condition') return [value.difference]
  if (value.kind === 'region') return value.cuts
  if (value.kind === 'matrix') return value.rows.flat()
  if (value.kind === 'ratio') return value.terms
  if (value.kind === 'family') return [value.start, value.period]
  return value.kind === 'named' ? formulasOf(value.value) : 'items' in value ? value.items.flatMap(formulasOf) : []
}
