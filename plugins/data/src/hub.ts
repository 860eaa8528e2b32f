// A Hub data set by name: its Parquet conversion, or where there is none, the data files in its repository.

import { readFileSync } from 'node:fs'
import { InputError } from '@rlvr/core'
import { readHubSettings } from '@rlvr/core/helpers'
import { DATA_FILE } from './formats/index.js'
import { isValues, type Value, type Values } from './formats/rows.js'
import { HubCache, Refusal } from './hub-cache.js'
import { quoted } from './messages.js'
import { assignSplits, type Choice, groupByName, isDataFile, type SplitFile, type Surroundings } from './sources.js'

const MAX_LISTING_BYTES = 32 * 2 ** 20

interface Remote {
  url: URL
  name: string
}

type Listing = Map<string, Remote[]>

export async function fetchDataset(id: string, choice: Choice, where: Surroundings): Promise<SplitFile[]> {
  if (!/^(\w[\w.-]*\/)?\w[\w.-]*$/.test(id) || id.includes('..')) {
    throw new InputError(
      `"${id}" is not the name of a Hub data set. Write it as OWNER/NAME, and a subset in the option "subset".`,
    )
  }
  const hub = new HubCache(where, await readHubSettings('dataset'))
  try {
    const listing = (await converted(hub, id, choice.subset)) ?? (await stored(hub, id, choice.subset))
    const files: SplitFile[] = []
    let isPartial = false
    for (const [{ url, name }, split] of assignSplits(listing, choice, id, where.log)) {
      const label = `${id}/${name}`
      const { file, trail } = await hub.get(url, label, { ending: DATA_FILE.exec(name)?.[0].toLowerCase() })
      isPartial ||= /\/partial[-/]/.test(trail)
      files.push({ path: file, label, split })
    }
    if (isPartial)
      where.log.warn(`${id}: the Hub converts only the first 5 GB of a split. Download its files to read them all.`)
    return files
  } catch (error) {
    throw error instanceof Refusal ? explain(error, id) : error
  } finally {
    await hub.close()
  }
}

function explain({ status }: Refusal, id: string): InputError {
  if (status === 0)
    return new InputError(
      `${id} is not a local path or a cached data set, and the Hub is offline. Check the name, or unset HF_HUB_OFFLINE.`,
    )
  return new InputError(
    `${id} is not a local path, and the Hub does not give it (HTTP ${status}). Check the name. ` +
      'For a private or gated data set, accept its terms and set HF_TOKEN.',
  )
}

async function list(hub: HubCache, id: string, path: string): Promise<Values> {
  const { file } = await hub.get(new URL(`api/datasets/${id}${path}`, hub.endpoint), `listing of ${id}`, {
    maxBytes: MAX_LISTING_BYTES,
  })
  try {
    const listing: Value = JSON.parse(readFileSync(file, 'utf8'))
    if (isValues(listing)) return listing
  } catch {
    // Reported below, like any other answer that is no listing.
  }
  throw malformed(id)
}

const malformed = (id: string): InputError =>
  new InputError(`The Hub's listing of ${id} is not in the form that it documents. Check HF_ENDPOINT.`)

async function converted(hub: HubCache, id: string, subset: string | undefined): Promise<Listing | undefined> {
  const subsets = await list(hub, id, '/parquet').catch((error: unknown): Values => {
    if (error instanceof Refusal) return {}
    throw error
  })
  const names = Object.keys(subsets)
  if (names.length === 0) return undefined
  const chosen = subset ?? (names.length === 1 ? names[0] : ['default', 'main'].find((name) => names.includes(name)))
  if (chosen === undefined || !names.includes(chosen)) {
    throw new InputError(
      `${id} has the subsets ${quoted(names)}. Name one in the option "subset", as in --set data.subset=NAME.`,
    )
  }
  const splits = subsets[chosen]
  if (!isValues(splits)) throw malformed(id)
  const remotes = (split: string, urls: Value): Remote[] => {
    if (!Array.isArray(urls) || !urls.every((url) => typeof url === 'string' && URL.canParse(url, hub.endpoint.href)))
      throw malformed(id)
    // A mirror passes the Hub's own addresses on, but is the one to ask.
    const onEndpoint = (url: Value): URL =>
      new URL(String(url).replace(/^https:\/\/huggingface\.co\//, ''), hub.endpoint)
    return urls.map((url, at) => ({ url: onEndpoint(url), name: `${chosen}/${split}/${at}.parquet` }))
  }
  return new Map(Object.entries(splits).map(([split, urls]) => [split, remotes(split, urls)]))
}

async function stored(hub: HubCache, id: string, subset: string | undefined): Promise<Listing> {
  const { siblings } = await list(hub, id, '')
  const isPlain = (name: string): boolean => !name.split(/[\\/]/).some((part) => part === '' || part.startsWith('.'))
  const names = (Array.isArray(siblings) ? siblings : [])
    .map((sibling) => (isValues(sibling) ? String(sibling.rfilename) : ''))
    .filter((name) => isPlain(name) && isDataFile(name) && (subset === undefined || name.split('/').includes(subset)))
  if (names.length === 0) {
    throw new InputError(
      `${id} has no Parquet conversion and no data file${subset ? ` under "${subset}"` : ''}. Export it with Python's datasets.`,
    )
  }
  const remote = (name: string): Remote => ({
    name,
    url: new URL(`datasets/${id}/resolve/main/${name.split('/').map(encodeURIComponent).join('/')}`, hub.endpoint),
  })
  return new Map([...groupByName(names)].map(([split, files]) => [split, files.map(remote)]))
}
