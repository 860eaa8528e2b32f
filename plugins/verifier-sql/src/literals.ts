// The values that a query spells out.
import type { TableInfo } from './tables.js'
import { tokenize } from './tokens.js'

export interface Literal {
  value: string | number
  /** The column that was named last before it, in lower case. It is most likely compared with that one. */
  column: string | undefined
  /** It follows a comparison, so it picks rows. A label after THEN, or the digits for round(), does not. */
  isCompared: boolean
}

const NUMBER_WORDS = [
  'zero|free|negative|positive',
  'one|once|single',
  'two|twice|both',
  'three|thrice',
  ...'four five six seven eight nine ten eleven twelve'.split(' '),
].map((words) => new RegExp(`\\b(?:${words})\\b`, 'i'))

const COMPARISON = /^(?:[=<>]|is|like|glob|between|and)$/

export function literalsOf(sql: string, tables: TableInfo[]): Literal[] {
  const columns = new Set(tables.flatMap((table) => table.columns.map(({ name }) => name.toLowerCase())))
  const tableNames = new Set(tables.map(({ name }) => name.toLowerCase()))
  const tokens = tokenize(sql)
  const literals: Literal[] = []
  let column: string | undefined
  let isListed = false
  for (const [at, { kind, text }] of tokens.entries()) {
    const [name, before] = [text.toLowerCase(), tokens[at - 1]?.text]
    isListed = text === ')' ? false : isListed || (before === 'in' && text === '(')
    if (kind === 'word' && text === 'select') isListed = false
    const isCompared = isListed || COMPARISON.test(before ?? '')
    if (kind === 'number') {
      // A count of rows is compared with no column.
      const isCount = before === 'limit' || before === 'offset'
      literals.push({
        value: before === '-' ? -Number(text) : Number(text),
        column: isCount ? undefined : column,
        isCompared,
      })
    } else if (kind !== 'string' && columns.has(name)) column = name
    else if (kind === 'string' || (kind === 'name' && !tableNames.has(name) && before !== 'as'))
      literals.push({ value: text, column, isCompared })
  }
  return literals
}

const wordsOf = (text: string): string[] => text.toLowerCase().match(/\d+(?:\.\d+)?|\p{L}+/gu) ?? []

/** Whether the prompt has the value or a part of it, as "in 2020" has of '2020-01-01'. */
export function isMentioned(value: string | number, prompt: string): boolean {
  const words = new Set(wordsOf(prompt.replace(/(?<=\d),(?=\d{3})/g, '')))
  return wordsOf(String(value)).some((word) => words.has(word)) || !!NUMBER_WORDS[Number(value || NaN)]?.test(prompt)
}

/** Whether the question, on the prompt's last line, has a number or a proper name. */
export const namesValue = (prompt: string): boolean =>
  /\b\d|\p{Ll} ["']?\p{Lu}\p{Ll}/u.test(prompt.trimEnd().split('\n').at(-1)!)
