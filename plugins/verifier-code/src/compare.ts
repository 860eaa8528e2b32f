// Compares what a program printed with what it should have.
import type { ComparerName, Settings } from './options.js'

type Leeway = Pick<Settings, 'tolerance' | 'caseSensitive'>

const NUMBER = /^[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?$/i
const MAX_NUMBER = 400

const tokensOf = (text: string): string[] => text.match(/\S+/g) ?? []
const linesOf = (text: string): string[] =>
  text
    .trimEnd()
    .split('\n')
    .map((line) => line.trimEnd())

/** An integer must match exactly, however large. Only where a decimal is expected does the tolerance apply. */
function sameToken(got: string, wanted: string, tolerance: number): boolean {
  if (got === wanted) return true
  if (![got, wanted].every((token) => token.length < MAX_NUMBER && NUMBER.test(token))) return false
  const isDecimal = /\.|e[-+]/i.test(wanted) && Number.isFinite(+wanted)
  return isDecimal && Math.abs(+got - +wanted) <= tolerance * Math.max(1, Math.abs(+wanted))
}

export function sameOutput(output: string, expected: string, how: ComparerName, leeway: Leeway): boolean {
  const split = {
    exact: (text: string) => [text],
    lines: linesOf,
    unordered: (text: string) => linesOf(text).sort(),
    tokens: tokensOf,
  }[how]
  const [got, wanted] = [output, expected].map((text) => split(leeway.caseSensitive ? text : text.toLowerCase()))
  const same = (one: string, at: number): boolean =>
    how === 'tokens' ? sameToken(one, wanted![at]!, leeway.tolerance) : one === wanted![at]
  return got!.length === wanted!.length && got!.every(same)
}
