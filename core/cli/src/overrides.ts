// Command-line flags as config entries.
import { type Entry, InputError, translate } from '@rlvr/core'
import { verifierEntry } from '@rlvr/grading/verifiers'

export interface Overrides {
  /** A Hugging Face name or a folder. */
  model?: string
  /** A file, a folder, a glob or a Hub data set. */
  data?: string
  /** A file of test tasks, in place of a share of the data. */
  test?: string
  /** A short name such as `json`, a package or a file. */
  verifier?: string
  /** The time limit of the whole run. */
  minutes?: number
  /** `onnx` or `torch`. */
  engine?: string
  steps?: number
  epochs?: number
  seed?: number
  out?: string
  resume?: boolean
  /** Serves the dashboard while the run lasts. A `port` does so too. */
  ui?: boolean
  port?: number
  /** Each is `ID.OPTION=VALUE`. */
  set?: string[]
}

const ENGINES = ['onnx', 'torch']

/** JSON or a number where it reads as one, and otherwise the text itself. */
export function parseValue(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return /^[+-]?(\.\d+|[1-9]\d*\.)(e[+-]?\d+)?$/i.test(text) ? Number(text) : text
  }
}

export function parseSet(assignment: string): Entry {
  const [, id, path, value] = /^([^.=]+)\.([^=]+)=(.*)$/s.exec(assignment) ?? []
  if (!id || !path || value === undefined) {
    const name = assignment.split('=')[0]!
    throw new InputError(`--set ${name}: write it as ID.OPTION=VALUE, such as --set run.steps=10.${translate(name)}`)
  }
  const options = path.split('.').reduceRight((inner, key) => ({ [key]: inner }), parseValue(value))
  return { id, options: options as Record<string, unknown> }
}

export function overrideEntries(flags: Overrides): Entry[] {
  const { model, data, test, verifier, minutes, engine, ui, port, set = [] } = flags
  if (engine !== undefined && !ENGINES.includes(engine)) {
    throw new InputError(`--engine must be ${ENGINES.join(' or ')}, not "${engine}".`)
  }
  if (flags.steps !== undefined && flags.epochs !== undefined)
    throw new InputError('Give --steps or --epochs, not both.')
  const entries: [string, Entry | false][] = [
    ['model', model !== undefined && { use: '@rlvr/plugin-model-hf', id: 'model', options: { name: model } }],
    ['data', data !== undefined && { use: '@rlvr/plugin-data', id: 'data', options: { path: data }, sole: true }],
    ['test', test !== undefined && { id: 'data', options: { test } }],
    ['verifier', verifier !== undefined && verifierEntry(verifier)],
    ['minutes', minutes !== undefined && { use: '@rlvr/plugin-budget', id: 'budget', options: { minutes } }],
    ['engine', engine !== undefined && { use: `@rlvr/plugin-engine-${engine}`, id: 'engine', inherit: true }],
    ...(['steps', 'epochs', 'seed', 'out', 'resume'] as const).map((name): [string, Entry | false] => [
      name,
      flags[name] !== undefined && { id: 'run', options: { [name]: flags[name] } },
    ]),
    ['ui', (ui || port !== undefined) && { use: '@rlvr/plugin-dashboard', id: 'dashboard', options: { port } }],
    ...set.map((assignment): [string, Entry] => ['set', parseSet(assignment)]),
  ]
  return entries.flatMap(([flag, entry]) => (entry ? [{ preset: `--${flag}`, plugins: [entry] }] : []))
}
