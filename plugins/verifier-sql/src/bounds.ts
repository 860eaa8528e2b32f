// A probe has few rows, so a bound such as `count(*) > 1000` is brought within its reach.
import { type Token, tokenize } from './tokens.js'

const isComparison = (token: Token | undefined): boolean => token?.kind === 'sign' && '<>=!'.includes(token.text)

/** The tokens at which a count starts or ends, as in `count(*)` and `(SELECT count(*) …)`, and the uses of its alias. */
function countsIn(tokens: Token[]): Set<Token | undefined> {
  const edges = tokens.flatMap(({ kind, text }, at) => {
    if (kind !== 'word' || text !== 'count' || tokens[at + 1]?.text !== '(') return []
    const isSubquery = tokens[at - 1]?.text === 'select' && tokens[at - 2]?.text === '('
    return (isSubquery ? [at, at - 2] : [at]).flatMap((start) => {
      const end = tokens.findIndex((one, place) => place > at && one.text === ')' && one.depth === tokens[start]!.depth)
      const alias = tokens[end + (tokens[end + 1]?.text === 'as' ? 2 : 1)]
      return [tokens[start], tokens[end], ...tokens.filter((one) => one.kind !== 'sign' && one.text === alias?.text)]
    })
  })
  return new Set(edges)
}

/** The query with `change` applied to each integer that a count is compared with. */
export function withBounds(sql: string, change: (bound: number) => number): string {
  const tokens = tokenize(sql)
  const counts = countsIn(tokens)
  const meetsCount = (at: number, side: number): boolean =>
    isComparison(tokens[at + side]) && counts.has(tokens[at + side * (isComparison(tokens[at + 2 * side]) ? 3 : 2)])
  return tokens.reduceRight((text, token, at) => {
    const isBound = token.kind === 'number' && /^\d+$/.test(token.text) && (meetsCount(at, -1) || meetsCount(at, 1))
    return isBound ? text.slice(0, token.end - token.text.length) + change(+token.text) + text.slice(token.end) : text
  }, sql)
}
