// A Hub data set by name: its Parquet conversion, or the data files of one commit of its repository.

import { readFile } from 'node:fs/promises'
import { InputError, isInputError, messageOf } from '@rlvr/core'
import { type DatasetCommit, type DatasetFile, type DatasetRepo, openDatasetRepo } from '@rlvr/hub'
import { chooseSubset, readSubsets, type Subset } from './card.js'
import { DATA_FILE } from './formats/index.js'
import type { Log } from './messages.js'
import {
  assignSplits,
  type Choice,
  type DataFile,
  groupByName,
  isDataFile,
  type Snapshot,
  type SplitFile,
  type Surroundings,
} from './source-files.js'
import { filesOfSubset, type SubsetFiles } from './subset-files.js'

type Fetched = Omit<Snapshot, 'digest'> & { files: SplitFile[] }

/** With `snapshots`, it reads what is recorded there, and records what it reads. */
export async function fetchDataset(id: string, choice: Choice, where: Surroundings): Promise<SplitFile[]> {
  const { signal, progress, log, snapshots } = where
  const repo = await openDatasetRepo(id, { signal, onProgress: progress, onWarning: (text) => log.warn(text) })
  const source = new HubSource(repo, choice, log)
  if (!snapshots) return (await source.newest()).files

  const { revision, subset, split, only } = choice
  const key = [id, revision, subset, split, only]
    .map((part) => part ?? '')
    .join(':')
    .replace(/:+$/, '')
  const recorded = snapshots[key]
  const kept = recorded && (await repo.snapshots.find<SplitFile>(recorded.digest))
  const { files, ...origin } = kept
    ? { ...recorded, files: kept }
    : await (recorded ? source.again(recorded) : source.newest())
  if (origin.commit) log.info(`${id} is read as of commit ${origin.commit.slice(0, 12)}.`)
  if (kept) return kept

  const digest = await repo.snapshots.digestOf(files)
  snapshots[key] ??= { ...origin, digest }
  await repo.snapshots
    .keep(digest, files)
    .catch((error: unknown) => log.warn(`This version of ${id} cannot be kept in the cache (${messageOf(error)}).`))
  return files
}

class HubSource {
  constructor(
    private readonly repo: DatasetRepo,
    private readonly choice: Choice,
    private readonly log: Log,
  ) {}

  /** The Hub converts only the newest commit of the main branch, so a revision is read from its own files. */
  async newest(): Promise<Fetched> {
    const { revision } = this.choice
    return (revision === undefined && (await this.converted())) || this.stored(revision)
  }

  /** What a run has read, on a machine that has no copy of it. */
  async again({ commit, converted, digest }: Snapshot): Promise<Fetched> {
    const { repo } = this
    const isSame = async ({ files }: Fetched): Promise<boolean> => (await repo.snapshots.digestOf(files)) === digest
    // The newest commit may lack the subset or the split.
    const conversion = converted
      ? await this.converted().catch((error) => (isInputError(error) ? undefined : Promise.reject(error)))
      : undefined
    if (conversion && (await isSame(conversion))) return conversion
    if (!commit)
      throw new InputError(
        `${repo.name} has changed since the run, and the Hub named no commit. Copy $HF_HOME/rlvr-datasets from the machine that trained.`,
      )
    const own = await this.stored(commit)
    if (!(await isSame(own)))
      this.log.warn(
        `The Hub no longer has the Parquet conversion of ${repo.name} that the run read, so that commit's own files are read.`,
      )
    return own
  }

  /** Undefined unless the Hub has converted the subset. */
  private async converted(): Promise<Fetched | undefined> {
    const { repo } = this
    const conversion = await repo.converted()
    if (conversion.size === 0) return undefined
    // A mirror may serve the conversion alone.
    const head = await repo.findCommit()
    const defined = head ? await this.subsetsAt(head) : []
    const others = [...conversion.keys()].filter((name) => !defined.some((subset) => subset.config_name === name))
    const subsets = [...defined, ...others.map((name) => ({ config_name: name }))]
    const groups = conversion.get(chooseSubset(subsets, this.choice.subset, repo.name).config_name)
    return groups && { commit: head?.commit, converted: true, files: await this.download(groups) }
  }

  private async stored(revision: string | undefined): Promise<Fetched> {
    const head = await this.repo.commitAt(revision)
    const { groups, format } = await this.select(head)
    const listed = new Map([...groups].map(([split, names]) => [split, names.map((name) => head.files.get(name)!)]))
    return { commit: head.commit, converted: false, files: await this.download(listed, format) }
  }

  private async select(head: DatasetCommit): Promise<SubsetFiles> {
    const { repo, log } = this
    const { subset, configs } = this.choice
    const names = [...head.files.keys()]
    const defined = await this.subsetsAt(head)
    if (defined.length > 0) return filesOfSubset(chooseSubset(defined, subset, repo.name), names, repo.name, log)
    // With no card to define it, a subset is a folder.
    const isChosen = (name: string): boolean =>
      subset === undefined || name.split('/').includes(subset) || (subset === 'default' && configs !== false)
    const own = names.filter((name) => isChosen(name) && !/(^|\/)\./.test(name))
    if (!own.some(isDataFile)) {
      throw new InputError(
        `${repo.name} has no data file${subset ? ` under "${subset}"` : ''} that can be read. Export it with Python's datasets.`,
      )
    }
    if (configs === false) return { groups: groupByName(own.filter(isDataFile)) }
    return filesOfSubset({ config_name: 'default' }, own, repo.name, log)
  }

  private async subsetsAt({ files }: DatasetCommit): Promise<Subset[]> {
    if (this.choice.configs === false) return []
    return readSubsets(this.repo.name, async (name) =>
      files.has(name) ? readFile((await this.repo.fetch(files.get(name)!)).path, 'utf8') : undefined,
    )
  }

  private async download(groups: Map<string, DatasetFile[]>, format?: DataFile['format']): Promise<SplitFile[]> {
    const { repo, choice, log } = this
    const files: SplitFile[] = []
    let isPartial = false
    for (const [file, split] of assignSplits(groups, choice, repo.name, log)) {
      const fetched = await repo.fetch(file, DATA_FILE.exec(file.name)?.[0].toLowerCase())
      isPartial ||= fetched.isPartial
      files.push({ path: fetched.path, label: `${repo.name}/${file.name}`, split, format })
    }
    if (isPartial)
      log.warn(
        `${repo.name}: the Hub converts only the first 5 GB of a split. To read all of it, add --set data.revision=main.`,
      )
    return files
  }
}
