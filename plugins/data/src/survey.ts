// What only a file's rows taken together can tell about how to read each of them.

import { InputError, isInputError } from '@rlvr/core'
import { toUtf8 } from '@rlvr/text'
import { readRows } from './formats/index.js'
import { readLines } from './formats/json.js'
import { type FormatOptions, isValues, peek, type Row, type Values, withoutBad } from './formats/rows.js'
import { hasIndex, numberingsOf } from './layouts/choices.js'
import { Columns, checkMapping, fold, isTemplate, namesIn } from './layouts/columns.js'
import { decimalMarkOf } from './layouts/decimals.js'
import { isKnownColumn } from './layouts/known.js'
import { type FileFacts, type Numbering, ROLES } from './layouts/layout.js'
import { type Mapped, Mapper } from './layouts/mapper.js'
import { partsOf } from './layouts/parts.js'
import { holdsQuery, mayHoldRows } from './layouts/sql.js'
import { type Log, quoted } from './messages.js'
import { DEFAULT_DISTINCT_BY, type ReadOptions } from './options.js'
import type { DataFile } from './source-files.js'

/** How many rows settle most things, and how many are searched for what those leave open. */
const SAMPLE_ROWS = 100
const SEARCHED_ROWS = 20_000

const valuesOf = (rows: Row[]): Values[] => withoutBad(rows.map(({ values }) => values))
const mapAll = (mapper: Mapper, rows: Values[]): Mapped[] => withoutBad(rows.map((values) => mapper.map(values)))

class Survey {
  private readonly sample: Values[]

  constructor(
    private readonly path: string,
    private readonly head: Row[],
    private readonly options: ReadOptions,
    private readonly format: FormatOptions,
  ) {
    this.sample = valuesOf(head)
  }

  /** The sample, and the rows after it up to the first that `settles` the matter. */
  private async searched(settles: (values: Values) => boolean): Promise<Values[]> {
    if (this.head.length < SAMPLE_ROWS || this.sample.some(settles)) return this.sample
    let left = SEARCHED_ROWS
    try {
      for await (const row of readRows(this.path, { ...this.format, warn() {} })) {
        const found = valuesOf([row]).filter(settles)
        if (found.length > 0 || --left === 0) return [...this.sample, ...found]
      }
    } catch (error) {
      // The reading proper meets the same fault, and reports it in its place.
      if (!isInputError(error)) throw error
    }
    return this.sample
  }

  /** One SQL query anywhere in a file makes the other rows' answers expected rows. */
  private async hasQueries(): Promise<boolean> {
    return (this.sample.some(mayHoldRows) ? await this.searched(holdsQuery) : this.sample).some(holdsQuery)
  }

  /** The numbering that most rows allow. */
  private async numbering(): Promise<Numbering | undefined> {
    const getterOf = (values: Values) => {
      const columns = new Columns(Object.keys(values))
      return (path: string) => columns.get(values, path)
    }
    const allowedBy = (values: Values): Numbering[] | undefined => numberingsOf(getterOf(values))
    const numbered = this.sample.map(allowedBy).filter((allowed) => allowed !== undefined)
    // Among answers in words, a number is an option's text.
    if (numbered.length * 2 <= this.sample.length)
      return numbered.every((allowed) => allowed.includes('text')) ? 'text' : undefined
    const settles = (values: Values): boolean => allowedBy(values)?.filter((how) => how !== 'text').length === 1
    const votes = (await this.searched(settles)).flatMap((values) => allowedBy(values) ?? [])
    const count = (how: Numbering): number => votes.filter((vote) => vote === how).length
    const [best] = [...new Set(votes)].sort((a, b) => count(b) - count(a))
    if (best !== 0 || count(0) !== count(1)) return best
    const fix = 'If 1 is the first option, add --set data.optionsFrom=1'
    if (this.options.ambiguous !== 'guess' && !this.sample.map(getterOf).some(hasIndex)) {
      throw new InputError(
        `${this.format.label}: its answers may count the options from 0 or from 1. ${fix}, and otherwise --set data.optionsFrom=0.`,
      )
    }
    this.format.warn('numbering', `its answers are read as positions counted from 0. ${fix}.`)
    return best
  }

  private async decimal(mapper: Mapper): Promise<'.' | ','> {
    const { delimiter } = this.head[0]!
    const referencesOf = (rows: Values[]): string[] => mapAll(mapper, rows).flatMap(({ task }) => task.reference ?? [])
    const hasComma = (values: Values): boolean => referencesOf([values]).some((text) => /\d,\d/.test(text))
    const mark = decimalMarkOf(referencesOf(delimiter === ';' ? await this.searched(hasComma) : this.sample), delimiter)
    if (typeof mark === 'string') return mark
    throw new InputError(
      `${this.format.label}: the reference ${mark.unclear} may or may not have a decimal comma. ` +
        'If it has, add --set data.decimal=, and otherwise --set data.decimal=. to keep it as typed.',
    )
  }

  private parts(mapped: Mapped[]): string[] {
    const { label, warn } = this.format
    const { layout, sources, rest } = mapped[0]!.reading
    // Other layouts belong to one data set each, and know all of its columns.
    if (layout && !/^(?:multiple choice|prompt\/reference)$/.test(layout.name)) return []
    const shown = this.options.distinctBy ?? DEFAULT_DISTINCT_BY
    const tasks = mapped
      .map(({ task }) => task)
      .filter(
        ({ prompt, fields }) =>
          prompt.length > 0 &&
          !Object.keys(fields ?? {}).some((name) => /^(?:unit_)?tests?(?:_list|_cases)?$/.test(name)),
      )
    const question = typeof sources.prompt === 'string' ? sources.prompt : layout?.needs[0]
    const { joined, missing, unread } = partsOf(
      tasks,
      rest.filter((name) => !shown.includes(name) && name !== question),
      fold(question ?? '') === 'prompt',
    )
    const fix = (column: string): string =>
      `To show it to the model, add --set ${JSON.stringify(`data.context=${column}`)}. To leave it out, add --set data.joinColumns=false.`
    if (missing)
      throw new InputError(
        `${label}: the column "${missing[0]}" seems to be part of the question, since ${missing[1]}. ${fix(missing[0])}`,
      )
    if (unread.length > 0) warn('unread', `the prompt leaves out ${quoted(unread)}. ${fix(unread[0]!)}`)
    return joined
  }

  async mapper(reserved: readonly string[]): Promise<Mapper> {
    const { options, sample } = this
    const { shownTests, joinColumns: joins = true } = options
    const facts: FileFacts = { shownTests, joins, hasQueries: await this.hasQueries() }
    const mapper = new Mapper(this.format.label, options, reserved, facts)
    const mapped = mapAll(mapper, sample)
    if (mapped.length === 0) return mapper
    const layouts = mapped.map(({ reading }) => reading.layout?.name)
    if (layouts.includes('multiple choice')) facts.numbering = options.optionsFrom ?? (await this.numbering())
    facts.decimal = options.decimal ?? (layouts.includes('SQL') ? '.' : await this.decimal(mapper))
    // A prompt or a context that the user wrote holds all that they want the model to see.
    const isWritten = options.prompt !== undefined || options.context !== undefined
    // Rows that hold their responses are only graded.
    if (joins && !isWritten && reserved.length === 0) facts.parts = this.parts(mapped)
    return mapper
  }

  /** The sample's tasks. Throws where the fault is the file's or the mapping's, and not one row's. */
  check(mapper: Mapper): Mapped[] {
    const { options, sample } = this
    const { label, warn } = this.format
    if (sample.length === 0) return []
    const names = sample.flatMap((values) =>
      Object.keys(isValues(values.fields) ? { ...values, ...values.fields } : values),
    )
    const columns = new Columns([...new Set(names)])
    for (const role of ROLES) {
      const given = options[role]
      if (typeof given === 'string' && (role !== 'domain' || isTemplate(given)))
        checkMapping(role, given, columns, label)
    }
    const mapped = mapAll(mapper, sample)
    if (mapped.length === 0) return []
    if (!mapped.some(({ reading }) => reading.sources.prompt)) throw mapper.ambiguous('prompt', [], columns)
    if (options.reference !== false && !mapped.some(({ reading }) => reading.sources.reference)) {
      const unused = mapped[0]!.reading.rest.filter((name) => fold(name) !== 'id')
      // TRL's prompt-only layout hands its other columns to the reward. Elsewhere one of them is likely the answer.
      if (unused.length > 0 && columns.all('prompt').length === 0) throw mapper.ambiguous('reference', [], columns)
      const fix = 'Name its column in the option "reference", or set that to false if the verifier needs none.'
      warn('reference', `no column is known to hold the reference. Its columns are ${quoted(columns.names)}. ${fix}`)
    }
    if (typeof options.reference === 'string' && mapped.every(({ task }) => task.reference === undefined)) {
      throw new InputError(
        `${label}: "${options.reference}", which the option "reference" names, is empty in its first rows. Check the name.`,
      )
    }
    return mapped.filter(({ task }) => task.prompt.length > 0)
  }
}

function formatOptions(label: string, options: ReadOptions, log: Log): FormatOptions {
  const mapped = new Set(
    ROLES.flatMap((role) => (typeof options[role] === 'string' ? namesIn(options[role]) : [])).map(fold),
  )
  const said = new Set<string>()
  return {
    ...options,
    label,
    isKnown: (column) => isKnownColumn(column) || mapped.has(fold(column)),
    warn(topic, text) {
      if (!said.has(topic)) log.warn(`${label}: ${text}`)
      said.add(topic)
    },
  }
}

export interface OpenFile {
  rows: AsyncIterable<Row>
  mapper: Mapper
  format: FormatOptions
  /** The first rows' tasks. */
  sample: Mapped[]
}

/** JSON Lines on stdin. No row waits for later ones, so what a file's other rows would settle is left to the options. */
export function openInput(
  options: ReadOptions,
  log: Log,
  reserved: readonly string[],
): Pick<OpenFile, 'rows' | 'mapper' | 'format'> {
  const format = formatOptions('stdin', options, log)
  const { shownTests, optionsFrom: numbering, decimal } = options
  const mapper = new Mapper(format.label, options, reserved, { shownTests, numbering, decimal })
  return { rows: readLines(toUtf8(process.stdin, format), format), mapper, format }
}

/** A file's rows, and the mapper that suits them. `reserved` columns fill no role, and with any, nothing is checked. */
export async function openFile(
  { path, label, format: stated }: DataFile,
  options: ReadOptions,
  log: Log,
  reserved: readonly string[] = [],
): Promise<OpenFile> {
  const format = formatOptions(label, { ...stated, ...options }, log)
  const [head, rows] = await peek(readRows(path, format), SAMPLE_ROWS)
  try {
    const survey = new Survey(path, head, options, format)
    const mapper = await survey.mapper(reserved)
    return { rows, mapper, format, sample: reserved.length > 0 ? [] : survey.check(mapper) }
  } catch (error) {
    await rows.return(undefined)
    throw error
  }
}
