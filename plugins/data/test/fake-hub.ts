// A loopback Hub with one data set, which has commits and may have a Parquet conversion of the newest.
import { createHash } from 'node:crypto'
import { tableFromArrays, tableToIPC } from '@uwdata/flechette'
import { onTestFinished, vi } from 'vitest'
import { scratch } from '../../../test/support/scratch.js'
import { listen } from '../../model-hf/test/fake-hub.js'

export const NAME = 'me/sums'

type Files = Record<string, string | Buffer>

const sha1 = (content: string | Buffer) => createHash('sha1').update(content).digest('hex')

/** The readers go by content, so Arrow can stand for Parquet, which nothing here writes. */
function columnar(lines: string) {
  const rows = lines
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
  const columns = Object.keys(rows[0]).map((name) => [name, rows.map((row) => row[name])])
  return Buffer.from(tableToIPC(tableFromArrays(Object.fromEntries(columns)), { format: 'stream' })!)
}

/** Points the environment at the Hub and at an empty cache. */
export async function datasetHub(files: Files) {
  const commits = new Map<string, Files>()
  const hub = {
    requests: [] as string[],
    head: '',
    /** JSON lines, by `SUBSET/SPLIT`. */
    conversion: undefined as Files | undefined,
    /** Headers for a 429 to the next request. */
    limit: undefined as Record<string, string> | undefined,
    push(next: Files) {
      hub.head = sha1(String(commits.size))
      commits.set(hub.head, next)
      return hub.head
    },
  }
  hub.push(files)

  function answer(path: string): string | Buffer | undefined {
    const [, converted] = /^\/api\/datasets\/me\/sums\/parquet\/(.+)\/0\.parquet$/.exec(path) ?? []
    if (converted) return columnar(String(hub.conversion![converted]))
    if (path.endsWith('/parquet') && hub.conversion) {
      const listing: Record<string, object> = {}
      for (const [subset, split] of Object.keys(hub.conversion).map((key) => key.split('/')))
        listing[subset] = { ...listing[subset], [split]: [`${url}${path}/${subset}/${split}/0.parquet`] }
      return JSON.stringify(listing)
    }
    const [, revision = 'main', name] = /\/(?:revision|resolve)\/([^/]+)(?:\/(.+))?$/.exec(path) ?? []
    const sha = revision === 'main' ? hub.head : revision
    const tree = commits.get(sha)
    if (!tree || path.endsWith('/parquet')) return undefined
    return name ? tree[name] : JSON.stringify({ sha, siblings: Object.keys(tree).map((rfilename) => ({ rfilename })) })
  }
  const { url } = await listen((request, response) => {
    const path = decodeURIComponent(request.url!)
    const { limit } = hub
    hub.requests.push(path)
    hub.limit = undefined
    if (limit) return void response.writeHead(429, limit).end()
    const body = answer(path)
    if (body !== undefined) return void response.writeHead(200, { etag: `"${sha1(body)}"` }).end(body)
    response
      .writeHead(404, { 'x-error-code': path.includes('/revision/') ? 'RevisionNotFound' : 'EntryNotFound' })
      .end()
  })
  const env = { HF_ENDPOINT: url, HF_HOME: scratch(), HF_TOKEN: '', HF_HUB_OFFLINE: '0', HF_DATASETS_OFFLINE: '0' }
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value)
  onTestFinished(() => void vi.unstubAllEnvs())
  return hub
}
