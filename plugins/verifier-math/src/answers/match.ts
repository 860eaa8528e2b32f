// When an answer's value matches the reference's. The roles matter: `got` is always the answer.

import type { Comparer } from '../algebra/compare.js'
import { apply, hasVariables, integer, isVariable, minus, type Node, variablesOf } from '../syntax/tree.js'
import { asCondition, sameCondition } from './conditions.js'
import { asRegion, sameRegion } from './regions.js'
import { componentsOf, familyOf, sameScalar } from './scalars.js'
import { type Collection, type Named, scalar, type Value, withoutName } from './values.js'

type System = Value & { kind: 'system' }

export function inOrder(got: Value[], want: Value[], comparer: Comparer): boolean {
  return got.length === want.length && got.every((item, at) => sameValue(item, want[at]!, comparer))
}

function sameItems(got: Collection, want: Collection, comparer: Comparer): boolean {
  const logical = want.items.some(
    (item) => item.kind === 'region' || (item.kind === 'condition' && item.relation !== '='),
  )
  if (logical && (got.link === 'or') !== (want.link === 'or')) return false
  const matches = (a: Value, b: Value): boolean => sameValue(a, b, comparer)
  if (got.link === 'set' && want.link === 'set') {
    const isWithin = got.items.every((a) => want.items.some((b) => matches(a, b)))
    return isWithin && want.items.every((b) => got.items.some((a) => matches(a, b)))
  }
  if (got.items.length !== want.items.length) return false
  const left = [...want.items]
  return got.items.every((item) => {
    const at = left.findIndex((other) => matches(item, other))
    return at >= 0 && left.splice(at, 1)
  })
}

const stemOf = ({ name }: Named): string => name.split('_')[0]!

/** `x = 1, y = 2` is the point (1, 2). `x_1 = 1, x_2 = 2` is also the list of roots 2, 1. */
function withoutNames({ items }: System, other: Value): Value {
  if (other.kind !== 'sequence') return { kind: 'collection', link: 'comma', items: items.map(withoutName) }
  const sorted = items.every(({ name, variable }) => variable && /^[a-z](?:_\d)?$/.test(name) && name !== 'w')
  const ordered = sorted ? items.toSorted((a, b) => (a.name < b.name ? -1 : 1)) : items
  return { kind: 'sequence', brackets: '()', items: ordered.map(withoutName) }
}

function sameSystem(got: Value, want: Value, comparer: Comparer): boolean {
  if (got.kind === 'system' && want.kind === 'system') {
    const partner = (part: Named): Named | undefined => got.items.find(({ name }) => name === part.name)
    if (got.items.length !== want.items.length || !want.items.every(partner)) return false
    return want.items.every((part) => sameValue(partner(part)!, part, comparer))
  }
  const [system, named] = (got.kind === 'system' ? [got, want] : [want, got]) as [System, Value]
  const stem = named.kind === 'named' ? named.name : stemOf(system.items[0]!)
  const roots = system.items.every((part) => stemOf(part) === stem)
  const other = roots ? withoutName(named) : named
  const bare = withoutNames(system, other)
  const [a, b] = system === got ? [bare, other] : [other, bare]
  if (a.kind !== 'collection' || b.kind !== 'collection') return other.kind === 'sequence' && sameValue(a, b, comparer)
  if (roots) return sameItems(a, b, comparer)
  return other.kind === 'collection' && !/^(?:set|or)$/.test(other.link) && inOrder(a.items, b.items, comparer)
}

/** The 1/2 of `sin θ = 1/2`, whose left side only names what was asked for. */
function trigonometricValue(value: Value): Value | undefined {
  const [left, right] = value.kind === 'condition' && value.relation === '=' ? value.difference.args : []
  const named = left && /^(?:sin|cos|tan|cot|sec|csc)$/.test(left.op) && isVariable(left.args[0]!)
  return named && !hasVariables(right!) ? scalar(right!.args[0]!) : undefined
}

function sameNamed(got: Value, want: Value, comparer: Comparer): boolean {
  const stated = want.kind === 'scalar' && trigonometricValue(got)
  if (stated) return sameValue(stated, want, comparer)
  const clash = got.kind === 'named' && want.kind === 'named' && got.variable && want.variable && got.name !== want.name
  if (clash || got.kind === 'condition' || want.kind === 'condition') {
    const [a, b] = [asCondition(got), asCondition(want)]
    return a !== undefined && b !== undefined && sameCondition(a, b, comparer)
  }
  // Beside a list of equations, `y = ±x` is two of them.
  const inner = (value: Value, other: Value): Value => {
    if (value.kind !== 'named') return value
    const equations = other.kind === 'collection' && other.items.some(({ kind }) => kind === 'condition')
    if (!equations || value.value.kind !== 'collection') return value.value
    return { ...value.value, items: value.value.items.map((item) => ({ ...value, value: item })) }
  }
  return sameValue(inner(got, want), inner(want, got), comparer)
}

const cellsOf = (rows: Node[][]): Value[] => rows.flat().map(scalar)

/** The entries of a tuple, a vector or a matrix of one row or column. `[1, 2]` may be a vector or an interval. */
function vectorOf(value: Value): Value[] | undefined {
  if (value.kind === 'sequence') return /^(?:\(\)|\[\]|<>)$/.test(value.brackets) ? value.items : undefined
  const thin = value.kind === 'matrix' && (value.rows.length === 1 || value.rows[0]!.length === 1)
  return thin ? cellsOf(value.rows) : undefined
}

function sameArray(got: Value, want: Value, comparer: Comparer): boolean {
  if (got.kind === 'matrix' && want.kind === 'matrix')
    return got.rows.length === want.rows.length && inOrder(cellsOf(got.rows), cellsOf(want.rows), comparer)
  // Either may be an interval, whose brackets count.
  const isPair = got.kind === 'sequence' && want.kind === 'sequence' && want.items.length === 2
  if (isPair && got.brackets !== '<>' && want.brackets !== '<>')
    return got.brackets === want.brackets && inOrder(got.items, want.items, comparer)
  // Three or more bare values in order can only be the tuple. Two might be meant as a set or as an interval's ends.
  const bare = got.kind === 'collection' && got.link === 'comma' && got.items.length > 2 && want.kind === 'sequence'
  const entries = (value: Value, other: Value): Value[] | undefined =>
    value.kind === 'scalar' ? componentsOf(value, vectorOf(other)?.length ?? 3, comparer) : vectorOf(value)
  const [a, b] = [bare ? got.items : entries(got, want), entries(want, got)]
  return a !== undefined && b !== undefined && inOrder(a, b, comparer)
}

const isClock = ([hours, minutes]: Node[]): boolean =>
  hours?.op === 'number' &&
  minutes?.op === 'number' &&
  /^(?:[01]?\d|2[0-3]):[0-5]\d$/.test(`${hours.written}:${minutes.written}`)

function sameRatio(got: Value, want: Value, comparer: Comparer): boolean {
  const termsOf = (value: Value): Node[] => {
    if (value.kind === 'ratio') return value.terms
    return value.kind === 'scalar' && value.formula.op === 'div' && !value.percent ? value.formula.args : []
  }
  const [a, b] = [termsOf(got), termsOf(want)]
  if (a.length !== b.length) return false
  // 4:30 is not 2:15.
  if (got.kind === want.kind && isClock(a) && isClock(b)) return inOrder(a.map(scalar), b.map(scalar), comparer)
  const pivot = b.findIndex((term) => !comparer.equal(term, integer(0)))
  if (pivot < 0 || comparer.equal(a[pivot]!, integer(0))) return false
  return a.every((term, at) => comparer.equal(apply('mul', term, b[pivot]!), apply('mul', b[at]!, a[pivot]!)))
}

/** Beside a family, `π/4 + kπ` needs no word on k. */
function sameFamily(a: Value, b: Value, comparer: Comparer): boolean {
  const [got, want] = [a, b].map((value) => {
    const counter = value.kind === 'scalar' ? variablesOf(value.formula).join() : ''
    return value.kind === 'scalar' && /^[kmn]$/.test(counter) ? familyOf(value, counter, comparer) : value
  })
  if (got?.kind !== 'family' || want?.kind !== 'family') return false
  const [stride, shift] = [got.period, minus(got.start, want.start)].map((length) =>
    comparer.rational(apply('div', length, want.period)),
  )
  return stride?.n === 1n && stride.d === 1n && shift?.d === 1n
}

export function sameValue(got: Value, want: Value, comparer: Comparer): boolean {
  comparer.budget.spend(1)
  const either = (kind: Value['kind']): boolean => got.kind === kind || want.kind === kind
  if (got.kind === 'scalar' && want.kind === 'scalar') return sameScalar(got, want, comparer)
  if (either('region')) {
    const [a, b] = [asRegion(got, comparer), asRegion(want, comparer)]
    return a !== undefined && b !== undefined && sameRegion(a, b, comparer)
  }
  if (got.kind === 'collection' && want.kind === 'collection') return sameItems(got, want, comparer)
  if (either('system')) return sameSystem(got, want, comparer)
  if (either('named') || either('condition')) return sameNamed(got, want, comparer)
  if (got.kind === 'collection' && got.items.length > 0) {
    // "1/2 or 0.5" is one answer, said twice. So is the solution set {3}.
    const single = got.link === 'or' || got.link === 'comma' || (got.link === 'set' && got.items.length === 1)
    if (single && got.items.every((item) => sameValue(item, want, comparer))) return true
  }
  if (want.kind === 'collection') return want.items.length === 1 && sameValue(got, want.items[0]!, comparer)
  if (either('ratio')) return sameRatio(got, want, comparer)
  if (either('sequence') || either('matrix')) return sameArray(got, want, comparer)
  if (either('family')) return sameFamily(got, want, comparer)
  if (got.kind === 'infinity' && want.kind === 'infinity') return got.sign === want.sign
  return got.kind === 'words' && want.kind === 'words' && got.text === want.text && got.unit?.name === want.unit?.name
}
