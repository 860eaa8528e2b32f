// Streams one file as tasks, and tells good rows from bad ones.
import { InputError, type PluginContext, type Task } from '@rlvr/core'
import { faultOf, guessIn, unseenIn } from './faults.js'
import { BadRow, type FormatOptions, isValues, type Row, type Values } from './formats/rows.js'
import { identify, keyOf, promptText, spellId } from './identity.js'
import { Columns, checkMapping, fold, isTemplate, namesIn, quoted } from './layouts/columns.js'
import { isKnownColumn } from './layouts/known.js'
import { ROLES } from './layouts/layout.js'
import { describe, type Mapper, type Recipe } from './layouts/mapper.js'
import { DEFAULT_DISTINCT_BY, type ReadOptions } from './options.js'
import { openRows } from './survey.js'

export type Log = Pick<PluginContext['log'], 'info' | 'warn'>

export interface DataFile {
  path: string
  /** What to call it in messages. */
  label: string
}

export interface Mapped {
  task: Task
  recipe: Recipe
  /** The hash of its problem, which duplicates share. */
  key: number
  /** Its id, as a number. */
  id: number
  /** Its whole prompt. */
  text: string
}

export type TaskRow = { row: Row; mapped: Mapped; problem?: undefined } | { row: Row; problem: string }

export interface OpenFile {
  /** Which layout was recognised. */
  layout: string
  rows: AsyncGenerator<TaskRow>
  /** The task of a row that is read again. */
  remap(values: Values): Mapped
}

const INSPECTED_PROMPTS = 10_000

export const placeOf = (label: string, { unit, line }: Pick<Row, 'unit' | 'line'>): string =>
  `${label}, ${unit} ${line}`

export function formatOptions({ label }: DataFile, options: ReadOptions, log: Log): FormatOptions {
  const mapped = new Set(
    ROLES.flatMap((role) => (typeof options[role] === 'string' ? namesIn(options[role]) : [])).map(fold),
  )
  const said = new Set<string>()
  return {
    label,
    encoding: options.encoding,
    delimiter: options.delimiter,
    sheet: options.sheet,
    isKnown: (column) => isKnownColumn(column) || mapped.has(fold(column)),
    warn(topic, text) {
      if (!said.has(topic)) log.warn(`${label}: ${text}`)
      said.add(topic)
    },
  }
}

function mapValuesWith(mapper: Mapper, values: Values, distinctBy: readonly string[] = DEFAULT_DISTINCT_BY): Mapped {
  const { task, recipe } = mapper.map(values)
  const text = promptText(task)
  const key = keyOf(text, task, distinctBy)
  const id = identify(task, key)
  task.id = spellId(id)
  // A file that we wrote carries the id, which is no column of the user's.
  if (task.fields?.id === task.id) delete task.fields.id
  return { task, recipe, key, id, text }
}

export function mapRow(mapper: Mapper, row: Row, distinctBy?: readonly string[]): TaskRow {
  if (row.values instanceof BadRow) return { row, problem: row.values.message }
  try {
    return { row, mapped: mapValuesWith(mapper, row.values, distinctBy) }
  } catch (error) {
    if (error instanceof BadRow) return { row, problem: error.message }
    throw error
  }
}

export async function openTasks(file: DataFile, options: ReadOptions, log: Log): Promise<OpenFile> {
  const format = formatOptions(file, options, log)
  const {
    rows: source,
    mapper,
    checked: sample,
  } = await openRows(file.path, options, format, [], (head, mapper) => checkSample(head, mapper, options, format))
  const referenced = sample.filter(({ task }) => task.reference !== undefined)
  const needsReference = options.reference !== false && referenced.length > 0 && referenced.length * 2 >= sample.length

  // Characters that do not show come from how a file was made, so its start is enough to look at.
  let promptsToInspect = INSPECTED_PROMPTS
  function inspect({ unit, line }: Row, { task, text, recipe }: Mapped): string | undefined {
    const lacksReference = task.reference === undefined && !recipe.layout?.checksItself
    const problem = faultOf(task, task.prompt.length > 0 ? text : '')
    if (problem || (lacksReference && needsReference)) return problem ?? 'it has no reference'
    const remark = (topic: string, what: string | undefined): void => {
      if (what) format.warn(topic, `${unit} ${line} ${what}.`)
    }
    remark('guess', guessIn(task))
    if (recipe.answers !== 'reply') remark('unseen', unseenIn(task.reference))
    if (lacksReference && recipe.sources.reference)
      remark('unreferenced', 'has no reference, like most rows. They are kept')
    const unseen = promptsToInspect-- > 0 && unseenIn(text)
    if (unseen) {
      promptsToInspect = 0
      log.info(`${file.label}: ${unit} ${line} ${unseen}.`)
    }
    return undefined
  }

  async function* rows(): AsyncGenerator<TaskRow> {
    for await (const row of source) {
      const result = mapRow(mapper, row, options.distinctBy)
      const problem = result.problem === undefined && inspect(row, result.mapped)
      yield problem ? { row, problem } : result
    }
  }
  const [first] = referenced.length > 0 ? referenced : sample
  return {
    layout: first ? describe(first.recipe, options, first.task) : 'none',
    rows: rows(),
    remap: (values) => mapValuesWith(mapper, values, options.distinctBy),
  }
}

/** The first rows' tasks. Throws where the fault is the file's or the mapping's, and not one row's. */
function checkSample(head: Row[], mapper: Mapper, options: ReadOptions, { label, warn }: FormatOptions): Mapped[] {
  const records = head.flatMap(({ values }) => (values instanceof BadRow ? [] : [values]))
  if (records.length === 0) return []
  const names = records.flatMap((values) =>
    Object.keys(isValues(values.fields) ? { ...values, ...values.fields } : values),
  )
  const columns = new Columns([...new Set(names)])
  for (const role of ROLES) {
    const given = options[role]
    if (typeof given === 'string' && (role !== 'domain' || isTemplate(given))) checkMapping(role, given, columns, label)
  }
  const sample = head
    .map((row) => mapRow(mapper, row))
    .flatMap((result) => (result.problem === undefined ? [result.mapped] : []))
  const recipes = [...new Set(sample.map(({ recipe }) => recipe))]
  if (recipes.length === 0) return []
  if (!recipes.some(({ sources }) => sources.prompt)) throw mapper.ambiguous('prompt', [], columns)
  if (options.reference !== false && !recipes.some(({ sources }) => sources.reference)) {
    const unused = recipes[0]!.rest.filter((name) => fold(name) !== 'id')
    // TRL's prompt-only layout hands its other columns to the reward. Elsewhere one of them is likely the answer.
    if (unused.length > 0 && columns.all('prompt').length === 0) throw mapper.ambiguous('reference', [], columns)
    const cure = 'Name its column in the option "reference", or set that to false if the verifier needs none.'
    warn('reference', `no column is known to hold the reference. Its columns are ${quoted(columns.names)}. ${cure}`)
  }
  if (typeof options.reference === 'string' && sample.every(({ task }) => task.reference === undefined)) {
    throw new InputError(
      `${label}: "${options.reference}", which the option "reference" names, is empty in its first rows. Check the name.`,
    )
  }
  return sample.filter(({ task }) => task.prompt.length > 0)
}
