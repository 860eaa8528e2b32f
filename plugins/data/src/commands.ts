import { once } from 'node:events'
import { type Command, type CommandContext, type Entry, InputError, type Plan } from '@rlvr/core'
import { asRecord, type DataContext, type DataStats, dataStats, type ReadTask, readTasks, writeSplits } from './api.js'
import { plural } from './messages.js'
import type { FullOptions } from './options.js'

const PLUGIN = '@rlvr/plugin-data'
const SHOWN_BY_DEFAULT = 5

const usage = '[path...]'
const shared = {
  '--config <file>': "take the options of this config's first data entry",
  '--prompt <column>': 'the column or template of the prompt',
  '--reference <column>': 'the column or template of the reference',
}

function readerIn({ stages }: Plan, config: string): string {
  const instance = stages[0]!.instances.find(({ plugin }) => plugin.name === PLUGIN)
  if (instance) return instance.id
  throw new InputError(`${config} reads no file of tasks. Name one before --config.`)
}

/** The options go through a plan, so that they are checked and `--set data.…` works as in training. */
async function prepare(
  { args, flags, host, plan }: CommandContext,
  more: object = {},
): Promise<[FullOptions, DataContext]> {
  const paths = args.filter((arg) => arg !== undefined)
  const { config, prompt, reference } = flags
  if (paths.length === 0 && !config)
    throw new InputError('Name a file, a folder, a glob or a Hub dataset, or give --config.')
  const options = { path: paths.length > 1 ? paths : paths[0], prompt, reference, ...more }
  const given = Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined))
  const id = config && paths.length === 0 ? readerIn(await plan(String(config)), String(config)) : 'data'
  const entry: Entry = { use: PLUGIN, id, options: given }
  const { stages, cwd } = await (config ? plan(String(config), [entry]) : plan({ plugins: [entry] }))
  const { options: resolved, setBy } = stages[0]!.instances.find((instance) => instance.id === id)!
  const say = (level: 'info' | 'warn') => (text: string) => host.reporter.message({ level, from: 'data', text })
  const context: DataContext = {
    baseOf: (option) => setBy[option]?.base ?? cwd,
    log: { info: say('info'), warn: say('warn') },
    signal: host.signal,
    progress: (progress) => host.reporter.progress(progress),
  }
  return [resolved as FullOptions, context]
}

const clip = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length)}… (${plural(text.length, 'character')})` : text
const labelled = (label: string, text: string): string =>
  `  ${label.padEnd(11)}${text.replace(/\r?\n/g, `\n${' '.repeat(13)}`)}`

function showTask({ task, file, line, split }: ReadTask): string {
  const { prompt, context, reference, domain, fields = {} } = task
  const turns = typeof prompt === 'string' ? [{ role: 'prompt', content: prompt }] : prompt
  return [
    `${file}:${line}${split ? ` (${split})` : ''}`,
    ...(context ? [labelled('context', clip(context, 1000))] : []),
    ...turns.map(({ role, content }) => labelled(role, clip(content, 2000))),
    labelled('reference', reference === undefined ? '(none)' : clip(reference, 1000)),
    ...(domain ? [labelled('domain', domain)] : []),
    ...(Object.keys(fields).length > 0 ? [labelled('fields', Object.keys(fields).join(', '))] : []),
    '',
  ].join('\n')
}

const show: Command = {
  description: 'Print the tasks as they are read',
  usage,
  flags: { ...shared, '--limit <n>': `how many to print (default: ${SHOWN_BY_DEFAULT}, and all with --json)` },
  async run(ctx) {
    const { flags, host } = ctx
    const limit = flags.limit === undefined ? (flags.json ? Infinity : SHOWN_BY_DEFAULT) : Number(flags.limit)
    if (!(limit >= 1)) throw new InputError(`--limit must be a number from 1 up, not "${flags.limit}".`)
    let count = 0
    for await (const read of readTasks(...(await prepare(ctx)))) {
      if (++count <= limit) host.print({ ...asRecord(read.task), split: read.split }, flags.json ? '' : showTask(read))
      // Without this, a slow reader of a large file would leave all of it in memory.
      if (process.stdout.writableNeedDrain) await once(process.stdout, 'drain', { signal: host.signal })
      if (count >= limit && flags.limit !== undefined) return
    }
    const more = count > limit ? ` Print more with --limit or --json.` : ''
    host.reporter.message({ level: 'info', from: 'data', text: `${plural(count, 'task')}.${more}` })
  },
}

function showStats(stats: DataStats): string {
  const { promptCharacters: size, domains, references } = stats
  const number = (count: number): string => count.toLocaleString('en')
  const lines = {
    layout: stats.layouts.join('; '),
    rows: `${number(stats.rows)}, of which ${number(stats.badRows.count)} bad`,
    splits: `${number(stats.train)} train, ${number(stats.validation)} validation, ${number(stats.test)} test`,
    duplicates: `${number(stats.duplicates.count)}, of which ${number(stats.conflicts.count)} with another reference`,
    overlap: `${plural(stats.overlap.count, 'row')} also in a held-out split`,
    prompts: `${number(size.min)} to ${plural(size.max, 'character')}, median ${number(size.median)}, 95% within ${number(size.p95)}`,
    domains: Object.entries(domains)
      .slice(0, 20)
      .map(([name, count]) => `${name} ${number(count)}`)
      .join(', '),
    references: references
      .map(({ reference, share }) => `${JSON.stringify(reference.slice(0, 24))} ${(100 * share).toFixed(1)}%`)
      .join(', '),
  }
  return Object.entries(lines)
    .flatMap(([label, text]) => (text ? `${label.padEnd(12)}${text}` : []))
    .join('\n')
}

const stats: Command = {
  description: 'Count rows, splits, duplicates, overlap, lengths and common answers',
  usage,
  flags: { ...shared, '--test <path>': 'a test file to look for overlap with' },
  async run(ctx) {
    const found = await dataStats(...(await prepare(ctx, { test: shareOrPath(ctx.flags.test) })))
    ctx.host.print(found, showStats(found))
  },
}

function shareOrPath(flag: string | boolean | undefined): string | number | undefined {
  if (typeof flag !== 'string') return undefined
  return /^[\d.]+%$/.test(flag) ? Number.parseFloat(flag) / 100 : /^[\d.]*\d$/.test(flag) ? Number(flag) : flag
}

const split: Command = {
  description: 'Write the train, validation and test splits as JSONL',
  usage,
  flags: {
    ...shared,
    '--out <dir>': 'the folder to write to (default: splits)',
    '--validation <share>': 'the share of rows for validation (default: 0.05)',
    '--test <share>': 'the share of rows for testing (default: 0.1)',
    '--seed <n>': 'picks the held-out rows (default: 0)',
  },
  async run(ctx) {
    const { out = 'splits', validation, test, seed } = ctx.flags
    const more = { validation: shareOrPath(validation), test: shareOrPath(test), splitSeed: shareOrPath(seed) }
    const [options, context] = await prepare(ctx, more)
    for (const written of await writeSplits(options, String(out), context)) {
      ctx.host.print(written, `${written.file}: ${plural(written.tasks, 'task')}`)
    }
  },
}

export const commands = { 'data show': show, 'data stats': stats, 'data split': split }
