// From the option `path` to files, each with the split that its source gives it.
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { homedir } from 'node:os'
import { basename, dirname, isAbsolute, join, relative, resolve } from 'node:path'
import { InputError, messageOf, type Progress, suggest } from '@rlvr/core'
import { DATA_FILE } from './formats/index.js'
import { type Log, quoted } from './messages.js'
import { type Split, splitNamed, splitWithin } from './split-names.js'

export interface Surroundings {
  /** The folder that relative paths start from. */
  base: string
  log: Log
  signal?: AbortSignal | undefined
  progress?: ((progress: Progress) => void) | undefined
}

export interface Choice {
  subset?: string | undefined
  /** The source's split to train on. */
  split?: string | undefined
  /** Instead of all splits, the source's own of this kind, or failing that all that it has to train on. */
  only?: Split
}

export interface DataFile {
  path: string
  /** What to call it in messages. */
  label: string
}

export interface SplitFile extends DataFile {
  split: Split
}

const HUB_PREFIX = /^(hf:(\/\/datasets\/)?|https:\/\/huggingface\.co\/datasets\/)/
const NOT_DATA = /^(dataset_infos?|dataset_dict|state|package(-lock)?|tsconfig|rlvr\.config)\.json$/

export const isDataFile = (path: string): boolean => DATA_FILE.test(path) && !NOT_DATA.test(basename(path))

export async function locate(path: string, choice: Choice, where: Surroundings): Promise<SplitFile[]> {
  const full = resolve(where.base, path.replace(/^~(?=[\\/])/, homedir()))
  const labelled = (file: string): DataFile => ({
    path: file,
    label: isAbsolute(path) ? file : relative(where.base, file),
  })
  const chosen = (groups: Map<string, string[]>): SplitFile[] =>
    assignSplits(groups, choice, path, where.log).map(([file, split]) => ({ ...labelled(file), split }))

  if (existsSync(full)) {
    if (!statSync(full).isDirectory()) return [{ path: full, label: path, split: 'train' }]
    const saved = savedToDisk(full)
    if (saved) return chosen(saved)
  }
  if (existsSync(full) || /[*?[{]/.test(path)) {
    const { glob } = await import('tinyglobby')
    const [cwd, pattern] = existsSync(full) ? [full, '**'] : [where.base, path.replace(/^~(?=\/)/, homedir())]
    const found = await glob(pattern, { cwd, absolute: true, expandDirectories: false, ignore: ['**/node_modules/**'] })
    // A pattern that spells out an ending means those files, whatever the ending is.
    const files = found.filter((file) => /\.\w+$/.test(pattern) || isDataFile(file))
    if (files.length === 0)
      throw new InputError(`${path} holds no JSONL, JSON, CSV, TSV, Excel, Parquet or Arrow file. Check the path.`)
    return chosen(groupByName(files.map((file) => resolve(file))))
  }
  // A name under a folder that exists is a mistyped path, and is not sent anywhere.
  const isName =
    /^\w[\w.-]*\/\w[\w.-]*$/.test(path) &&
    !/\.(txt|xls|gz|zip)$/i.test(path) &&
    !DATA_FILE.test(path) &&
    !existsSync(dirname(full))
  if (isName || HUB_PREFIX.test(path)) {
    return (await import('./hub.js')).fetchDataset(path.replace(HUB_PREFIX, '').replace(/\/$/, ''), choice, where)
  }
  if (/^\w+:\/\//.test(path))
    throw new InputError('Only Hub data sets are downloaded. Save the file, and give its path.')
  const siblings = statSync(dirname(full), { throwIfNoEntry: false })?.isDirectory() ? readdirSync(dirname(full)) : []
  throw new InputError(
    `There is no file or folder ${full}.${suggest(basename(full), siblings)} Check the path, or write a Hub data set as hf:OWNER/NAME.`,
  )
}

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

/** The Arrow files of a folder that Python's `save_to_disk` wrote, by split. */
function savedToDisk(folder: string): Map<string, string[]> | undefined {
  const list = (file: string, pick: (content: Record<string, never[]>) => unknown[]): string[] => {
    try {
      const names = pick(JSON.parse(readFileSync(file, 'utf8')))
      if (names.every((name) => typeof name === 'string' && name === basename(name) && name !== '..'))
        return names as string[]
      throw new Error('it names a path outside its folder')
    } catch (error) {
      throw new InputError(`${file} is not as save_to_disk writes it (${messageOf(error)}). Save the data set again.`)
    }
  }
  const shards = (from: string): string[] =>
    list(join(from, 'state.json'), (state) => state._data_files!.map(({ filename }) => filename)).map((name) =>
      join(from, name),
    )
  const dictionary = join(folder, 'dataset_dict.json')
  if (existsSync(dictionary))
    return new Map(list(dictionary, ({ splits }) => splits!).map((name) => [name, shards(join(folder, name))]))
  const isSaved = existsSync(join(folder, 'state.json')) && existsSync(join(folder, 'dataset_info.json'))
  return isSaved ? new Map([['train', shards(folder)]]) : undefined
}
