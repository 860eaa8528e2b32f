// All that opens and closes: groups, tuples, intervals, sets, bars, matrices and cases.

import { refuse } from '../limits.js'
import type { Cursor } from './cursor.js'
import { implied } from './token.js'
import { apply, integer, type Node, symbol } from './tree.js'
import { setOf } from './vocabulary.js'

const OPENERS = setOf('( [ { \\{ langle lfloor lceil')
const CLOSERS = setOf(') ] } \\} rangle rfloor rceil')
const MATRICES = /^begin:(?:[pbB]?matrix|smallmatrix|array)$/

export function startsBracket(cursor: Cursor): boolean {
  const { kind, text } = cursor.peek()
  return kind === 'sign' && (OPENERS.has(text) || text.startsWith('begin:') || (text === '|' && cursor.bars === 0))
}

export const itemsOf = (node: Node): Node[] => (node.op === 'comma' ? node.args : [node])

/** Marks the `:` or `|` that divides `{x : x > 2}`, which would otherwise be read as a ratio or a bar. */
function markDivider(cursor: Cursor): void {
  let [depth, divider, related] = [0, -1, false]
  for (let at = cursor.at; at < cursor.tokens.length && depth >= 0; at++) {
    const { text } = cursor.tokens[at]!
    if (OPENERS.has(text)) depth++
    else if (CLOSERS.has(text)) depth--
    else if (divider >= 0) related ||= /^(?:[<>!]?=|[<>]|in|notin)$/.test(text)
    else if (depth === 0 && (text === ':' || text === '|')) divider = at
  }
  if (related) cursor.tokens[divider] = implied('such')
}

function readBraces(cursor: Cursor, close: string): Node {
  if (cursor.eat(close)) return apply('set')
  // `\left\{ \begin{array} … \right.` is the long way to write cases.
  if (close === '\\}' && cursor.peek().text.startsWith('begin:') && cursor.next()) return readCases(cursor)
  markDivider(cursor)
  let inner = cursor.enclosed()
  if (cursor.eat('such')) inner = apply('builder', inner, cursor.enclosed())
  else if (cursor.eat('over')) inner = apply('div', inner, cursor.enclosed())
  else if (cursor.eat('choose')) inner = apply('binomial', inner, cursor.enclosed())
  cursor.expect(close)
  const isSet = inner.op === 'comma' || (close === '\\}' && inner.op !== 'builder')
  return isSet ? apply('set', ...itemsOf(inner)) : inner
}

function readRows(cursor: Cursor, readRow: () => Node): Node[] {
  const rows: Node[] = []
  do {
    // The extra space in `\\[2pt]`.
    if (cursor.sees('[') && /^(?:pt|em|ex|mm)\]/.test([2, 3, 4].map((at) => cursor.peek(at).text).join(''))) {
      while (cursor.next().text !== ']');
    }
    if (!cursor.sees('end')) rows.push(readRow())
  } while (cursor.eat('\\\\'))
  cursor.expect('end')
  return rows.length > 0 ? rows : refuse('unreadable')
}

function readMatrix(cursor: Cursor): Node {
  const rows = readRows(cursor, () => {
    const cells = [cursor.outer.sum(cursor)]
    while (cursor.eat('&')) cells.push(cursor.outer.sum(cursor))
    return apply('row', ...cells)
  })
  return apply('matrix', ...rows)
}

/** A piecewise formula, or a system of equations if its rows have no conditions. */
function readCases(cursor: Cursor): Node {
  const rows = readRows(cursor, () => {
    const start = cursor.at
    const value = cursor.sees('&') ? undefined : cursor.outer.sum(cursor)
    const divided = [cursor.eat(','), cursor.eat('&')].includes(true)
    if (!value || cursor.sees('=')) {
      // The `&` of a system only aligns it.
      if (cursor.peek(-1).text === '&') cursor.tokens.splice(cursor.at - 1, 1)
      cursor.at = start
      return apply('and', cursor.enclosed())
    }
    if (cursor.eatWord('otherwise', 'else')) return apply('row', value)
    if (!cursor.eatWord('if', 'for', 'when') && !divided) refuse('unreadable')
    const [, counter, parity] = cursor.match(/^([a-z]) (?:is )?(even|odd) /) ?? []
    if (!counter) return apply('row', value, cursor.enclosed())
    const sign = apply('pow', apply('neg', integer(1)), symbol(counter))
    return apply('row', value, { op: 'chain', relations: [parity === 'even' ? '=' : '!='], args: [sign, integer(1)] })
  })
  const parts = rows.flatMap((row) => row.args)
  if (rows.every((row) => row.op === 'and')) return apply('and', ...parts)
  const wellFormed = rows.every((row, at) => row.op === 'row' && (row.args.length === 2 || at === rows.length - 1))
  return wellFormed ? apply('cases', ...parts) : refuse('unreadable')
}

export function readBracket(cursor: Cursor): Node {
  const open = cursor.next().text
  if (open === '{' || open === '\\{') return readBraces(cursor, open === '{' ? '}' : '\\}')
  if (MATRICES.test(open)) return readMatrix(cursor)
  if (/^begin:(?:d?cases|aligned|align\*?)$/.test(open)) return readCases(cursor)
  if (open === '|') {
    cursor.bars++
    const inner = cursor.outer.sum(cursor)
    cursor.bars--
    cursor.expect('|')
    return apply('abs', inner)
  }
  const inner = cursor.enclosed()
  const pair = open + cursor.next().text
  const items = itemsOf(inner)
  if (pair === 'lfloorrfloor') return apply('floor', inner)
  if (pair === 'lceilrceil') return apply('ceil', inner)
  if (pair === 'langlerangle') return apply('<>', ...items)
  if (pair === '()' || pair === '[]') return items.length === 1 ? inner : apply(pair, ...items)
  return (pair === '(]' || pair === '[)') && items.length === 2 ? apply(pair, ...items) : refuse('unreadable')
}
