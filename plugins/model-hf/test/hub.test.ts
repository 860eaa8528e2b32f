import { spawn } from 'node:child_process'
import { once } from 'node:events'
import {
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs'
import { request, type ServerResponse } from 'node:http'
import { join } from 'node:path'
import type { Progress } from '@rlvr/core'
import { workingSeconds } from '@rlvr/hub'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { tinyModel } from '../../../test/support/models.js'
import { type OpenOptions, openModel } from '../src/model.js'
import { edited, refusal } from './edit.js'
import { COMMIT, fakeHub, listen, REPO, sha256 } from './fake-hub.js'

const WEIGHTS = readFileSync(join(tinyModel(), 'model.safetensors'))

/** Opens the model, and gives the bytes of its first weights file. */
async function pull(options?: OpenOptions) {
  const weights = await (await openModel(REPO, options)).weights()
  return readFileSync(Object.values(weights)[0]!.file)
}

const pullsWhole = async (options?: OpenOptions) => expect(sha256(await pull(options))).toBe(sha256(WEIGHTS))

/** Sends the start of a file, and then nothing. */
const sendPart = (response: ServerResponse, then = () => {}) =>
  response.writeHead(200, { 'content-length': WEIGHTS.length }).write(WEIGHTS.subarray(0, 5000), then) || true

const partials = (cached: string) =>
  readdirSync(join(cached, 'blobs'))
    .filter((name) => name.endsWith('.incomplete'))
    .map((name) => statSync(join(cached, 'blobs', name)).size)

describe('downloading', () => {
  test('fills the standard cache, with the weights last and only on demand', async () => {
    const hub = await fakeHub(tinyModel())
    const progress: Progress[] = []
    const model = await openModel(REPO, { onProgress: (item) => progress.push(item) })
    expect([model.name, model.tokenizer.stopIds]).toEqual([REPO, [2, 0]])
    expect(hub.requests.map(({ file }) => file)).not.toContain('model.safetensors')

    await model.weights()
    expect(readFileSync(join(hub.cached, 'refs/main'), 'utf8')).toBe(COMMIT)
    expect(readlinkSync(join(hub.cached, 'snapshots', COMMIT, 'model.safetensors'))).toBe(
      `../../blobs/${sha256(WEIGHTS)}`,
    )
    expect(existsSync(join(hub.cached, '.no_exist', COMMIT, 'chat_template.jinja'))).toBe(true)
    expect(partials(hub.cached)).toEqual([])
    const [done, total] = [WEIGHTS.length, WEIGHTS.length]
    expect(progress.at(-1)).toEqual({ label: 'Downloading model.safetensors', done, total, unit: 'bytes' })
    expect(new Set(hub.requests.slice(1).map(({ revision }) => revision))).toEqual(new Set([COMMIT]))
  })

  test.for(['llama', 'llama3', 'qwen3'] as const)('%s needs no request once cached', async (name) => {
    const hub = await fakeHub(tinyModel(name))
    await pull()
    hub.requests.length = 0
    const [cached, local] = [await openModel(REPO), await openModel(tinyModel(name))]
    expect(Object.keys(await cached.weights())).toEqual(Object.keys(await local.weights()))
    expect(cached.tokenizer.chat!([])).toBe(local.tokenizer.chat!([]))
    expect(hub.requests).toEqual([])
  })

  test.for(['refs/pr/1', COMMIT])('takes the revision %s', async (revision) => {
    const hub = await fakeHub(tinyModel())
    await pullsWhole({ revision })
    expect(existsSync(join(hub.cached, 'refs/main'))).toBe(false)
    vi.stubEnv('HF_HUB_OFFLINE', '1')
    await pullsWhole({ revision })
  })

  test('follows the redirect that the hub gives for small files', async () => {
    const hub = await fakeHub(tinyModel())
    hub.fault = ({ file, revision }, response) =>
      revision === 'main' && response.writeHead(307, { location: `../${COMMIT}/${file}`, 'content-length': 0 }).end()
    await pullsWhole()
  })

  test.for(['drops', 'stalls'])('resumes when the connection %s', async (how) => {
    const hub = await fakeHub(tinyModel())
    vi.stubEnv('HF_HUB_DOWNLOAD_TIMEOUT', '1')
    hub.fault = ({ host }, response) =>
      host === 'storage' &&
      hub.downloads().length === 1 &&
      sendPart(response, () => how === 'drops' && setTimeout(() => response.destroy(), 200))
    await pullsWhole()
    expect(hub.downloads().map(({ headers }) => headers.range)).toEqual([undefined, 'bytes=5000-'])
  })

  test('starts again if the server ignores the range', async () => {
    const hub = await fakeHub(tinyModel())
    hub.fault = ({ host }, response) =>
      host === 'storage' &&
      (hub.downloads().length > 1 ? response.end(WEIGHTS) : sendPart(response, () => response.socket!.end()))
    await pullsWhole()
  })

  test('resumes what a killed process left', async () => {
    const hub = await fakeHub(tinyModel())
    await openModel(REPO)
    hub.fault = ({ host }, response) => host === 'storage' && sendPart(response)
    const module = new URL('../dist/index.js', import.meta.url)
    const script = `await (await (await import('${module}')).openModel('${REPO}')).weights()`
    const child = spawn(process.execPath, ['--input-type=module', '-e', script])
    onTestFinished(() => void child.kill('SIGKILL'))
    await expect.poll(() => partials(hub.cached), { timeout: 60_000 }).toEqual([5000])
    expect(existsSync(join(hub.cached, 'snapshots', COMMIT, 'model.safetensors'))).toBe(false)

    // This one first waits for the other process, and shows its progress.
    hub.fault = undefined
    const exited = once(child, 'exit')
    await pullsWhole({ onProgress: ({ done }) => done === 5000 && child.kill('SIGKILL') })
    await exited
    expect(hub.downloads().map(({ headers }) => headers.range)).toEqual([undefined, 'bytes=5000-'])
    expect(partials(hub.cached)).toEqual([])
  })

  test('stops on a signal, and keeps what it has', async () => {
    const hub = await fakeHub(tinyModel())
    hub.fault = ({ host }, response) => host === 'storage' && sendPart(response)
    const controller = new AbortController()
    const onProgress = ({ total }: Progress) => total === WEIGHTS.length && controller.abort()
    await expect(pull({ signal: controller.signal, onProgress })).rejects.toMatchObject({ name: 'AbortError' })
    hub.fault = undefined
    await pullsWhole()
    expect(hub.downloads().at(-1)!.headers.range).toMatch(/^bytes=\d+-$/)
  })

  test('several at once share one download', async () => {
    const hub = await fakeHub(tinyModel())
    await Promise.all([pullsWhole(), pullsWhole(), pullsWhole()])
    expect(hub.downloads()).toHaveLength(1)
  })

  test('never caches bytes that fail their checksum', async () => {
    const hub = await fakeHub(tinyModel())
    hub.fault = ({ host }, response) => host === 'storage' && response.end(Buffer.from(WEIGHTS).fill(1, 9000, 9001))
    const model = await openModel(REPO)
    await expect(model.weights()).rejects.toMatchObject(refusal(/model\.safetensors.*checksum/))
    expect(readdirSync(join(hub.cached, 'blobs')).filter((name) => name.startsWith(sha256(WEIGHTS)))).toEqual([])
    hub.fault = undefined
    expect(await model.weights()).toHaveProperty(['model.norm.weight'])
  })

  test('deleting a truncated file, as the message says, mends the cache', async () => {
    const hub = await fakeHub(tinyModel())
    await pull()
    const file = join(hub.cached, 'snapshots', COMMIT, 'model.safetensors')
    truncateSync(file, 9000)
    await expect(pull()).rejects.toMatchObject(refusal(/model\.safetensors.*truncated.*Delete it/))
    rmSync(file)
    await pullsWhole()
  })

  test('retries a busy server', async () => {
    const hub = await fakeHub(tinyModel())
    hub.fault = (_, response) =>
      hub.requests.length <= 2 && response.writeHead([429, 503][hub.requests.length - 1]!).end()
    await pullsWhole()
  })
})

describe('a rate limit', () => {
  const limit = (response: ServerResponse, seconds: number) =>
    response.writeHead(429, { ratelimit: `"resolvers";r=0;t=${seconds}` }).end()

  test('is waited out, with a message and off the clock', async () => {
    const hub = await fakeHub(tinyModel())
    let [opensAt, atLimit, atReset] = [0, 0, 0]
    hub.fault = (_, response) => {
      if (hub.requests.length === 1) [opensAt, atLimit] = [Date.now() + 500, workingSeconds()]
      if (hub.requests.length === 2) atReset = workingSeconds()
      return Date.now() < opensAt && limit(response, 0)
    }
    const onWarning = vi.fn()
    await pullsWhole({ onWarning })
    expect(onWarning.mock.calls).toEqual([[expect.stringMatching(/rate limit.*Waiting 1 s.*set HF_TOKEN/)]])
    expect(atReset).toBe(atLimit)
  })

  test('gives way to Ctrl-C, and one of a day is not waited for', async () => {
    const hub = await fakeHub(tinyModel())
    hub.fault = (_, response) => limit(response, 299)
    const stop = new AbortController()
    const onWarning = vi.fn(() => setImmediate(() => stop.abort()))
    await expect(pull({ signal: stop.signal, onWarning })).rejects.toThrow(/aborted/)
    expect(onWarning.mock.calls).toEqual([[expect.stringContaining('Waiting 300 s')]])
    hub.fault = (_, response) => limit(response, 86_400)
    await expect(pull()).rejects.toMatchObject(refusal(/Run again in 86401 s.*HF_TOKEN/))
  })
})

describe('an expired token', () => {
  const refuse = (response: ServerResponse) =>
    response.writeHead(401, { 'x-error-message': 'Invalid credentials in Authorization header' }).end()

  test('does not keep a public model away', async () => {
    const hub = await fakeHub(tinyModel())
    writeFileSync(join(hub.home, 'token'), 'expired')
    hub.fault = ({ headers }, response) => headers.authorization && refuse(response)
    const onWarning = vi.fn()
    await pullsWhole({ onWarning })
    expect(onWarning.mock.calls).toEqual([[expect.stringContaining(join(hub.home, 'token'))]])
  })

  test('is named by where it is kept', async () => {
    const hub = await fakeHub(tinyModel())
    writeFileSync(join(hub.home, 'token'), 'expired')
    hub.fault = (_, response) => refuse(response)
    await expect(pull()).rejects.toThrow(`${join(hub.home, 'token')}, which may have expired. Log in again`)
    vi.stubEnv('HF_TOKEN', 'expired')
    await expect(pull()).rejects.toThrow('HF_TOKEN, which may have expired. Set it to a new one')
  })
})

describe('the environment', () => {
  test('the token goes to the hub alone, from HF_TOKEN or else the token file', async () => {
    const hub = await fakeHub(tinyModel())
    const sent = () => new Set(hub.requests.splice(0).map(({ host, headers }) => `${host} ${headers.authorization}`))
    writeFileSync(join(hub.home, 'token'), 'from-file\n')
    const model = await openModel(REPO)
    expect(sent()).toEqual(new Set(['hub Bearer from-file']))
    vi.stubEnv('HF_TOKEN', 'from-variable')
    await pull()
    expect(sent()).toEqual(new Set(['hub Bearer from-variable', 'storage undefined']))
    expect(JSON.stringify(model)).not.toContain('from-file')
  })

  test.for([
    ['HF_HUB_CACHE', ''],
    ['HUGGINGFACE_HUB_CACHE', ''],
    ['XDG_CACHE_HOME', 'huggingface/hub'],
  ] as const)('%s places the cache', async ([variable, inside]) => {
    const hub = await fakeHub(tinyModel())
    vi.stubEnv('HF_HOME', undefined)
    vi.stubEnv(variable, hub.home)
    await openModel(REPO)
    expect(readdirSync(join(hub.home, inside))).toEqual(['models--acme--tiny'])
  })

  test('takes a huge deadline, and does without symbolic links and progress', async () => {
    const hub = await fakeHub(tinyModel())
    vi.stubEnv('HF_HUB_ETAG_TIMEOUT', '1500000000')
    vi.stubEnv('HF_HUB_DISABLE_SYMLINKS', 'true')
    vi.stubEnv('HF_HUB_DISABLE_PROGRESS_BARS', 'YES')
    await pullsWhole({ onProgress: () => expect.unreachable() })
    expect(lstatSync(join(hub.cached, 'snapshots', COMMIT, 'model.safetensors')).isFile()).toBe(true)
  })

  test('goes through a proxy, unless NO_PROXY names the host', async () => {
    const hub = await fakeHub(tinyModel())
    let proxied = 0
    const proxy = await listen((incoming, outgoing) => {
      proxied++
      const { method, headers } = incoming
      request(incoming.url!, { method, headers }, (reply) =>
        reply.pipe(outgoing.writeHead(reply.statusCode!, reply.headers)),
      ).end()
    })
    vi.stubEnv('HTTP_PROXY', proxy.url)
    await openModel(REPO)
    const before = hub.requests.length
    expect(proxied).toBe(before)
    vi.stubEnv('NO_PROXY', '127.0.0.1')
    await pullsWhole()
    expect(proxied).toBe(before)
  })

  test('asks HTTPS_PROXY for a tunnel, and keeps its password out of messages', async () => {
    const [hub, proxy] = [await fakeHub(tinyModel()), await listen(() => {})]
    const tunnels: unknown[] = []
    proxy.server.on('connect', ({ url, headers }, socket) => {
      tunnels.push([url, headers['proxy-authorization']])
      socket.end('HTTP/1.1 407 Proxy Authentication Required\r\n\r\n')
    })
    vi.stubEnv('HF_ENDPOINT', hub.url.replace('http', 'https'))
    vi.stubEnv('HTTPS_PROXY', proxy.url.replace('//', '//me:hush@'))
    await expect(openModel(REPO)).rejects.toMatchObject(refusal(/^(?!.*hush).*407.*HTTPS_PROXY/))
    expect(tunnels[0]).toEqual([new URL(hub.url).host, `Basic ${btoa('me:hush')}`])
  })

  test.for(['HF_HUB_OFFLINE', 'TRANSFORMERS_OFFLINE'])('%s forbids every request', async (variable) => {
    const hub = await fakeHub(tinyModel())
    await openModel(REPO)
    hub.requests.length = 0
    vi.stubEnv(variable, 'on')
    await expect(openModel('acme/other')).rejects.toMatchObject(refusal(RegExp(`acme/other.*${variable} is set`)))
    await expect(pull()).rejects.toMatchObject(refusal(/model\.safetensors of acme\/tiny is not in the cache/))
    expect(hub.requests).toEqual([])
  })

  test('a cache that another client filled works with a silent hub, after one short question', async () => {
    const hub = await fakeHub(tinyModel())
    await pull()
    rmSync(join(hub.cached, '.no_exist'), { recursive: true })
    hub.requests.length = 0
    hub.fault = () => true
    vi.stubEnv('HF_HUB_ETAG_TIMEOUT', '1500000000')
    const onWarning = vi.fn()
    await pullsWhole({ onWarning })
    expect(hub.requests.length).toBeLessThanOrEqual(1)
    expect(onWarning).toHaveBeenCalledExactlyOnceWith(expect.stringContaining('does not respond within 2 s'))
  })

  test('a half-filled cache is completed, not taken for the whole model', async () => {
    const hub = await fakeHub(tinyModel())
    await pull()
    rmSync(join(hub.cached, 'snapshots', COMMIT, 'tokenizer_config.json'))
    expect((await openModel(REPO)).tokenizer.chat).toBeDefined()
  })
})

describe('refusals', () => {
  test('a missing model or revision', async () => {
    await fakeHub(tinyModel())
    await expect(openModel('acme/typo')).rejects.toMatchObject(refusal(/"acme\/typo" is neither.*HF_TOKEN/))
    await expect(openModel(REPO, { revision: 'v9' })).rejects.toMatchObject(refusal(/no revision "v9"/))
    await expect(openModel(REPO, { revision: '../x' })).rejects.toMatchObject(refusal(/not a revision/))
  })

  test.for([
    [403, { 'x-error-code': 'GatedRepo' }, /acme\/tiny is gated.*HF_TOKEN/],
    [404, {}, /neither a folder nor a model/],
    [404, { 'x-error-code': 'EntryNotFound' }, /no config\.json/],
    [200, {}, /does not answer like a Hugging Face hub/],
    [200, { 'x-repo-commit': COMMIT, etag: '../../x', 'content-length': 2 }, /does not answer like/],
  ] as const)('an answer of %i with %j', async ([status, headers, message]) => {
    const hub = await fakeHub(tinyModel())
    hub.fault = (_, response) => response.writeHead(status, headers).end()
    await expect(openModel(REPO)).rejects.toMatchObject(refusal(message))
    expect(hub.requests).toHaveLength(1)
    expect(existsSync(hub.cached)).toBe(false)
  })

  test('a hub that never answers', async () => {
    const hub = await fakeHub(tinyModel())
    hub.fault = () => true
    vi.stubEnv('HF_HUB_ETAG_TIMEOUT', '0.05')
    await expect(openModel(REPO)).rejects.toMatchObject(
      refusal(/config\.json of acme\/tiny.*does not respond.*HTTPS_PROXY/),
    )
  })

  test('pickled weights, without fetching them', async () => {
    const folder = edited(tinyModel())
    renameSync(join(folder, 'model.safetensors'), join(folder, 'pytorch_model.bin'))
    const hub = await fakeHub(folder)
    await expect(pull()).rejects.toMatchObject(refusal(/only pytorch_model\.bin/))
    expect(hub.requests.filter(({ file }) => file.endsWith('.bin')).map(({ method }) => method)).toEqual(['HEAD'])
  })

  test('a cache that cannot be written', async () => {
    const hub = await fakeHub(tinyModel())
    writeFileSync(join(hub.home, 'hub'), '')
    await expect(openModel(REPO)).rejects.toMatchObject(refusal(/Cannot store config\.json.*HF_HOME/))
  })
})
