// Which files make up each split of a subset, by the rules of Python's `datasets`.
import { posix } from 'node:path'
import { InputError } from '@rlvr/core'
import { isObject } from '@rlvr/core/helpers'
import picomatch from 'picomatch'
import { cardError, type Subset } from './card.js'
import { DATA_FILE } from './formats/index.js'
import { type Log, quoted } from './messages.js'
import { type DataFile, isDataFile } from './source-files.js'
import { SPLITS, splitNamed } from './split-names.js'

type Groups = Map<string, string[]>

/** The keys of a subset that are followed, or that change no row. */
const KNOWN_KEYS = /^(config_name|data_files|data_dir|default|description|version|sep|delimiter|encoding)$/
/** Where a split has as many files in one format as in another, the first of these is read. */
const FORMATS = [/parquet|pq/, /arrow|feather/, /json/, /csv/, /tsv|tab/, /xlsx/]
const SHARD = /^data\/([^/]+)-\d{5}-of-\d{5}[^/]*$/

export interface SubsetFiles {
  groups: Groups
  format?: DataFile['format']
}

/** `names` are all the data set's files, with `/` between folders. */
export function filesOfSubset(subset: Subset, names: string[], label: string, log: Log): SubsetFiles {
  const { config_name: name, data_dir: folder = '', data_files: given, sep: delimiter = subset.delimiter } = subset
  const unknown = Object.keys(subset).filter((key) => !KNOWN_KEYS.test(key))
  if (unknown.length > 0) throw cardError(label, `sets ${quoted(unknown)} for "${name}", which only Python can follow`)

  const root = posix.join('/', String(folder), '/').slice(1)
  const below = names.flatMap((file) => (file.startsWith(root) ? file.slice(root.length) : [])).sort()
  const found = (pattern: string): string[] => {
    const files = matching(pattern, below)
    if (files.length > 0) return files
    throw new InputError(
      `${label} has no data file that can be read at "${root}${pattern}". Export it with Python's datasets.`,
    )
  }
  const groups: Groups = given
    ? new Map(patternsOf(given, label).map(([split, patterns]) => [split, [...new Set(patterns.flatMap(found))]]))
    : inferSplits(found('**'), label, log)
  for (const [split, files] of groups)
    groups.set(
      split,
      files.map((file) => root + file),
    )
  const textOf = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined)
  return { groups, format: { delimiter: textOf(delimiter), encoding: textOf(subset.encoding) } }
}

/** `data_files` is a pattern, a list of patterns, or a list of splits that each have those. */
function patternsOf(given: unknown, label: string): [split: string, patterns: string[]][] {
  const entries = [given].flat()
  return (entries.every(isObject) ? entries : [{ split: 'train', path: given }]).map(({ split, path }) => {
    const patterns = [path].flat()
    if (typeof split === 'string' && patterns.every((one) => typeof one === 'string')) return [split, patterns]
    throw cardError(label, 'has "data_files" that are neither paths, nor each a "split" with its "path"')
  })
}

/** A file that is compressed in a way that cannot be read is included, so that it is refused and not passed over. */
const unpacked = (file: string): string => file.replace(/\.(zstd?|xz|bz2|lz4)$/, '')

function matching(pattern: string, files: string[]): string[] {
  const path = posix.normalize(pattern)
  if (files.includes(path)) return isDataFile(unpacked(path)) ? [path] : []
  // Python's globs have only `*`, `**`, `?` and `[…]`.
  const isMatch = picomatch(path.replace(/[(){}|]|^!/g, '\\$&'), { posix: true })
  return files.filter(
    (file) => isMatch(file) && isDataFile(unpacked(file)) && !/(^|\/)(__.*\/|config\.json$)/.test(file),
  )
}

/** A data set may offer the same rows in several formats. */
function inCommonestFormat(files: string[]): string[] {
  const endingOf = (file: string): string => DATA_FILE.exec(unpacked(file))![1]!.toLowerCase()
  const byFormat = FORMATS.map((format) => files.filter((file) => format.test(endingOf(file))))
  return byFormat.reduce((most, next) => (next.length > most.length ? next : most))
}

/** By the names of shards, or else of folders, or else of files. Files that name no split are then left out. */
function inferSplits(files: string[], label: string, log: Log): Groups {
  const within = (text: string): string[] => text.split(/[-._ \d/]/).flatMap((word) => splitNamed(word) ?? [])
  const rules: ((file: string) => string[])[] = [
    (file) => SHARD.exec(file)?.slice(1) ?? [],
    (file) => within(posix.dirname(file)),
    (file) => within(posix.basename(file)),
    () => [SPLITS[0]],
  ]
  const splitsOf = rules.find((rule) => files.some((file) => rule(file).length > 0))!
  const splits = [...new Set(files.flatMap(splitsOf))]
  const groups = new Map(
    splits.map((split) => [split, inCommonestFormat(files.filter((file) => splitsOf(file).includes(split)))]),
  )
  const used = new Set([...groups.values()].flat())
  const unused = files.filter((file) => !used.has(file))
  if (unused.length > 0)
    log.warn(`${label}: its files ${quoted(unused)} name no split or are in another format, and are not used.`)
  const folders = [...new Set(groups.get('train')?.map(posix.dirname))]
  if (folders.length > 1)
    log.warn(
      `${label} defines no subsets, so the folders ${quoted(folders)} are read as one. To read one alone, name it in the option "subset".`,
    )
  return groups
}
