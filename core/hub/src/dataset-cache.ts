// Downloads of data sets. Files are named by a hash of their address, never by what the server says.
import { createHash } from 'node:crypto'
import { existsSync, readFileSync } from 'node:fs'
import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { isInputError, messageOf } from '@rlvr/contracts'
import { replacePath } from '@rlvr/run'
import type { HubClient } from './client.js'

const SILENCE_SECONDS = 60

export interface Wanted {
  url: URL
  label: string
  /** For the cached file's name. */
  ending?: string | undefined
  maxBytes?: number
  /** The address names a commit, so a cached copy is never out of date. */
  isFixed?: boolean | undefined
}

export interface Cached {
  path: string
  /** The paths that the redirects went through. */
  trail: string
}

/** The Hub's status, or 0 where it could not be asked. */
export interface Refused {
  status: number
  /** Its `X-Error-Code`. */
  code?: string | undefined
}

interface Stamp {
  etag?: string | undefined
  trail: string
}

export class DatasetCache {
  /** The version of the cache's format is in its path. */
  readonly folder: string
  #isOffline: boolean

  constructor(private readonly client: HubClient) {
    this.folder = join(client.settings.home, 'rlvr-datasets', 'v1')
    this.#isOffline = client.settings.offline !== undefined
  }

  /** The cached copy, brought up to date where the Hub can be reached. */
  async get(wanted: Wanted): Promise<Cached | Refused> {
    const { url, label, ending = '' } = wanted
    const name = createHash('sha256').update(url.href).digest('hex').slice(0, 32) + ending
    const path = join(this.folder, name)
    const stamp = readStamp(path)
    if (stamp && (wanted.isFixed || this.#isOffline)) return { path, trail: stamp.trail }
    if (this.#isOffline) return { status: 0 }
    if (!stamp) return this.client.retry(label, () => this.#download(wanted, path))
    return this.#download(wanted, path, stamp).catch((error: unknown) => {
      this.client.options.signal?.throwIfAborted()
      if (isInputError(error)) throw error
      this.client.options.onWarning?.(`The Hub failed (${messageOf(error)}), so the cached ${label} is used.`)
      this.#isOffline = true
      return { path, trail: stamp.trail }
    })
  }

  async #download({ url, label, maxBytes }: Wanted, path: string, stamp?: Stamp): Promise<Cached | Refused> {
    const { client } = this
    async function* counted(body: AsyncIterable<Buffer>, total: number): AsyncIterable<Buffer> {
      let done = 0
      for await (const bytes of body) {
        done += bytes.length
        client.report(label, done, Math.max(done, total))
        yield bytes
      }
    }
    const { status, headers, visited } = await client.send(
      url,
      { headers: { 'if-none-match': stamp?.etag }, seconds: SILENCE_SECONDS, maxBytes, followRedirects: true },
      async (body, { status, headers }) =>
        status === 200 &&
        replacePath(path, (draft) => writeFile(draft, counted(body, Number(headers['content-length'] ?? 0)))),
    )
    if (status === 304 && stamp) return { path, trail: stamp.trail }
    if (status !== 200) return { status, code: headers['x-error-code'] }
    const trail = visited.map(({ pathname }) => pathname).join('')
    await writeFile(`${path}.stamp`, JSON.stringify({ etag: headers.etag, trail } satisfies Stamp))
    return { path, trail }
  }
}

function readStamp(path: string): Stamp | undefined {
  try {
    return existsSync(path) ? JSON.parse(readFileSync(`${path}.stamp`, 'utf8')) : undefined
  } catch {
    // Without its stamp, a file is downloaded again.
    return undefined
  }
}
