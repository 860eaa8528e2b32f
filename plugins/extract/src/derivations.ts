// The last step of a derivation: rows of an `aligned` block, or equations in one sentence.
import { undecorated, WINDOW } from './sentences.js'

const BLOCK = /^\\begin\{(align(?:ed)?|gather(?:ed)?|split|eqnarray)\*?\}([\s\S]*)\\end\{\1\*?\}$/
const SOLVED = /^([a-zA-Z]|\\[a-zA-Z]+)(?:_\{?\w+\}?)? ?=[^=]+$/

function lastRow(body: string): string {
  const rows = body
    .split(/\\\\(?:\[\w+\])?/)
    .map((row) => undecorated(row.replace(/&|\\(?:therefore|Rightarrow|implies)/g, '').replace(/\s+/g, ' ')))
    .map((row) => row.replace(/,$/, ''))
    .filter(Boolean)
  // Values for several unknowns, or several roots, are one answer.
  const isValue = (row: string): boolean => /= ?-?[\d.]+$/.test(row)
  const areDistinct = new Set(rows.map((row) => row.split('=')[0]!.trim())).size === rows.length
  if (rows.every((row) => SOLVED.test(row)) && areDistinct) return rows.join(', ')
  const values = rows.slice(rows.findLastIndex((row) => !SOLVED.test(row) || !isValue(row)) + 1)
  if (values.length > 1) return values.join(', ')
  return (rows.at(-1) ?? '').replace(/^= ?/, '')
}

/** `answer` itself, unless it is working that ends on the answer, as "5k = 65, and k = 13" is. */
export function lastStep(answer: string): string {
  if (answer.length > WINDOW || !answer.includes('=')) return answer
  const body = BLOCK.exec(undecorated(answer))?.[2]
  if (body !== undefined) return lastRow(body)
  const steps = answer.split(/,? and |, (?=\$)/).map(undecorated)
  const last = steps.pop()!
  const unknown = SOLVED.exec(last)?.[1]
  const leadsUp = (step: string): boolean => step.includes('=') && step.includes(unknown!) && !SOLVED.test(step)
  const isValue = /= ?[^a-z]+$/i.test(last.replace(/\\[a-z]+/g, ''))
  return unknown && isValue && steps.length > 0 && steps.every(leadsUp) ? last : answer
}
