// Questions about a database. A row has a query, or only the rows that its query would return.
import { toText, type Value, type Values } from '../formats/rows.js'
import { fold, isBlank } from './columns.js'
import type { FileFacts, Get, Layout } from './layout.js'

const PROMPTS = ['prompt', 'question', 'problem', 'query']
const QUERIES = ['sql', 'query', 'sql_query', 'gold_sql']
/** No other layout reads these. */
const RESULTS = ['expected_rows', 'rows', 'expected_result', 'expected_results', 'result', 'results']
const ANSWERS = ['reference', 'expected', 'expected_output', 'expected_answer', 'answer', 'answers', 'ground_truth']
const EXPECTED = [...RESULTS, ...ANSWERS]
/** Where another layout would find a reference. */
const RIVALS = [...ANSWERS, 'final_answer', 'gold', 'target', 'label', 'solution', 'completion', 'output']

/** "Select the best answer from these" is a request, so a statement needs SQL's capitals or its punctuation. */
const STATEMENT = /^\s*(?:--.*\n\s*|\/\*.*?\*\/\s*|```\w*\s*)*(?:select\b|with\s[^(]{1,200}\([\s\S]*\bselect\b)/i
const SYNTAX = /\bSELECT\b|[*=<>;_]|\w\(|\bfrom \w+(?:\s*$|\s+(?:where|join|order by|group by|limit)\b)/

const isQuery = (value: Value | undefined): boolean =>
  typeof value === 'string' && STATEMENT.test(value) && SYNTAX.test(value)

/** An empty list is a result too: that of a query that finds nothing. */
const isFilled = (value: Value | undefined): value is Value => Array.isArray(value) || !isBlank(value)

const isList = (value: Value | undefined): boolean =>
  Array.isArray(value) || (typeof value === 'string' && /^\s*\[/.test(value))

/** JSON text. A table's cell may hold that already, or else one bare value. */
function asRows(value: Value): string {
  if (typeof value !== 'string') return toText(value)
  // A list that is not JSON stays as typed, so that the verifier reports it.
  const isReady = /^\s*(?:[[{]|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:e[+-]?\d+)?\s*$|".*"\s*$)/i.test(value) || isQuery(value)
  return isReady ? value : JSON.stringify(value)
}

function layoutFor(prompt: string): Layout {
  const queries = QUERIES.filter((name) => name !== prompt)
  const queryOf = (get: Get): Value | undefined =>
    queries.map(get).find((value) => typeof value === 'string' && !isBlank(value))
  const has = (get: Get, names: string[]): boolean => names.some((name) => get(name) !== undefined)
  function fits(get: Get, { hasQueries }: FileFacts): boolean {
    if (has(get, PROMPTS.slice(0, PROMPTS.indexOf(prompt)))) return false
    if (hasQueries || queries.some((name) => isQuery(get(name)))) return true
    const hasBlankQuery = has(get, queries) && queryOf(get) === undefined
    if (hasBlankQuery && EXPECTED.some((name) => isList(get(name)))) return true
    if (has(get, RIVALS)) return false
    // A lone `prompt` needs no reference, so its other columns may be meant for a reward.
    if (prompt === 'prompt') return ['rows', 'expected_rows'].some((name) => isList(get(name)))
    if (queryOf(get) !== undefined) return prompt === 'question'
    return has(get, hasBlankQuery ? RESULTS : ['rows', 'expected_rows']) || RESULTS.some((name) => isList(get(name)))
  }
  return {
    name: 'SQL',
    needs: [prompt],
    fits,
    prompt,
    uses: ['reference'],
    keepsShape: true,
    reference(get) {
      const rows = EXPECTED.map(get).find(isFilled)
      return queryOf(get) ?? (rows === undefined ? undefined : asRows(rows))
    },
  }
}

export const SQL_LAYOUTS = PROMPTS.map(layoutFor)

const [PROMPT_NAMES, QUERY_NAMES, EXPECTED_NAMES] = [PROMPTS, QUERIES, EXPECTED].map(
  (names) => new Set(names.map(fold)),
)

/** Whether the row has an SQL query beside a prompt. */
export function holdsQuery(values: Values): boolean {
  const names = Object.keys(values)
  const query = names.find((name) => isQuery(values[name]) && QUERY_NAMES!.has(fold(name)))
  return query !== undefined && names.some((name) => name !== query && PROMPT_NAMES!.has(fold(name)))
}

export const mayHoldRows = (values: Values): boolean =>
  Object.keys(values).some((name) => EXPECTED_NAMES!.has(fold(name)))
