// Turns rows into tasks: recognises the layout, and lays the user's mapping over it.
import { InputError, type Json, type Message, type Task } from '@rlvr/core'
import { BadRow, isValues, orBadRow, toJson, toText, type Value, type Values } from '../formats/rows.js'
import { identify, keyOf, promptText, spellId } from '../identity.js'
import { quoted } from '../messages.js'
import type { ReadOptions } from '../options.js'
import { boxedAnswer, markedAnswer } from './answers.js'
import { toMessages } from './chat.js'
import { asLines, Columns, fill, fold, isBlank, isTemplate } from './columns.js'
import { withPoint } from './decimals.js'
import { LAYOUTS, REPLY_COLUMNS, USUAL_COLUMNS } from './known.js'
import { type FileFacts, type Get, type Layout, paragraphs, ROLES, type Role, type Source } from './layout.js'
import { SQL_LAYOUTS } from './sql.js'

/** How rows with one set of columns and one layout become tasks. */
export interface Reading {
  layout: Layout | undefined
  sources: Partial<Record<Role, Source>>
  /** Columns that could fill the same role as the chosen one. */
  rivals: [role: Role, chosen: string, others: string[]][]
  /** The columns that go into `fields`. */
  rest: string[]
  /** What the reference's column holds: a short answer, perhaps a worked solution, or a whole reply. */
  answers: 'plain' | 'worked' | 'solution' | 'reply'
}

export interface Mapped {
  task: Task
  reading: Reading
  /** The hash of its problem, which duplicates share. */
  key: number
  /** Its id, as a number. */
  id: number
  /** Its whole prompt. */
  text: string
}

interface Shape {
  columns: Columns
  candidates: Layout[]
  readings: Map<Layout | undefined, Reading>
}

const MAX_SHAPES = 1000
const REPLIES = REPLY_COLUMNS.map(fold)

export class Mapper {
  private readonly shapes = new Map<string, Shape>()

  /** `reserved` columns never fill a role. */
  constructor(
    private readonly label: string,
    private readonly options: ReadOptions,
    private readonly reserved: readonly string[] = [],
    private readonly file: FileFacts = {},
  ) {}

  /** The task's prompt may be empty. */
  map(values: Values | BadRow): Mapped | BadRow {
    return values instanceof BadRow ? values : orBadRow(() => this.taskOf(values))
  }

  private taskOf(given: Values): Mapped {
    const row = isValues(given.fields) ? flattened(given, given.fields) : given
    const { columns, candidates, readings } = this.shapeOf(Object.keys(row))
    const get: Get = (path) => columns.get(row, path)
    const layout = candidates.find(({ fits }) => fits?.(get, this.file) ?? true)
    if (!readings.has(layout)) readings.set(layout, this.plan(columns, layout))
    const reading = readings.get(layout)!
    const read = (role: Role): Value | undefined => {
      const source = reading.sources[role]
      return typeof source === 'string' ? get(source) : (source?.(get, this.file) as Value | undefined)
    }
    for (const [role, chosen, others] of reading.rivals) {
      const differing = others.filter((other) => !isBlank(row[other]) && asLines(row[other]) !== asLines(row[chosen]))
      if (differing.length > 0) throw this.ambiguous(role, [chosen, ...differing], columns)
    }

    const task: Task = { id: '', prompt: promptOf(read('prompt')) }
    const context = paragraphs(asLines(read('context'), '\n\n'), ...(this.file.parts ?? []).map(get))
    if (context) task.context = context
    const expected = read('reference')
    const whole = layout?.keepsShape && Array.isArray(expected) ? toText(expected) : answerOf(expected)
    const short = whole === undefined ? undefined : shorten(whole, reading.answers)
    const pointed = whole !== undefined && this.file.decimal === ',' ? withPoint(short ?? whole) : undefined
    if (whole !== undefined) task.reference = pointed ?? short ?? whole
    const domain = asLines(read('domain')).trim()
    if (domain) task.domain = domain

    const fields = reading.rest.map((name): [string, Json] => {
      const value = toJson(row[name]!)
      // A reply that is a bare number stays as typed, like a reference.
      return [name, typeof value === 'number' && this.reserved.includes(name) ? toText(row[name]!) : value]
    })
    for (const [name, value] of Object.entries(layout?.fields?.(get) ?? {})) fields.push([name, toJson(value)])
    if (pointed) fields.push(['decimal', ','])
    // A reference of several values is JSON text. Verifiers may prefer the values themselves.
    const [column] = typeof reading.sources.reference === 'string' ? columns.all(reading.sources.reference) : []
    if (
      column &&
      column !== 'reference' &&
      reading.answers !== 'reply' &&
      (Array.isArray(row[column]) || isValues(row[column]))
    ) {
      fields.push([column, toJson(row[column])])
    }
    const isReply =
      short !== undefined || reading.answers === 'reply' || (reading.answers === 'solution' && /\s/.test(whole ?? ''))
    const completion =
      answerOf(read('completion')) ?? (isReply && this.options.completion !== false ? whole : undefined)
    if (completion !== undefined) fields.push(['completion', completion])
    if (fields.length > 0) task.fields = Object.fromEntries(fields)

    const text = promptText(task)
    const key = keyOf(text, task, this.options.distinctBy)
    const id = identify(task, key)
    task.id = spellId(id)
    // A file that we wrote carries the id, which is no column of the user's.
    if (task.fields?.id === task.id) delete task.fields.id
    return { task, reading, key, id, text }
  }

  ambiguous(role: Role, candidates: string[], { names }: Columns): InputError {
    const problem =
      candidates.length > 0
        ? `any of ${quoted(candidates)} could be the ${role}`
        : `no column is known to hold the ${role}`
    const none = role === 'reference' && candidates.length === 0 ? ' If the verifier needs none, set it to false.' : ''
    return new InputError(
      `${this.label}: ${problem}. Its columns are ${quoted(names)}. ` +
        `Name a column or give a template in the option "${role}", as in --set data.${role}=COLUMN.${none}`,
    )
  }

  private shapeOf(names: string[]): Shape {
    const key = names.join('\0')
    let shape = this.shapes.get(key)
    if (!shape) {
      if (this.shapes.size >= MAX_SHAPES) this.shapes.clear()
      const columns = new Columns(names)
      const layouts = this.options.sql === false ? LAYOUTS : [...SQL_LAYOUTS, ...LAYOUTS]
      const candidates = layouts.filter(({ needs }) => needs.every((name) => columns.all(name).length > 0))
      shape = { columns, candidates, readings: new Map() }
      this.shapes.set(key, shape)
    }
    return shape
  }

  private plan(columns: Columns, layout: Layout | undefined): Reading {
    const sources: Reading['sources'] = {}
    const rivals: Reading['rivals'] = []
    const taken = new Set(this.options.prompt === undefined ? layout?.uses?.flatMap((name) => columns.all(name)) : [])
    const take = (role: Role, source: Source): void => {
      sources[role] = source
      if (typeof source === 'string') for (const name of columns.all(source).slice(0, 1)) taken.add(name)
    }
    for (const role of ROLES) {
      const given = this.options[role]
      if (typeof given !== 'string') continue
      if (isTemplate(given)) take(role, (get) => fill(given, get))
      else take(role, role === 'domain' && columns.root(given) === undefined ? () => given : given)
    }
    // A prompt that the user wrote already holds all that they want the model to see.
    const isOpen = (role: Role): boolean =>
      this.options[role] === undefined && !(role === 'context' && isTemplate(String(this.options.prompt ?? '')))
    for (const role of ROLES.filter(isOpen)) {
      const own = layout?.[role]
      const free = (tier: string[]): string[] =>
        tier.flatMap((name) => columns.all(name)).filter((name) => !taken.has(name) && !this.reserved.includes(name))
      const [chosen, ...others] = own ? [] : (USUAL_COLUMNS[role].map(free).find((names) => names.length > 0) ?? [])
      // A lone `a` is the answer to a `q`, and otherwise anything.
      const isStray = role === 'reference' && fold(chosen ?? '') === 'a' && fold(String(sources.prompt)) !== 'q'
      if (own ?? (chosen && !isStray)) take(role, own ?? chosen!)
      if (others.length > 0) rivals.push([role, chosen!, others])
    }
    const rest = columns.names.filter((name) => !taken.has(name)).sort()
    return { layout, sources, rivals, rest, answers: answersIn(sources.reference, layout) }
  }
}

/** Our own output keeps the other columns under `fields`, the user's own `id` among them. */
function flattened({ fields: _, ...outer }: Values, nested: Values): Values {
  return { ...nested, ...outer, ...('id' in nested && { id: nested.id! }) }
}

function answersIn(source: Source | undefined, layout: Layout | undefined): Reading['answers'] {
  const column = typeof source === 'string' ? fold(source) : 'reference'
  if (layout?.isSupervised || REPLIES.includes(column)) return 'reply'
  return column === 'reference' ? 'plain' : column.includes('solution') ? 'solution' : 'worked'
}

function shorten(whole: string, answers: Reading['answers']): string | undefined {
  if (answers === 'plain' || answers === 'reply') return undefined
  return markedAnswer(whole) ?? (answers === 'solution' ? boxedAnswer(whole) : undefined)
}

function promptOf(value: Value | undefined): string | Message[] {
  const messages = toMessages(value)
  if (messages) return messages
  if (isValues(value) || (Array.isArray(value) && value.some(isValues))) {
    throw new BadRow('its prompt is neither text nor a list of messages with "role" and "content"')
  }
  return asLines(value)
}

function answerOf(value: Value | undefined): string | undefined {
  if (isBlank(value)) return undefined
  if (typeof value === 'string') return value
  const reply = toMessages(value)?.at(-1)
  if (reply) return answerOf(reply.content)
  return Array.isArray(value) && value.length === 1 ? answerOf(value[0]) : toText(value)
}

/** Such as `question/answer (prompt from "Question", reference from "Answer")`. */
export function describe({ task, reading: { layout, sources } }: Mapped, options: ReadOptions): string {
  const column = (role: Role): string | undefined => (typeof sources[role] === 'string' ? sources[role] : undefined)
  const pair = [column('prompt'), column('reference') ?? 'no reference'].join('/').toLowerCase()
  const { completion } = task.fields ?? {}
  const name =
    typeof options.prompt === 'string' || typeof options.reference === 'string'
      ? 'your mapping'
      : (layout?.name ??
        (/^prompt\/(completion|chosen|no reference)$/.test(pair) || Array.isArray(task.prompt)
          ? `TRL, ${pair}`
          : typeof completion === 'string' && markedAnswer(completion) === task.reference && task.reference
            ? `GSM8K, ${pair}`
            : pair))
  const parts = ROLES.flatMap((role) => (column(role) ? `${role} from "${column(role)}"` : []))
  return parts.length > 0 ? `${name} (${parts.join(', ')})` : name
}
