// What `rlvr data` does, as functions that need no kernel.
import { createWriteStream, existsSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { InputError, isInputError, messageOf, type Task } from '@rlvr/core'
import { Catalog } from './catalog.js'
import type { Tally } from './messages.js'
import type { DataOptions } from './options.js'
import { type Context, filesOf, Scan } from './scan.js'
import { SPLITS, type Split } from './split-names.js'
import { type Splits, splitCatalog } from './splits.js'

/** Where relative paths start, where messages go, and a way to cancel. */
export type DataContext = Partial<Context>

const complete = (context: DataContext): Context => ({
  baseOf: () => process.cwd(),
  log: { info: () => {}, warn: (text) => process.emitWarning(text) },
  ...context,
})

export interface ReadTask {
  task: Task
  file: string
  line: number
  /** Set where the source has splits of its own. */
  split?: Split
}

/** Streams the tasks in the order of their files, before any split by share or any template. */
export async function* readTasks(options: DataOptions, context: DataContext = {}): AsyncGenerator<ReadTask> {
  const full = complete(context)
  const files = await filesOf(options, full)
  const hasSplits = files.some(({ split }) => split !== 'train')
  for await (const { file, row, mapped } of new Scan(options, full).read(files)) {
    yield { task: mapped.task, file: file.label, line: row.line, ...(hasSplits && { split: file.split }) }
  }
}

type Counted = Pick<Tally, 'count' | 'examples'>

export interface DataStats extends Record<Split, number> {
  layouts: string[]
  rows: number
  /** Rows that are not bad. */
  tasks: number
  badRows: Counted
  duplicates: Counted
  /** Duplicates with another reference. */
  conflicts: Counted
  overlap: Counted
  promptCharacters: { min: number; median: number; p95: number; max: number }
  domains: Record<string, number>
  /** The commonest references, in a sample of the tasks. The first one's share is what a constant answer scores. */
  references: { reference: string; share: number }[]
}

const SAMPLED_REFERENCES = 20_000

async function withSplits<T>(
  options: DataOptions,
  context: DataContext,
  work: (catalog: Catalog, splits: Splits) => T | Promise<T>,
): Promise<T> {
  const full = complete(context)
  const catalog = await Catalog.read(options, full)
  try {
    return await work(catalog, splitCatalog(catalog, options, full.log))
  } finally {
    catalog.close()
  }
}

function commonest(values: (string | undefined)[]): [string, number][] {
  const counts = new Map<string, number>()
  for (const value of values) if (value !== undefined) counts.set(value, (counts.get(value) ?? 0) + 1)
  return [...counts].sort(([, a], [, b]) => b - a)
}

export const dataStats = (options: DataOptions, context: DataContext = {}): Promise<DataStats> =>
  withSplits(options, context, (catalog, splits) => {
    const { scan, length } = catalog
    const sizes = Uint32Array.from(catalog.sizes).sort()
    const quantile = (share: number): number => sizes[Math.round(share * (length - 1))]!
    const sampled = Math.min(length, SAMPLED_REFERENCES)
    const references = Array.from(
      { length: sampled },
      (_, at) => catalog.task(Math.floor((at * length) / sampled)).reference,
    )
    const counted = ({ count, examples }: Tally): Counted => ({ count, examples })
    return {
      layouts: [...scan.layouts],
      rows: scan.rows,
      tasks: length,
      train: splits.train.length,
      validation: splits.validation.length,
      test: splits.test.length,
      badRows: counted(scan.bad),
      duplicates: counted(splits.duplicates),
      conflicts: counted(splits.conflicts),
      overlap: counted(splits.overlap),
      promptCharacters: { min: quantile(0), median: quantile(0.5), p95: quantile(0.95), max: quantile(1) },
      domains: Object.fromEntries(commonest(catalog.domains)),
      references: commonest(references)
        .slice(0, 5)
        .map(([reference, count]) => ({ reference, share: count / sampled })),
    }
  })

const WRITE_BUFFER = { highWaterMark: 2 ** 20 }

export interface WrittenSplit {
  split: Split
  file: string
  tasks: number
}

/** Writes the splits that training would use as JSONL files in `folder`. It overwrites nothing. */
export async function writeSplits(
  options: DataOptions,
  folder: string,
  context: DataContext = {},
): Promise<WrittenSplit[]> {
  const fileOf = (split: Split): string => join(resolve(folder), `${split}.jsonl`)
  const existing = SPLITS.map(fileOf).find((file) => existsSync(file))
  if (existing) throw new InputError(`${existing} exists already. Remove it, or choose another folder with --out.`)
  return withSplits(options, context, async (catalog, splits) => {
    const filled = SPLITS.filter((split) => splits[split].length > 0)
    function* linesOf(split: Split): Generator<string> {
      for (const index of splits[split].toSorted((a, b) => a - b))
        yield `${JSON.stringify(asRecord(catalog.task(index)))}\n`
    }
    const { replacePath } = await import('@rlvr/run')
    try {
      // The training split comes last, so that a killed command never leaves it without its held-out splits.
      for (const split of filled.toReversed())
        await replacePath(fileOf(split), (draft) => pipeline(linesOf(split), createWriteStream(draft, WRITE_BUFFER)))
    } catch (error) {
      await Promise.allSettled(filled.map((split) => rm(fileOf(split))))
      throw isInputError(error)
        ? error
        : new InputError(`Cannot write to ${folder} (${messageOf(error)}). Choose another folder with --out.`)
    }
    return filled.map((split) => ({ split, file: fileOf(split), tasks: splits[split].length }))
  })
}

/** `reference` is always there, so that the row reads back in the plain layout whatever its `fields` hold. */
export const asRecord = ({ id, prompt, reference, ...rest }: Task): object => ({
  id,
  prompt,
  reference: reference ?? null,
  ...rest,
})
