// A loopback server that answers like the hub, and a second one that stands for its storage host.
import { createHash } from 'node:crypto'
import { existsSync, readFileSync } from 'node:fs'
import { createServer, type IncomingMessage, type RequestListener, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { onTestFinished, vi } from 'vitest'
import { scratch } from '../../../test/support/scratch.js'

export const REPO = 'acme/tiny'
export const COMMIT = 'c'.repeat(40)

export const sha256 = (bytes: Buffer) => createHash('sha256').update(bytes).digest('hex')

export async function listen(handler: RequestListener) {
  const server = createServer(handler)
  await new Promise<void>((done) => server.listen(0, '127.0.0.1', done))
  onTestFinished(() => {
    server.close()
    server.closeAllConnections()
  })
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, server }
}

export interface Seen {
  host: 'hub' | 'storage'
  method: string
  revision: string
  file: string
  headers: IncomingMessage['headers']
}

/** Returns true if it has dealt with the request. */
export type Fault = (seen: Seen, response: ServerResponse, bytes: Buffer) => unknown

/** Serves `folder` as REPO, and points the environment at it and at an empty cache. */
export async function fakeHub(folder: string) {
  const home = scratch()
  const state = { requests: [] as Seen[], fault: undefined as Fault | undefined }
  const serve =
    (host: Seen['host']): RequestListener =>
    (request, response) => {
      const [, repo, revision = '', file = ''] = /^\/(.+)\/resolve\/([^/]+)\/(.+)$/.exec(request.url!) ?? []
      const seen = { host, method: request.method!, revision, file, headers: request.headers }
      state.requests.push(seen)
      const bytes = existsSync(join(folder, file)) ? readFileSync(join(folder, file)) : undefined
      if (state.fault?.(seen, response, bytes!)) return
      const refuse = (status: number, code: string) => void response.writeHead(status, { 'x-error-code': code }).end()
      if (repo !== REPO) return refuse(401, 'RepoNotFound')
      if (!['main', 'refs%2Fpr%2F1', COMMIT].includes(revision)) return refuse(404, 'RevisionNotFound')
      if (!bytes) return refuse(404, 'EntryNotFound')
      const large = file.endsWith('.safetensors')
      if (host === 'hub') response.setHeader('x-repo-commit', COMMIT)
      if (host === 'hub' && large) {
        const linked = { 'x-linked-etag': `"${sha256(bytes)}"`, 'x-linked-size': bytes.length }
        return void response.writeHead(302, { location: storage.url + request.url, ...linked }).end()
      }
      const from = Number(/bytes=(\d+)-/.exec(request.headers.range ?? '')?.[1] ?? 0)
      if (from) response.setHeader('content-range', `bytes ${from}-${bytes.length - 1}/${bytes.length}`)
      const headers = { etag: `W/"${sha256(bytes).slice(0, 40)}"`, 'content-length': bytes.length - from }
      response.writeHead(from ? 206 : 200, headers).end(bytes.subarray(from))
    }
  const [hub, storage] = [await listen(serve('hub')), await listen(serve('storage'))]
  for (const name of Object.keys(process.env)) {
    if (/^(HF_|HUGGING|TRANSFORMERS_)|_proxy$/i.test(name)) vi.stubEnv(name, undefined)
  }
  vi.stubEnv('HF_ENDPOINT', hub.url)
  vi.stubEnv('HF_HOME', home)
  onTestFinished(() => void vi.unstubAllEnvs())
  const downloads = () => state.requests.filter(({ host, method }) => host === 'storage' && method === 'GET')
  return Object.assign(state, { ...hub, home, cached: join(home, 'hub/models--acme--tiny'), downloads })
}
