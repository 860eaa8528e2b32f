// Grades a file of completions exactly as training would.
import {
  type Entry,
  type Host,
  InputError,
  type Json,
  Kernel,
  type Plan,
  scoreGroups,
  type Task,
  textEpisode,
  type Verdict,
} from '@rlvr/core'
import { verifierEntry } from '@rlvr/grading/verifiers'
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

const ROWS_IN_FLIGHT = 256
export const READER: Entry = { use: '@rlvr/plugin-data#reader', id: 'reader' }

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
    const reader = await kernel.get('reader')
    const grader = await kernel.get('grader')
    const grade = async ({ line, task: row }: Row): Promise<RowVerdict> => {
      const { response, ...fields } = row.fields ?? {}
      const task = { ...row, fields }
      const episode = textEpisode(task, replyOf(response, `${file}, line ${line}`, Object.keys(fields)))
      const [group] = await scoreGroups([{ task, episodes: [episode] }], { grader, lenient: !options.strict })
      const { answer, verdict } = group!.episodes[0]!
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
    throw new InputError(
      `${place}: the row has no "response". Add the model's whole completion under that name.${hint}`,
    )
  }
  if (response !== null && typeof response !== 'object') return String(response)
  const last = (Array.isArray(response) ? response.at(-1) : response) as { content?: Json } | null | undefined
  if (typeof last?.content === 'string') return last.content
  if (Array.isArray(response) && response.length === 1 && typeof last === 'string') return last
  const found = Array.isArray(response) ? `a list of ${response.length}` : response === null ? 'null' : 'an object'
  throw new InputError(`${place}: "response" is ${found}. Give each row one completion, as text.`)
}
