// Asks the Hub what it has under one of a model's file names, and says what each refusal means.
import { InputError } from '@rlvr/contracts'
import type { Reply } from '@rlvr/http'
import type { HubClient } from './client.js'
import { COMMIT, noRevision } from './revision.js'
import type { HubSettings } from './settings.js'

const MAX_REDIRECTS = 10

export interface FileName {
  repo: string
  revision: string
  file: string
}

export interface RemoteFile {
  file: string
  commit: string
  etag: string
  size: number
}

/** `certain` is false for a bare 404, which a mirror also gives for a model that it lacks. */
interface Absent {
  certain: boolean
}

export const urlOf = ({ repo, revision, file }: FileName, { endpoint }: HubSettings): URL =>
  new URL(`${repo}/resolve/${encodeURIComponent(revision)}/${encodeURIComponent(file)}`, endpoint)

/** `wait` is the most milliseconds to allow, where that is less than the settings do. */
export async function describe(client: HubClient, name: FileName, wait = Infinity): Promise<RemoteFile | Absent> {
  const { repo, revision, file } = name
  const { endpoint, offline, cache, askTimeout } = client.settings
  if (offline) {
    throw new InputError(
      `${file} of ${repo} is not in the cache at ${cache}, and ${offline} is set. Unset it, or give a folder that holds the model.`,
    )
  }
  const reply = await head(client, urlOf(name, client.settings), Math.min(wait, askTimeout) / 1000)
  const { status, headers } = reply
  const code = headers['x-error-code'] ?? ''
  if (status === 404 && !/^(Repo|Revision)NotFound$/.test(code)) return { certain: code === 'EntryNotFound' }
  if (status >= 400) throw refusal(reply, name, client)
  const commit = COMMIT.test(revision) ? revision : (headers['x-repo-commit'] ?? '')
  const etag = (headers['x-linked-etag'] ?? headers.etag ?? '').replace(/^W\/|"/g, '')
  const size = Number(headers['x-linked-size'] ?? headers['content-length'])
  // The commit and the ETag become file names.
  if (COMMIT.test(commit) && /^[\w-]{1,128}$/.test(etag) && size >= 0) return { file, commit, etag, size }
  throw new InputError(
    `${endpoint.origin} does not answer like a Hugging Face hub: it gives no commit, ETag or size ` +
      `for ${file} of ${repo}. Check HF_ENDPOINT, and any proxy or sign-in page in between.`,
  )
}

/** A large file is described by the redirect to its storage host, so that one is not followed. */
async function head(client: HubClient, url: URL, seconds: number, redirects = 0): Promise<Reply> {
  const reply = await client.send(url, { method: 'HEAD', seconds })
  const { location, 'x-linked-size': size } = reply.headers
  if (!reply.error || reply.status >= 400 || !location || size) return reply
  if (redirects === MAX_REDIRECTS) throw reply.error
  return head(client, new URL(location, url), seconds, redirects + 1)
}

function refusal({ status, headers }: Reply, { repo, revision }: FileName, client: HubClient): InputError {
  const { endpoint } = client.settings
  const code = headers['x-error-code']
  if (code === 'RevisionNotFound') return noRevision(repo, revision)
  return new InputError(
    code === 'GatedRepo'
      ? `${repo} is gated. Accept its terms at ${endpoint.origin}/${repo}. ${client.accessAdvice(status)}`
      : `"${repo}" is neither a folder nor a model that ${endpoint.origin} serves (it answers ${status}). ` +
          `Check the name. ${client.accessAdvice(status)}`,
  )
}
