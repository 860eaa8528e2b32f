import { readdirSync, readFileSync } from 'node:fs'
import { createServer, type IncomingMessage } from 'node:http'
import type { AddressInfo } from 'node:net'
import { afterEach, expect, onTestFinished, test, vi } from 'vitest'
import { scratch } from '../../../test/support/scratch.js'
import { fixture, jsonl, read, sums } from './support.js'

type Answer = { status?: number; headers?: Record<string, string>; body?: string | Buffer }

async function serve(answer: (request: IncomingMessage) => Answer | undefined) {
  const requests: { url?: string; token?: string; status: number }[] = []
  const server = createServer((request, response) => {
    const { status = 200, headers, body } = answer(request) ?? { status: 404 }
    requests.push({ url: request.url, token: request.headers.authorization, status })
    response.writeHead(status, headers).end(body)
  })
  await new Promise<void>((done) => server.listen(0, '127.0.0.1', done))
  onTestFinished(() => void server.close())
  return { requests, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}` }
}

async function hub(answer: (request: IncomingMessage) => Answer | undefined) {
  const [server, home] = [await serve(answer), scratch()]
  const env = { HF_ENDPOINT: server.url, HF_HOME: home, HF_TOKEN: 'hf_test', HF_HUB_OFFLINE: '0' }
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value)
  return { ...server, home }
}

afterEach(() => void vi.unstubAllEnvs())

const parquet = readFileSync(fixture('snappy.parquet'))
const json = (value: unknown): Answer => ({ body: JSON.stringify(value) })

test('a data set comes with its splits, is cached, and the token stays with the Hub', async () => {
  const files = await serve(({ headers }) =>
    headers['if-none-match'] === '"1"' ? { status: 304 } : { body: parquet, headers: { etag: '"1"' } },
  )
  let isDown = false
  const { url, requests } = await hub((request) => {
    if (isDown) return { status: 503 }
    if (request.url === '/api/datasets/me/sums') return json({ siblings: [] })
    if (request.url !== '/api/datasets/me/sums/parquet')
      return { status: 302, headers: { location: `${files.url}/blob` } }
    return json({
      main: { train: [`${url}/api/datasets/me/sums/parquet/main/train/0.parquet`], test: [`${files.url}/listed`] },
      other: {},
    })
  })
  const { rows } = await read('me/sums')
  expect(rows.map(({ split }) => split)).toEqual([...Array(6).fill('train'), ...Array(6).fill('test')])
  expect(requests.map(({ token }) => token)).toEqual(Array(3).fill('Bearer hf_test'))

  expect((await read('hf://datasets/me/sums')).rows).toEqual(rows)
  expect(files.requests.map(({ status, token }) => [status, token])).toEqual(
    [200, 200, 304, 304].map((status) => [status, undefined]),
  )
  isDown = true
  expect(await read('me/sums')).toMatchObject({ rows, warnings: expect.stringContaining('cached') })
  vi.stubEnv('HF_HUB_OFFLINE', '1')
  const asked = requests.length
  expect((await read('hf:me/sums')).rows).toEqual(rows)
  await expect(read('me/other')).rejects.toThrow(/Hub is offline/)
  expect(requests).toHaveLength(asked)
})

test('names in a listing never become paths, and only HTTP is followed', async () => {
  let address = '/partial-train/0.parquet'
  const { home } = await hub(({ url }) =>
    url!.endsWith('/parquet') ? json({ '../../a': { '../../../b': [address] } }) : { body: parquet },
  )
  expect(await read('me/sums')).toMatchObject({ tasks: { length: 6 }, warnings: expect.stringContaining('first 5 GB') })
  const kept = readdirSync(home, { recursive: true, encoding: 'utf8' })
  expect(kept.filter((name) => !/^rlvr-datasets(.v1(.[\da-f]{32}(\.parquet)?(\.stamp)?)?)?$/.test(name))).toEqual([])
  address = `file://${fixture('snappy.parquet')}`
  await expect(read('me/sums')).rejects.toThrow(/not HTTP/)
  await expect(read('hf:me/../secret')).rejects.toThrow(/not the name of a Hub dataset/)
})

test('a data set with no conversion is read from its own files', async () => {
  const { requests } = await hub(({ url }) => {
    const names = ['README.md', 'data/train 1.jsonl', 'data/test.jsonl', '../../api/up.json']
    if (url === '/api/datasets/me/raw') return json({ siblings: names.map((rfilename) => ({ rfilename })) })
    return url!.includes('/resolve/') ? { body: jsonl(sums(1)) } : undefined
  })
  expect((await read('me/raw')).rows.map(({ split }) => split)).toEqual(['train', 'test'])
  expect(requests.slice(3).map(({ url }) => url)).toEqual(
    ['train%201', 'test'].map((name) => `/datasets/me/raw/resolve/main/data/${name}.jsonl`),
  )
})

test('a passing fault is tried again, and a lasting one is explained', async () => {
  let faults = 1
  await hub(({ url }) => {
    if (url!.includes('gated')) return { status: 401 }
    if (url!.includes('odd')) return { body: '<html>' }
    if (url!.endsWith('/parquet')) return json({ a: { train: ['/0.parquet'] }, b: {} })
    return faults-- > 0 ? { status: 429 } : { body: parquet }
  })
  await expect(read('me/sums')).rejects.toThrow(/subsets "a", "b".*data.subset=/)
  expect((await read('me/sums', { subset: 'a' })).tasks).toHaveLength(6)
  await expect(read('me/gated')).rejects.toThrow(/HTTP 401.*HF_TOKEN/)
  await expect(read('me/odd')).rejects.toThrow(/not in the form/)
})

test('the token is not sent where the user has turned that off', async () => {
  const sent: unknown[] = []
  await hub(({ url, headers }) => {
    sent.push(headers.authorization)
    return url!.endsWith('/parquet') ? json({ a: { train: ['/0.parquet'] } }) : { body: parquet }
  })
  vi.stubEnv('HF_HUB_DISABLE_IMPLICIT_TOKEN', '1')
  await read('me/sums')
  expect(sent).toEqual([undefined, undefined, undefined])
})
