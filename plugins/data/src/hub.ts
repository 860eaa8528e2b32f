// A Hub data set by name: its Parquet conversion, or where there is none, the data files in its repository.

import { InputError } from '@rlvr/core'
import { type DatasetFile, type DatasetRepo, openDatasetRepo } from '@rlvr/hub'
import { DATA_FILE } from './formats/index.js'
import { quoted } from './messages.js'
import {
  assignSplits,
  type Choice,
  groupByName,
  isDataFile,
  type SplitFile,
  type Surroundings,
} from './source-files.js'

type FilesBySplit = Map<string, DatasetFile[]>

export async function fetchDataset(id: string, choice: Choice, where: Surroundings): Promise<SplitFile[]> {
  const { signal, progress, log } = where
  const repo = await openDatasetRepo(id, { signal, onProgress: progress, onWarning: (text) => log.warn(text) })
  const listing = (await converted(repo, choice.subset)) ?? (await stored(repo, choice.subset))
  const files: SplitFile[] = []
  let isPartial = false
  for (const [file, split] of assignSplits(listing, choice, id, log)) {
    const fetched = await repo.fetch(file, DATA_FILE.exec(file.name)?.[0].toLowerCase())
    isPartial ||= fetched.isPartial
    files.push({ path: fetched.path, label: `${id}/${file.name}`, split })
  }
  if (isPartial)
    log.warn(`${id}: the Hub converts only the first 5 GB of a split. Download its files to read them all.`)
  return files
}

async function converted(repo: DatasetRepo, subset: string | undefined): Promise<FilesBySplit | undefined> {
  const subsets = await repo.converted()
  const names = [...subsets.keys()]
  if (names.length === 0) return undefined
  const chosen = subset ?? (names.length === 1 ? names[0] : ['default', 'main'].find((name) => subsets.has(name)))
  if (chosen !== undefined && subsets.has(chosen)) return subsets.get(chosen)
  throw new InputError(
    `${repo.name} has the subsets ${quoted(names)}. Name one in the option "subset", as in --set data.subset=NAME.`,
  )
}

async function stored(repo: DatasetRepo, subset: string | undefined): Promise<FilesBySplit> {
  const files = new Map((await repo.stored()).map((file) => [file.name, file]))
  const names = [...files.keys()].filter(
    (name) => isDataFile(name) && (subset === undefined || name.split('/').includes(subset)),
  )
  if (names.length === 0) {
    throw new InputError(
      `${repo.name} has no Parquet conversion and no data file${subset ? ` under "${subset}"` : ''}. Export it with Python's datasets.`,
    )
  }
  return new Map([...groupByName(names)].map(([split, own]) => [split, own.map((name) => files.get(name)!)]))
}
