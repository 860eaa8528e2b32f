// Uploads a model in one commit, through Hugging Face's own library.
import { type CommitOperation, commit, createRepo, HubApiError, modelInfo } from '@huggingface/hub'
import { InputError, isInputError, messageOf, printable } from '@rlvr/contracts'
import { HttpClient } from '@rlvr/http'
import type { HubSettings } from './settings.js'

const NAME = /^(?!.*(\.\.|--|\.git$))\w([\w.-]{0,94}\w)?\/\w([\w.-]{0,94}\w)?$/
/** The Hub puts it in every new repository. */
const ATTRIBUTES = '.gitattributes'

export interface UploadOptions {
  signal?: AbortSignal | undefined
  /** Creates a public repository, and allows one that is public already. */
  isPublic?: boolean | undefined
  /** Allows a repository that holds files. The commit replaces them all. */
  overwrite?: boolean | undefined
}

export interface UploadFile {
  /** Within the repository. */
  path: string
  /** A `file:` URL is read as it is sent. */
  content: URL | Blob
}

/** What each of the library's calls takes. */
interface Access {
  hubUrl: string
  accessToken: string
  fetch: typeof fetch
}

interface Existing {
  isPublic: boolean
  commit: string | undefined
  files: string[]
}

const statusOf = (error: unknown): number | undefined => (error instanceof HubApiError ? error.statusCode : undefined)

export class ModelUpload {
  readonly url: string

  private constructor(
    readonly name: string,
    private readonly settings: HubSettings,
    private readonly options: UploadOptions,
  ) {
    this.url = `${settings.endpoint.origin}${settings.endpoint.pathname}${name}`
  }

  static async open(name: string, settings: HubSettings, options: UploadOptions): Promise<ModelUpload> {
    const { offline, token, tokenSource } = settings
    if (!NAME.test(name))
      throw new InputError(
        `"${name}" is not a valid repository name. Use OWNER/NAME, of letters, digits, "-", "_" and ".".`,
      )
    if (offline) throw new InputError(`Nothing can be pushed while ${offline} is set. Unset it.`)
    if (!token) throw new InputError('Pushing needs a token with write access. Set HF_TOKEN, or run `hf auth login`.')
    if (!token.startsWith('hf_')) throw new InputError(`The token in ${tokenSource} must start with "hf_". Replace it.`)
    const upload = new ModelUpload(name, settings, options)
    await upload.#connected((access) => upload.#inspect(access))
    return upload
  }

  /** The repository holds all of the files afterwards, or is as it was. Large files that it has already are not sent again. */
  send(files: UploadFile[], title: string): Promise<{ isPublic: boolean }> {
    const { isPublic = false, signal } = this.options
    const repo = { type: 'model', name: this.name } as const
    return this.#connected(async (access) => {
      const failure = await createRepo({ ...access, repo, visibility: isPublic ? 'public' : 'private' }).then(
        () => undefined,
        (error: unknown) => error,
      )
      // Asked again, since it may have changed meanwhile, and a mirror may have ignored the visibility.
      const existing = await this.#inspect(access)
      if (failure && !existing) throw failure
      const stale = existing?.files.filter((path) => !files.some((file) => file.path === path)) ?? []
      const operations: CommitOperation[] = [
        ...stale.map((path) => ({ operation: 'delete' as const, path })),
        ...files.map((file) => ({ operation: 'addOrUpdate' as const, ...file })),
      ]
      const request = { repo, title, operations, parentCommit: existing?.commit, abortSignal: signal, useXet: false }
      await commit({ ...access, ...request })
      return { isPublic: existing?.isPublic ?? isPublic }
    })
  }

  /** Undefined if there is no such repository. Refuses one that the options do not allow. */
  async #inspect(access: Access): Promise<Existing | undefined> {
    const info = await modelInfo({ ...access, name: this.name, additionalFields: ['sha', 'filePaths'] }).catch(
      (error: unknown) => (statusOf(error) === 404 ? undefined : Promise.reject(error)),
    )
    if (!info) return undefined
    const [isPublic, files] = [!info.private, info.filePaths.filter((path) => path !== ATTRIBUTES)]
    if (isPublic && !this.options.isPublic)
      throw new InputError(`${this.url} is public. To publish there, add --public. Or choose another name.`)
    if (files.length > 0 && !this.options.overwrite) {
      const some = `${files.slice(0, 3).join(', ')}${files.length > 3 ? ' and more' : ''}`
      throw new InputError(
        `${this.url} holds ${some}. To replace all its files, add --overwrite. Or choose another name.`,
      )
    }
    return { isPublic, commit: info.sha, files }
  }

  async #connected<Result>(work: (access: Access) => Promise<Result>): Promise<Result> {
    const { signal } = this.options
    const http = new HttpClient({ proxied: 'all' })
    // To be able to follow a redirect, fetch would keep all of an upload in memory.
    const send: Access['fetch'] = (address, init) =>
      http.fetch(String(address), {
        signal,
        ...init,
        ...(init?.method === 'PUT' && { redirect: 'error', window: null }),
      })
    const hubUrl = this.settings.endpoint.href.replace(/\/$/, '')
    try {
      return await work({ hubUrl, accessToken: this.settings.token!, fetch: send })
    } catch (error) {
      signal?.throwIfAborted()
      throw this.#explain(error)
    } finally {
      await http.close()
    }
  }

  #explain(error: unknown): unknown {
    // fetch wraps the error that says why.
    const cause = (error instanceof TypeError && error.cause) || error
    if (isInputError(cause)) return cause
    const { token, tokenSource } = this.settings
    // The address of a large file's storage is signed, and servers quote the key that they refuse.
    const said = printable(messageOf(cause).split('. URL: ')[0]!.replaceAll(token!, '[secret]').slice(0, 300))
    const problem = `Could not push to ${this.url}: ${said}.`
    if ([401, 403].includes(statusOf(error)!))
      return new InputError(`${problem} Check the owner's name, and that the token in ${tokenSource} may write there.`)
    return new Error(statusOf(error) ? problem : `${problem} Check the network, HTTPS_PROXY and HF_ENDPOINT.`)
  }
}
