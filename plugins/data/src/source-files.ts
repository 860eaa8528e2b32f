// Which of a source's files hold data, and which split each belongs to.
import { basename, dirname, relative } from 'node:path'
import { InputError, type Progress } from '@rlvr/core'
import { DATA_FILE } from './formats/index.js'
import { type Log, quoted } from './messages.js'
import { type Split, splitNamed, splitWithin } from './split-names.js'

/** The version of a Hub data set that a run has read. */
export type Snapshot = {
  commit?: string
  /** The files were those of the Parquet conversion, and not the commit's own. */
  converted: boolean
  digest: string
}

/** By the data set's name, and what was chosen of it. */
export type Snapshots = Record<string, Snapshot>

export interface Surroundings {
  /** The folder that relative paths start from. */
  base: string
  log: Log
  signal?: AbortSignal | undefined
  progress?: ((progress: Progress) => void) | undefined
  snapshots?: Snapshots | undefined
}

export interface Choice {
  revision?: string | undefined
  subset?: string | undefined
  /** False ignores the data set's README. */
  configs?: boolean | undefined
  /** The source's split to train on. */
  split?: string | undefined
  /** Instead of all splits, the source's own of this kind, or failing that all that it has to train on. */
  only?: Split
}

export interface DataFile {
  path: string
  /** What to call it in messages. */
  label: string
  /** What the data set's README says of it. */
  format?: Record<'delimiter' | 'encoding', string | undefined> | undefined
}

export interface SplitFile extends DataFile {
  split: Split
}

const NOT_DATA = /^(dataset_infos?|dataset_dict|state|package(-lock)?|tsconfig|rlvr\.config)\.json$/

export const isDataFile = (path: string): boolean => DATA_FILE.test(path) && !NOT_DATA.test(basename(path))

/** Sorts files, and groups them by the split that the differing part of their paths names. */
export function groupByName(files: string[]): Map<string, string[]> {
  const sorted = files.toSorted(new Intl.Collator('en', { numeric: true }).compare)
  let shared = dirname(sorted[0]!)
  while (shared !== dirname(shared) && sorted.some((file) => relative(shared, file).startsWith('..')))
    shared = dirname(shared)
  const groups = new Map<string, string[]>()
  for (const file of sorted) {
    const split = splitWithin(relative(shared, file)) ?? 'train'
    groups.set(split, [...(groups.get(split) ?? []), file])
  }
  return groups
}

/** Decides which of a source's named splits is trained on, and which are held out. */
export function assignSplits<T>(
  groups: Map<string, T[]>,
  { split, only }: Choice,
  label: string,
  log: Log,
): [T, Split][] {
  const names = [...groups.keys()]
  const sole = (candidates: string[]): string | undefined => (candidates.length === 1 ? candidates[0] : undefined)
  const named = (kind: Split): string | undefined =>
    names.find((name) => splitNamed(name) === kind) ?? sole(names.filter((name) => splitWithin(name) === kind))
  const train = split ?? (only && named(only)) ?? named('train') ?? sole(names)
  if (train === undefined || !groups.has(train)) {
    throw new InputError(
      `${label} has no split "${train ?? 'train'}". Its splits are ${quoted(names)}. Name the one to train on in the option "split".`,
    )
  }
  const roles = new Map<string, Split>([[train, 'train']])
  for (const kind of only ? [] : (['validation', 'test'] as const)) {
    const name = named(kind)
    if (name !== undefined && name !== train) roles.set(name, kind)
  }
  const unused = names.filter((name) => !roles.has(name))
  if (unused.length > 0 && !only) log.info(`${label}: its splits ${quoted(unused)} are not used.`)
  return [...roles].flatMap(([name, role]) => groups.get(name)!.map((item): [T, Split] => [item, role]))
}
