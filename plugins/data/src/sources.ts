// From the option `path` to files, each with the split that its source gives it.
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { basename, dirname, isAbsolute, join, relative, resolve } from 'node:path'
import { InputError, messageOf, suggest } from '@rlvr/core'
import { expandHome } from '@rlvr/hub'
import { chooseSubset, readSubsets } from './card.js'
import { DATA_FILE } from './formats/index.js'
import {
  assignSplits,
  type Choice,
  type DataFile,
  groupByName,
  isDataFile,
  type SplitFile,
  type Surroundings,
} from './source-files.js'
import type { SubsetFiles } from './subset-files.js'

const HUB_PREFIX = /^(hf:(\/\/datasets\/)?|https:\/\/huggingface\.co\/datasets\/)/

export async function locate(path: string, choice: Choice, where: Surroundings): Promise<SplitFile[]> {
  const full = resolve(where.base, expandHome(path))
  const labelled = (file: string): DataFile => ({
    path: file,
    label: isAbsolute(path) ? file : relative(where.base, file),
  })
  const chosen = (groups: Map<string, string[]>, format?: DataFile['format']): SplitFile[] =>
    assignSplits(groups, choice, path, where.log).map(([file, split]) => ({
      ...labelled(resolve(full, file)),
      split,
      format,
    }))

  if (existsSync(full)) {
    if (!statSync(full).isDirectory()) return [{ path: full, label: path, split: 'train' }]
    const saved = savedToDisk(full)
    if (saved) return chosen(saved)
    const subset = choice.configs === false ? undefined : await definedByCard(full, path, choice, where)
    if (subset) return chosen(subset.groups, subset.format)
  }
  if (existsSync(full) || /[*?[{]/.test(path)) {
    const { glob } = await import('tinyglobby')
    const [cwd, pattern] = existsSync(full) ? [full, '**'] : [where.base, expandHome(path)]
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
    throw new InputError('Only Hub datasets are downloaded. Save the file, and give its path.')
  const siblings = statSync(dirname(full), { throwIfNoEntry: false })?.isDirectory() ? readdirSync(dirname(full)) : []
  throw new InputError(
    `There is no file or folder ${full}.${suggest(basename(full), siblings)} Check the path, or write a Hub dataset as hf:OWNER/NAME.`,
  )
}

/** The chosen subset of a folder that is a copy of a Hub data set. */
async function definedByCard(
  folder: string,
  label: string,
  { subset }: Choice,
  { log }: Surroundings,
): Promise<SubsetFiles | undefined> {
  const subsets = await readSubsets(label, (name) => readFile(join(folder, name), 'utf8').catch(() => undefined))
  if (subsets.length === 0) return undefined
  const [{ glob }, { filesOfSubset }] = await Promise.all([import('tinyglobby'), import('./subset-files.js')])
  return filesOfSubset(chooseSubset(subsets, subset, label), await glob('**', { cwd: folder }), label, log)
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
      throw new InputError(`${file} is not as save_to_disk writes it (${messageOf(error)}). Save the dataset again.`)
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
