// A data set on the Hub: the files of its Parquet conversion, and those of its repository.
import { readFile } from 'node:fs/promises'
import { InputError } from '@rlvr/contracts'
import { HubClient, type HubOptions } from './client.js'
import { type Cached, DatasetCache, type Refused } from './dataset-cache.js'
import type { HubSettings } from './settings.js'

const MAX_LISTING_BYTES = 32 * 2 ** 20

export interface DatasetFile {
  name: string
  /** Absolute, or from the endpoint. */
  address: string
}

export class DatasetRepo {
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
        `"${name}" is not the name of a Hub data set. Write it as OWNER/NAME, and a subset in the option "subset".`,
      )
    }
    this.#client = new HubClient(settings, options, 'remote')
    this.#cache = new DatasetCache(this.#client)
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

  /** The repository's own files, less any hidden ones. */
  async stored(): Promise<DatasetFile[]> {
    const { siblings } = Object(await this.#read(this.#given(await this.#list(''))))
    if (!Array.isArray(siblings)) throw this.#malformed()
    return siblings
      .map((sibling) => String(sibling?.rfilename ?? ''))
      .filter((name) => !name.split(/[\\/]/).some((part) => part === '' || part.startsWith('.')))
      .map((name) => ({
        name,
        address: `datasets/${this.name}/resolve/main/${name.split('/').map(encodeURIComponent).join('/')}`,
      }))
  }

  /** `ending` is for the cached file's name. `isPartial` tells that the Hub converted only the start of the split. */
  async fetch({ name, address }: DatasetFile, ending?: string): Promise<{ path: string; isPartial: boolean }> {
    const label = `${this.name}/${name}`
    // A mirror passes the Hub's own addresses on, but is the one to ask.
    const url = new URL(address.replace(/^https:\/\/huggingface\.co\//, ''), this.#endpoint)
    if (!/^https?:$/.test(url.protocol)) {
      throw new InputError(`The Hub gives ${label} an address that is not HTTP. Download it by hand.`)
    }
    const { path, trail } = this.#given(await this.#cache.get({ url, label, ending }))
    return { path, isPartial: /\/partial[-/]/.test(trail) }
  }

  #list(path: string): Promise<Cached | Refused> {
    const url = new URL(`api/datasets/${this.name}${path}`, this.#endpoint)
    return this.#cache.get({ url, label: `listing of ${this.name}`, maxBytes: MAX_LISTING_BYTES })
  }

  #read({ path }: Cached): Promise<unknown> {
    return readFile(path, 'utf8')
      .then(JSON.parse)
      .catch(() => Promise.reject(this.#malformed()))
  }

  #mapOf<T>(listed: unknown, convert: (key: string, value: unknown) => T): Map<string, T> {
    if (!(listed instanceof Object) || Array.isArray(listed)) throw this.#malformed()
    return new Map(Object.entries(listed).map(([key, value]) => [key, convert(key, value)]))
  }

  #given(result: Cached | Refused): Cached {
    if (!('status' in result)) return result
    throw new InputError(
      result.status === 0
        ? `${this.name} is not a local path or a cached data set, and the Hub is offline. Check the name, or unset HF_HUB_OFFLINE.`
        : `${this.name} is not a local path, and the Hub does not give it (HTTP ${result.status}). Check the name. ` +
            this.#client.accessAdvice(result.status),
    )
  }

  #malformed(): InputError {
    return new InputError(`The Hub's listing of ${this.name} is not in the form that it documents. Check HF_ENDPOINT.`)
  }
}
