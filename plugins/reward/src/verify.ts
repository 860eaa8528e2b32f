// `rlvr verify`: grades a file of replies exactly as training would.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import {
  type Command,
  type CommandContext,
  type Entry,
  type Host,
  InputError,
  isInputError,
  type Json,
  Kernel,
  type Plan,
  type ServiceKind,
  suggest,
  type Task,
  textEpisode,
  type Verdict,
} from '@rlvr/core'
import { verifierEntry } from '@rlvr/core/helpers'
import { pMapIterable } from 'p-map'

export interface RowVerdict extends Verdict {
  /** The row's line in the file. */
  line: number
  /** What the extractor found. */
  answer: string | null
  reference: string | null
}

export interface VerifyOptions {
  /** Demands the extractor's format, as training does. */
  strict?: boolean
  host?: Partial<Host>
}

type Row = { line: number; task: Task }

const SHORT_NAMES = ['math', 'text', 'code', 'logic', 'sql']
const ROWS_IN_FLIGHT = 256
const READER: Entry = { use: '@rlvr/plugin-data#reader', id: 'reader' }

/** The entries of a plan for `verifyRows`. `verifier` is a short name, a package or a file. */
export const verifyEntries = (verifier: string): Entry[] => [
  READER,
  { use: verifier === 'code' ? '@rlvr/plugin-verifier-code#extractor' : '@rlvr/plugin-extract', id: 'extractor' },
  verifierEntry(verifier),
  { use: '@rlvr/plugin-reward', id: 'reward' },
]

/** One verdict for each row of `file`, in order, as they come. A malformed row throws once those before it are out. */
export async function* verifyRows(plan: Plan, file: string, options: VerifyOptions = {}): AsyncGenerator<RowVerdict> {
  const kernel = new Kernel(plan, options.host)
  try {
    const reader = (await kernel.get('reader' as ServiceKind)) as unknown as { read(file: string): AsyncIterable<Row> }
    const grader = await kernel.get('grader')
    const grade = async ({ line, task: row }: Row): Promise<RowVerdict> => {
      const { response, ...fields } = row.fields ?? {}
      const task = { ...row, fields }
      const episode = textEpisode(task, replyOf(response, `${file}, line ${line}`, Object.keys(fields)))
      const { answer, verdict } = await grader.grade(task, episode, { lenient: !options.strict })
      if (!verdict) throw new InputError('The config has no verifier. Add one, or name one instead of the config.')
      return { line, ...verdict, answer, reference: task.reference ?? null }
    }
    for await (const row of pMapIterable(reader.read(file), grade, { concurrency: ROWS_IN_FLIGHT })) {
      kernel.host.signal.throwIfAborted()
      yield row
    }
  } finally {
    await kernel.close()
  }
}

function replyOf(response: Json | undefined, place: string, columns: string[]): string {
  if (response === undefined) {
    const near = columns.filter((name) => /resp|reply|completion|output|generat|pred/i.test(name))
    const hint = near.length > 0 ? ` If "${near[0]}" holds it, rename that.` : ''
    throw new InputError(`${place}: the row has no "response". Add the model's whole reply under that name.${hint}`)
  }
  if (response !== null && typeof response !== 'object') return String(response)
  const last = (Array.isArray(response) ? response.at(-1) : response) as { content?: Json } | null | undefined
  if (typeof last?.content === 'string') return last.content
  if (Array.isArray(response) && response.length === 1 && typeof last === 'string') return last
  const found = Array.isArray(response) ? `a list of ${response.length}` : response === null ? 'null' : 'an object'
  throw new InputError(`${place}: "response" is ${found}. Give each row one reply, as text.`)
}

async function planFor(name: string, { plan, flags }: CommandContext): Promise<Plan> {
  const extra = flags.format === undefined ? [] : [{ id: 'extractor', options: { format: flags.format } }]
  if (/\.(json|ya?ml)$|\.config\.m?[jt]s$/i.test(name)) return plan(name, [READER, ...extra])
  if (/\.(jsonl|csv|tsv|parquet)$/i.test(name)) {
    throw new InputError(`"${name}" looks like the rows. The verifier comes first, as in: rlvr verify math ${name}`)
  }
  const isFolder = /^\w[^:]*$/.test(name) && !SHORT_NAMES.includes(name) && existsSync(join(name, 'package.json'))
  const resolved = await plan({ plugins: verifyEntries(isFolder ? `./${name}` : name) }, extra).catch(
    (error: unknown) => {
      throw isInputError(error) ? explain(name, error) : error
    },
  )
  const { plugin } = resolved.stages[0]!.instances.find(({ id }) => id === 'verifier')!
  if (!plugin.provides?.includes('verifier')) throw notAVerifier(name)
  return resolved
}

const notAVerifier = (name: string): InputError =>
  new InputError(`"${name}" is not a verifier. Export defineVerifier({ name, verify }), or a plugin that provides one.`)

/** The loader's messages speak of presets and entries, which the user of this command never wrote. */
function explain(name: string, error: InputError): InputError {
  if (error.message.includes('needs a plugin')) return notAVerifier(name)
  if (error.message.startsWith(`Cannot find "@rlvr/plugin-verifier-${name}"`)) {
    return new InputError(`The ${name} verifier is not installed. Install @rlvr/plugin-verifier-${name}.`)
  }
  if (!error.message.startsWith(`Cannot find "${name}"`)) return error
  return new InputError(
    `There is no verifier "${name}".${suggest(name, SHORT_NAMES)} ` +
      'Give math, text, code, logic, sql, an installed package, or a path such as ./verifier.ts.',
  )
}

const brief = (text: string): string => JSON.stringify(text.length > 60 ? `${text.slice(0, 59)}…` : text)

function lineOf({ line, verdict, score, reason, answer, reference }: RowVerdict): string {
  const got = answer === null ? '' : `  answer ${brief(answer)}`
  const wanted = reference === null || verdict === 'accepted' ? '' : `  reference ${brief(reference)}`
  const head = `${String(line).padStart(5)}  ${verdict.padEnd(10)}  ${score?.toFixed(2) ?? '   -'}`
  return `${head}  ${reason.replace(/\s+/g, ' ')}${got}${wanted}`
}

export const verifyCommand: Command = {
  description:
    'Run a verifier (math, text, code, logic, sql, a package, a file or a config) on rows that each hold a "response"',
  usage: '<verifier> <rows>',
  flags: {
    '--format <name>': 'demand this answer format, such as boxed, tags or hashes (the default is lenient)',
    '--strict': "demand the extractor's own format, as training does",
  },
  async run(ctx) {
    const { args, flags, host } = ctx
    const strict = flags.format !== undefined || flags.strict === true
    const counts = { accepted: 0, rejected: 0, unscorable: 0 }
    for await (const row of verifyRows(await planFor(args[0]!, ctx), args[1]!, { strict, host })) {
      counts[row.verdict]++
      host.print(row, flags.json ? '' : lineOf(row))
    }
    if (Object.values(counts).every((count) => count === 0)) {
      host.reporter.message({ level: 'warn', from: 'verify', text: `${args[1]} has no rows.` })
    }
    const summary = Object.entries(counts).map(([verdict, count]) => `${count} ${verdict}`)
    if (!flags.json) host.reporter.message({ level: 'info', from: 'verify', text: summary.join(', ') })
  },
}
