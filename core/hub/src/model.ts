// A model on the Hub, seen through the cache. What is cached is used as it is, with no request.
import { InputError, messageOf } from '@rlvr/contracts'
import { HubClient, type HubOptions } from './client.js'
import { describe, type RemoteFile, urlOf } from './describe.js'
import { download } from './download.js'
import { ModelCache } from './model-cache.js'
import { checkRevision } from './revision.js'
import type { HubSettings } from './settings.js'

const NAME = /^(?!.*(\.\.|--))(\w[\w.-]{0,95}\/)?\w[\w.-]{0,95}$/
const WEIGHTS = ['model.safetensors', 'model.safetensors.index.json']
/** Milliseconds that a cached model waits to learn whether an optional file exists. */
const BRIEF_WAIT = 2000
const REPORT_INTERVAL = 100
const DISK_FAULTS = /^(ENOSPC|EDQUOT|EACCES|EPERM|EROFS|ENOTDIR|EEXIST|EFBIG)$/

export interface ModelOptions extends HubOptions {
  /** A branch, tag or commit. The default is `main`. */
  revision?: string | undefined
}

export class ModelRepo {
  readonly #cache: ModelCache
  readonly #client: HubClient
  #commit = ''
  /** The Hub has shown that it has this commit, so its 404 means that a file is absent. */
  #served = false
  #unreachable = false

  private constructor(
    readonly name: string,
    settings: HubSettings,
    options: HubOptions,
  ) {
    this.#cache = new ModelCache(name, settings)
    this.#client = new HubClient(settings, options, 'all')
  }

  static async open(name: string, settings: HubSettings, options: ModelOptions): Promise<ModelRepo | undefined> {
    const { revision = 'main' } = options
    if (!NAME.test(name)) return undefined
    checkRevision(revision)
    const repo = new ModelRepo(name, settings, options)
    await repo.#pin(revision)
    return repo
  }

  /** The path on this machine of one of these files, fetched if need be. Undefined if the model has none of them. */
  async find(...files: string[]): Promise<string | undefined> {
    const cached = await this.#cache.find(this.#commit, ...files)
    if (cached) return cached
    for (const file of files) {
      const remote = await this.#client.retry(`${file} of ${this.name}`, () => this.#look(file))
      if (remote) return this.#fetch(remote)
    }
    return undefined
  }

  /** For a file that many models lack. A cached model does without it if the Hub cannot be asked. */
  async findOptional(file: string): Promise<string | undefined> {
    const { settings, options } = this.#client
    const cached = await this.#cache.find(this.#commit, file)
    if (cached || settings.offline || this.#unreachable) return cached
    // With the weights still to come, the Hub must answer anyway.
    if (!(await this.#cache.find(this.#commit, ...WEIGHTS))) return this.find(file)
    const remote = await this.#look(file, BRIEF_WAIT).catch((error) => {
      options.signal?.throwIfAborted()
      this.#unreachable = true
      options.onWarning?.(
        `Using ${this.name} as cached, since the Hub cannot be asked for ${file} (${messageOf(error)}).`,
      )
      return undefined
    })
    return remote && this.#fetch(remote)
  }

  /** Whether the model has the file, as far as can be told without fetching it. */
  async has(file: string): Promise<boolean> {
    return Boolean((await this.#cache.find(this.#commit, file)) ?? (await this.#look(file, BRIEF_WAIT).catch(() => {})))
  }

  /** Settles on one commit, so that files of two versions never mix. */
  async #pin(revision: string): Promise<void> {
    this.#commit = (await this.#cache.commitOf(revision)) ?? ''
    if (this.#commit && (await this.#cache.find(this.#commit, 'config.json'))) return
    const config = { repo: this.name, revision, file: 'config.json' }
    const remote = await this.#client.retry(`config.json of ${this.name}`, () => describe(this.#client, config))
    if ('certain' in remote) {
      throw new InputError(
        remote.certain
          ? `${this.name} has no config.json. Name a full model in transformers' format, not an adapter or a GGUF copy.`
          : `"${this.name}" is neither a folder nor a model that ${this.#client.settings.endpoint.origin} serves at "${revision}". Check the name.`,
      )
    }
    this.#commit = remote.commit
    await this.#fetch(remote)
    await this.#cache.setCommit(revision, remote.commit)
  }

  /** Asks about a file of the pinned commit, unless the cache knows that there is none. */
  async #look(file: string, wait?: number): Promise<RemoteFile | undefined> {
    if (await this.#cache.lacks(this.#commit, file)) return undefined
    const remote = await describe(this.#client, { repo: this.name, revision: this.#commit, file }, wait)
    if (!('certain' in remote)) return remote
    if (remote.certain || this.#served) await this.#cache.noteLacking(this.#commit, file)
    return undefined
  }

  async #fetch({ file, commit, etag, size }: RemoteFile): Promise<string> {
    this.#served = true
    const show = (done: number): void => this.#client.report(`Downloading ${file}`, done, size)
    let shown = 0
    function report(done: number): void {
      if (done === size || Date.now() - shown < REPORT_INTERVAL) return
      shown = Date.now()
      show(done)
    }
    const { settings } = this.#client
    const [url, label] = [urlOf({ repo: this.name, revision: commit, file }, settings), `${file} of ${this.name}`]
    try {
      await download(this.#client, { url, label, etag, size, blob: this.#cache.blob(etag), report })
      await this.#cache.publish(this.#commit, file, etag)
    } catch (error) {
      if (!DISK_FAULTS.test(String((error as NodeJS.ErrnoException).code))) throw error
      throw new InputError(
        `Cannot store ${label} (${size} bytes) in ${settings.cache}: ${messageOf(error)}. ` +
          'Free some space, or set HF_HOME to a folder that can be written.',
      )
    }
    show(size)
    return this.#cache.path(this.#commit, file)
  }
}
