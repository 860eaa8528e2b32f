// What kind of answer a file's rows have, told from their columns and references.
import { parseJson } from '@rlvr/answers'
import { InputError, type Task } from '@rlvr/core'
import { isObject, questionOf } from '@rlvr/core/helpers'
import type { VerifierName } from '@rlvr/grading/verifiers'

export type Kind = Exclude<VerifierName, 'math'>

export interface Reading {
  kind: Kind
  reason: string
  /** Another kind that fits too. */
  rival?: Kind
}

/** The share of rows that must agree. A file may have a few odd ones. */
const MOST = 0.9
const MAX_LABELS = 80
/** A label is used by at least this many rows on average. */
const ROWS_PER_LABEL = 4

const shareOf = <T>(items: T[], test: (item: T) => boolean): number => items.filter(test).length / (items.length || 1)

const referencesOf = (tasks: Task[]): string[] => tasks.flatMap(({ reference }) => reference?.trim() || [])

/** The distinct references, commonest first. */
export function labelsOf(tasks: Task[]): string[] {
  const counts = new Map<string, number>()
  for (const text of referencesOf(tasks)) counts.set(text, (counts.get(text) ?? 0) + 1)
  return [...counts.keys()].sort((a, b) => counts.get(b)! - counts.get(a)! || (a < b ? -1 : 1))
}

const isQuery = (text: string): boolean => /^(?:select\b.+\bfrom\b|with\b.+\bas\s*\(.+\bselect\b)/is.test(text)
// A leading zero marks a code, such as a postcode, whose digits all count.
const isNumber = (text: string): boolean =>
  /^[-−+]?[$€£]?(?!0\d)(?:\d{1,3}(?:,\d{3})+|\d*)(?:\.\d+)?(?:e[-+]?\d+)?(?:\/\d+)?%?$/i.test(text) && /\d/.test(text)
/** Dates, times, versions and phone numbers would be worked out as arithmetic. */
const isCode = (text: string): boolean => /^\+?\(?\d+\)?(?:[-/.: ]\d+){2,}|^\d+:\d\d|^\d+-\d+$|^0\d/.test(text)
const isFormula = (text: string): boolean =>
  !isCode(text) &&
  (/\\[a-z]{2}/i.test(text) ||
    (/[\d^=+*]/.test(text) &&
      /^[\w\s+\-−*/^=<>(){}[\],.|!√π°%]+$/.test(text) &&
      !/[A-Z]\d|[A-Z]{2}/.test(text) &&
      !/[a-z]{3}/i.test(text.replace(/sqrt|sin|cos|tan|log|exp|abs/g, ''))))

const hasColumn = (tasks: Task[], ...names: string[]): boolean =>
  shareOf(tasks, ({ fields = {} }) => names.some((name) => (fields[name] ?? '') !== '')) >= 0.5

function byColumns(tasks: Task[]): Reading | undefined {
  if (hasColumn(tasks, 'test_list', 'test', 'tests', 'test_cases', 'unit_tests', 'input_output', 'public_test_cases'))
    return { kind: 'code', reason: 'The rows have tests, so programs are run against them.' }
  if (
    hasColumn(tasks, 'premises', 'premises-FOL', 'clauses') ||
    (hasColumn(tasks, 'constraints') && hasColumn(tasks, 'variables'))
  )
    return { kind: 'logic', reason: 'The rows have premises or constraints, so a solver checks the answers.' }
  if (hasColumn(tasks, 'options', 'choices')) return { kind: 'choice', reason: 'The rows have options to choose from.' }
  if (hasColumn(tasks, 'json_schema') || shareOf(tasks, ({ fields }) => isObject(fields?.schema)) >= 0.5)
    return { kind: 'json', reason: 'The rows have a JSON Schema.' }
  if (hasColumn(tasks, 'guidelines')) return { kind: 'text', reason: 'The rows have guidelines for the text.' }
  return undefined
}

function byReferences(tasks: Task[], references: string[]): Reading {
  const most = (test: (text: string) => boolean): boolean => shareOf(references, test) >= MOST
  const labels = labelsOf(tasks)
  const areLabels = labels.length <= Math.min(MAX_LABELS, Math.max(2, references.length / ROWS_PER_LABEL))
  const asLabels: Reading = { kind: 'label', reason: `The references are ${labels.length} labels.` }

  if (most((text) => isObject(parseJson(text)) || Array.isArray(parseJson(text)))) {
    // A list of numbers may be an interval or a vector, and one of texts may give several accepted answers.
    const rival = most((text) => /^\[[-\d\s.,]*\]$/.test(text))
      ? 'expression'
      : most((text) => /^\[\s*"/.test(text))
        ? 'text'
        : undefined
    return { kind: 'json', reason: 'The references are JSON, compared field by field.', rival }
  }
  const listsOptions = (task: Task): boolean => /(?:^|\s)\(?B[.):]\s/.test(questionOf(task))
  if (most((text) => /^\(?[A-J]\)?$/.test(text)) && shareOf(tasks, listsOptions) >= 0.5)
    return { kind: 'choice', reason: "The references are letters of the prompts' options." }
  if (most(isNumber)) {
    const reason = 'The references are numbers. An answer must be worked out: 76 - 25 does not count as 51.'
    if (!areLabels || labels.length > 12) return { kind: 'number', reason }
    const isArithmetic = shareOf(tasks, (task) => /\d\D+\d/.test(questionOf(task))) >= 0.5
    return isArithmetic ? { kind: 'number', reason, rival: 'label' } : { ...asLabels, rival: 'number' }
  }
  if (areLabels && most((text) => text.length <= 60)) return asLabels
  const mathematical = shareOf(references, (text) => isNumber(text) || isFormula(text))
  if (mathematical >= 0.75) {
    const reason = 'The references are mathematical expressions, compared by value.'
    return { kind: 'expression', reason, ...(mathematical < MOST && { rival: 'text' }) }
  }
  const structured = shareOf(references, (text) => isObject(parseJson(text)))
  const rival = mathematical >= 0.25 ? 'expression' : structured >= 0.25 ? 'json' : undefined
  return { kind: 'text', reason: 'The references are text, compared word for word.', rival }
}

/** `hasDatabase` says that the user has named one for the verifier. Undefined if the rows give nothing to check against. */
export function readKind(tasks: Task[], hasDatabase: boolean): Reading | undefined {
  const references = referencesOf(tasks)
  const hasQueries = references.some(isQuery)
  if (hasDatabase || (hasQueries && hasColumn(tasks, 'database', 'db_path', 'db')))
    return { kind: 'sql', reason: 'There is a database, so queries are run and their results compared.' }
  return byColumns(tasks) ?? (references.length > 0 ? byReferences(tasks, references) : undefined)
}

/** Compared as text, a correct query in other words would count as wrong. */
export function refuseQueries(tasks: Task[]): void {
  const references = referencesOf(tasks)
  const isOfSql = (text: string): boolean => isQuery(text) || Array.isArray(parseJson(text))
  if (!references.some(isQuery) || shareOf(references, isOfSql) < 0.5) return
  throw new InputError(
    'The references are SQL queries, which are checked by running them. Name the SQLite file with ' +
      '--set verifier.database=FILE, or compare them as text with --verifier text.',
  )
}
