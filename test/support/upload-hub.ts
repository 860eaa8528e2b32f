// A loopback server that takes uploads as the Hub does: the requests of @huggingface/hub, with Git LFS for weights.
import type { IncomingMessage } from 'node:http'
import { buffer } from 'node:stream/consumers'
import { onTestFinished, vi } from 'vitest'
import { listen, sha256 } from '../../plugins/model-hf/test/fake-hub.js'
import { scratch } from './scratch.js'

export const TOKEN = 'hf_aTokenOfTheTests'
/** Larger files go in parts of this size. */
const PART = 50_000

export interface Repo {
  private: boolean
  files: Record<string, Buffer>
  commits: number
}

type Answer = [status: number, json?: object]

/** Points the environment at it. A request whose path matches `failing` gets a 500. */
export async function uploadHub() {
  const hub = {
    repos: {} as Record<string, Repo>,
    requests: [] as { path: string; headers: IncomingMessage['headers'] }[],
    failing: undefined as RegExp | undefined,
  }
  const [objects, parts] = [new Map<string, Buffer>(), new Map<string, Buffer>()]

  function store(path: string, body: Buffer): Answer {
    const [, oid, part] = /^\/storage\/(\w+)(?:\/(\w+))?/.exec(path)!
    if (part && part !== 'done') return [parts.set(`${oid}/${part}`, body) && 200]
    const listed: { partNumber: number }[] | undefined = part ? JSON.parse(String(body)).parts : undefined
    const whole = listed ? Buffer.concat(listed.map(({ partNumber }) => parts.get(`${oid}/${partNumber}`)!)) : body
    return sha256(whole) === oid ? [objects.set(oid, whole) && 200] : [400, { error: 'Wrong checksum' }]
  }

  function actionsFor({ oid, size }: { oid: string; size: number }) {
    const href = `${url}/storage/${oid}`
    const each = Array.from({ length: Math.ceil(size / PART) }, (_, at) => [`0000${at + 1}`, `${href}/${at + 1}`])
    const inParts = { href: `${href}/done`, header: { chunk_size: `${PART}`, ...Object.fromEntries(each) } }
    return { oid, size, ...(!objects.has(oid) && { actions: { upload: size > PART ? inParts : { href } } }) }
  }

  function commit(repo: Repo, body: Buffer): Answer {
    const [header, ...changes] = String(body)
      .split('\n')
      .map((line) => JSON.parse(line))
    if (header.value.parentCommit !== `commit${repo.commits}`) return [412, { error: 'A commit has happened since' }]
    for (const { key, value } of changes) {
      if (key === 'deletedFile') delete repo.files[value.path]
      else repo.files[value.path] = key === 'lfsFile' ? objects.get(value.oid)! : Buffer.from(value.content, 'base64')
    }
    return [200, { commitOid: `commit${++repo.commits}`, commitUrl: url }]
  }

  function answer(path: string, { authorization }: IncomingMessage['headers'], body: Buffer): Answer {
    if (hub.failing?.test(path)) return [500, { error: 'Out of order' }]
    if (path.startsWith('/storage/')) return store(path, body)
    if (authorization !== `Bearer ${TOKEN}`) return [401, { error: `Invalid credentials: ${authorization}` }]
    const json = () => JSON.parse(String(body))
    if (path === '/api/repos/create') {
      const { organization, name, visibility } = json()
      if (hub.repos[`${organization}/${name}`]) return [409, { error: 'You already created this model repo' }]
      const files = { '.gitattributes': Buffer.from('*.safetensors filter=lfs') }
      hub.repos[`${organization}/${name}`] = { private: visibility === 'private', files, commits: 0 }
      return [200, { url }]
    }
    const [, name, action] = /^(?:\/api\/models)?\/([^/]+\/[^/]+?)(?:\.git)?\/(\w+)\//.exec(path) ?? []
    const repo = hub.repos[name!]
    if (!repo) return [404, { error: 'Repository not found' }]
    if (action === 'commit') return commit(repo, body)
    if (action === 'info') return [200, { transfer: 'basic', objects: json().objects.map(actionsFor) }]
    if (action === 'preupload') {
      const modeOf = (path: string) => (/\.(safetensors|gguf|onnx)$/.test(path) ? 'lfs' : 'regular')
      return [200, { files: json().files.map(({ path }: { path: string }) => ({ path, uploadMode: modeOf(path) })) }]
    }
    const siblings = Object.keys(repo.files).map((rfilename) => ({ rfilename }))
    return [200, { id: name, private: repo.private, sha: `commit${repo.commits}`, siblings }]
  }

  const { url } = await listen(async (request, response) => {
    const path = new URL(request.url!, url).pathname
    hub.requests.push({ path, headers: request.headers })
    const [status, json = {}] = answer(path, request.headers, await buffer(request))
    response.writeHead(status, { 'content-type': 'application/json', etag: '"part"' }).end(JSON.stringify(json))
  })
  const unset = ['HF_HUB_OFFLINE', 'TRANSFORMERS_OFFLINE', 'HUGGING_FACE_HUB_TOKEN', 'HF_TOKEN_PATH']
  for (const name of [...unset, ...Object.keys(process.env).filter((name) => /_proxy$/i.test(name))])
    vi.stubEnv(name, '')
  for (const [name, value] of Object.entries({ HF_ENDPOINT: url, HF_TOKEN: TOKEN, HF_HOME: scratch() }))
    vi.stubEnv(name, value)
  onTestFinished(() => void vi.unstubAllEnvs())
  return Object.assign(hub, { url })
}
