// A data set on the Hub: the files of its Parquet conversion, and those of its repository.
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { InputError } from '@rlvr/contracts'
import { HubClient, type HubOptions } from './client.js'
import { type Cached, DatasetCache, type Refused } from './dataset-cache.js'
import { COMMIT, checkRevision, noRevision } from './revision.js'
import type { HubSettings } from './settings.js'
import { Snapshots } from './snapshots.js'

const MAX_LISTING_BYTES = 32 * 2 ** 20

export interface DatasetFile {
  name: string
  /** Absolute, or from the endpoint. */
  address: string
  /** Set where the address names one. */
  commit?: string | undefined
}

export interface DatasetCommit {
  /** A mirror may not tell. */
  commit: string | undefined
  /** By name. */
  files: Map<string, DatasetFile>
}

export class DatasetRepo {
  readonly snapshots: Snapshots
  readonly #client: HubClient
  readonly #cache: DatasetCache
  readonly #endpoint: URL

  constructor(
    readonly name: string,
    settings: HubSettings,
    options: HubOptions,
  ) {
    if (!/^(\w[\w.-]*\/)?\w[\w.-]*$/.test(name) || name.includes('..')) {
      throw new InputError(
        `"${name}" is not the name of a Hub dataset. Write it as OWNER/NAME, and a subset in the option "subset".`,
      )
    }
    this.#client = new HubClient(settings, options, 'remote')
    this.#cache = new DatasetCache(this.#client)
    this.snapshots = new Snapshots(join(this.#cache.folder, 'snapshots', name.replace('/', '--')))
    this.#endpoint = settings.endpoint
  }

  /** The files of the Parquet conversion, by subset and split. Empty if there is none. */
  async converted(): Promise<Map<string, Map<string, DatasetFile[]>>> {
    const listing = await this.#list('/parquet')
    if ('status' in listing) return new Map()
    const filesOf = (folder: string, addresses: unknown): DatasetFile[] => {
      const isAddress = (one: unknown): boolean => typeof one === 'string' && URL.canParse(one, this.#endpoint.href)
      if (!Array.isArray(addresses) || !addresses.every(isAddress)) throw this.#malformed()
      return addresses.map((address, at) => ({ name: `${folder}/${at}.parquet`, address }))
    }
    return this.#mapOf(await this.#read(listing), (subset, splits) =>
      this.#mapOf(splits, (split, addresses) => filesOf(`${subset}/${split}`, addresses)),
    )
  }

  /** The commit that a branch or a tag stands at, and by default the newest. */
  async commitAt(revision?: string): Promise<DatasetCommit> {
    if (revision !== undefined) checkRevision(revision)
    const path = revision === undefined ? '' : `/revision/${encodeURIComponent(revision)}`
    const listing = await this.#list(path, COMMIT.test(revision ?? ''))
    if (revision && 'status' in listing && listing.code === 'RevisionNotFound') throw noRevision(this.name, revision)
    const commit = await this.#commitIn(this.#given(listing), revision)
    if (!commit) throw this.#malformed()
    return commit
  }

  /** The newest commit, if the Hub or the cache tells it. */
  async findCommit(): Promise<DatasetCommit | undefined> {
    const listing = await this.#list('')
    return 'status' in listing ? undefined : this.#commitIn(listing)
  }

  /** `ending` is for the cached file's name. `isPartial` tells that the Hub converted only the start of the split. */
  async fetch({ name, address, commit }: DatasetFile, ending?: string): Promise<{ path: string; isPartial: boolean }> {
    const label = `${this.name}/${name}`
    // A mirror passes the Hub's own addresses on, but is the one to ask.
    const url = new URL(address.replace(/^https:\/\/huggingface\.co\//, ''), this.#endpoint)
    if (!/^https?:$/.test(url.protocol)) {
      throw new InputError(`The Hub gives ${label} an address that is not HTTP. Download it by hand.`)
    }
    const { path, trail } = this.#given(await this.#cache.get({ url, label, ending, isFixed: commit !== undefined }))
    return { path, isPartial: /\/partial[-/]/.test(trail) }
  }

  #list(path: string, isFixed = false): Promise<Cached | Refused> {
    const url = new URL(`api/datasets/${this.name}${path}`, this.#endpoint)
    return this.#cache.get({ url, label: `listing of ${this.name}`, maxBytes: MAX_LISTING_BYTES, isFixed })
  }

  async #commitIn(listing: Cached, revision = 'main'): Promise<DatasetCommit | undefined> {
    const { sha, siblings } = Object(await this.#read(listing))
    if (!Array.isArray(siblings)) return undefined
    const commit = typeof sha === 'string' && COMMIT.test(sha) ? sha : undefined
    const folder = `datasets/${this.name}/resolve/${commit ?? encodeURIComponent(revision)}`
    const files = siblings
      .map((sibling) => String(sibling?.rfilename ?? ''))
      .filter((name) => !name.split(/[\\/]/).some((part) => /^\.*$/.test(part)))
      .map((name) => ({ name, address: `${folder}/${name.split('/').map(encodeURIComponent).join('/')}`, commit }))
    return { commit, files: new Map(files.map((file) => [file.name, file])) }
  }

  #read({ path }: Cached): Promise<unknown> {
    return readFile(path, 'utf8')
      .then(JSON.parse)
      .catch(() => undefined)
  }

  #mapOf<T>(listed: unknown, convert: (key: string, value: unknown) => T): Map<string, T> {
    if (!(listed instanceof Object) || Array.isArray(listed)) throw this.#malformed()
    return new Map(Object.entries(listed).map(([key, value]) => [key, convert(key, value)]))
  }

  #given(result: Cached | Refused): Cached {
    if (!('status' in result)) return result
    const { offline } = this.#client.settings
    const fix = offline ? `unset ${offline}` : 'run again once it answers'
    throw new InputError(
      result.status === 0
        ? `${this.name} is not a local path or a cached dataset, and the Hub is offline. Check the name, or ${fix}.`
        : `${this.name} is not a local path, and the Hub does not serve it (HTTP ${result.status}). Check the name. ` +
            this.#client.accessAdvice(result.status),
    )
  }

  #malformed(): InputError {
    return new InputError(`The Hub's listing of ${this.name} is not in the form that it documents. Check HF_ENDPOINT.`)
  }
}
