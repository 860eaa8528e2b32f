// The order that a reference demands. Rows that tie under its ORDER BY may come in any order, and at a LIMIT any may be kept.
import { inOrder, type Run, unordered } from './compare.js'
import type { Connection, Limits, Result } from './connection.js'
import { isEnd, type Token, tokenize } from './tokens.js'
import { lineOf, type Table } from './values.js'

/** How many rows past a LIMIT to search for ties. */
const BEYOND = 1000

/** The rows that a LIMIT skips, or undefined if it computes that. */
function offsetOf(clause: Token[]): number | undefined {
  const found = /^(?:(\d+) , \d+|\d+(?: offset (\d+))?|)$/.exec(clause.map(({ text }) => text).join(' '))
  return found ? Number(found[1] ?? found[2] ?? 0) : undefined
}

/** One ordering with its ties broken in opposite ways. A tie ends where both have given the same rows. */
function tiesOf(up: Table, down: Table): Run[] {
  const runs: Run[] = []
  const balance = new Map<string, number>()
  const add = (row: string[], change: number): void => {
    const line = lineOf(row)
    const sum = (balance.get(line) ?? 0) + change
    if (sum === 0) balance.delete(line)
    else balance.set(line, sum)
  }
  let start = 0
  for (const [at, row] of up.entries()) {
    add(row, 1)
    add(down[at]!, -1)
    if (balance.size > 0) continue
    runs.push({ count: at + 1 - start, pool: up.slice(start, at + 1) })
    start = at + 1
  }
  if (start === up.length) return runs
  // The last tie goes on past the rows that were fetched.
  const others = down.slice(start).filter((row) => (balance.get(lineOf(row)) ?? 0) < 0)
  return [...runs, { count: up.length - start, pool: [...up.slice(start), ...others] }]
}

function windowOf(runs: Run[], from: number, to: number): Run[] {
  let end = 0
  return runs.flatMap(({ count, pool }) => {
    end += count
    const inside = Math.min(end, to) - Math.max(end - count, from)
    return inside > 0 ? { count: inside, pool } : []
  })
}

export function runsOf({ sql, rows, width }: Result, connection: Connection, limits: Limits): Run[] {
  const tokens = tokenize(sql).filter((token) => !isEnd(token))
  const find = (word: string): number =>
    tokens.findIndex(({ kind, text, depth }) => depth === 0 && kind === 'word' && text === word)
  if (find('order') < 0 || rows.length === 0) return unordered(rows)
  const limit = find('limit') < 0 ? tokens.length : find('limit')
  const offset = offsetOf(tokens.slice(limit + 1))
  if (offset === undefined) return inOrder(rows)

  const most = offset + rows.length + BEYOND
  const [up, down] = ['ASC', 'DESC'].map((direction) => {
    const terms = Array.from({ length: width }, (_, at) => `, ${at + 1} COLLATE BINARY ${direction}`).join('')
    return connection.query(`${sql.slice(0, tokens[limit - 1]!.end)}${terms} LIMIT ${most}`, {
      ...limits,
      maxRows: most,
    })
  })
  if (up!.failure || down!.failure) return inOrder(rows)
  return windowOf(tiesOf(up!.rows, down!.rows), offset, offset + rows.length)
}
