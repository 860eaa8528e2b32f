import { execFile } from 'node:child_process'
import {
  appendFileSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs'
import { type IncomingHttpHeaders, request } from 'node:http'
import { join } from 'node:path'
import { text as textOf } from 'node:stream/consumers'
import { promisify } from 'node:util'
import { renderReport, serve } from '@rlvr/plugin-dashboard'
import { Run } from '@rlvr/run'
import { expect, onTestFinished, test, vi } from 'vitest'
import { lockFolder } from '../../../core/run/src/lock.js'
import { served } from '../../../test/support/dashboard.js'
import { scratch } from '../../../test/support/scratch.js'
import { readMetrics } from '../src/metrics.js'
import { groupOf, writeRun } from './support.js'

const SECRET = 'hunter2'
const task = { id: 'a', prompt: 'Say.' }

/** Unlike `fetch`, this sends the path and the headers as they are given. */
function get(url: string, path: string, options: { headers?: Record<string, string>; method?: string } = {}) {
  return new Promise<{ status?: number; headers: IncomingHttpHeaders; body: string }>((done, fail) =>
    request(url, { path, ...options }, async (response) =>
      done({ status: response.statusCode, headers: response.headers, body: await textOf(response) }),
    )
      .on('error', fail)
      .end(),
  )
}
const getJson = async (url: string, path: string) => JSON.parse((await get(url, `/api/3/${path}`)).body)

async function twoRuns() {
  const base = scratch()
  const secret = { id: SECRET, prompt: SECRET, domain: SECRET }
  const outside = await writeRun(join(base, 'outside'), [[groupOf(secret, SECRET)]], {
    'config.json': { created: SECRET, stages: [{ plugins: [] }] },
    'summary.json': { status: 'failed', reason: SECRET },
    'audit.json': { findings: [{ kind: SECRET }] },
  })
  appendFileSync(join(outside, 'metrics.jsonl'), `{"step":2,"${SECRET}":1}\n`)
  mkdirSync(join(outside, 'evaluations'))
  writeFileSync(join(outside, 'evaluations/step-1-after-test.json'), `{"format":1,"step":1,"metrics":{"${SECRET}":1}}`)
  const run = await writeRun(join(base, 'runs/run'), [[groupOf(task, 'Hello')]])
  return { outside, run, url: await served(join(base, 'runs')) }
}

/** The addresses that tell anything of the secret run. */
async function leaksOf(url: string, id: string): Promise<string[]> {
  const paths = ['runs?', 'run?', 'domains?', 'search?', 'search?text=e&', 'group?step=1&', 'cases?limit=9&', 'report?']
  const bodies = await Promise.all(paths.map((path) => get(url, `/api/3/${path}run=${encodeURIComponent(id)}`)))
  return paths.filter((_, at) => bodies[at]!.body.includes(SECRET))
}

test('no address reaches outside the runs', async () => {
  const { outside, run, url } = await twoRuns()
  expect(await leaksOf(await served(outside), 'outside')).toHaveLength(7)
  symlinkSync(outside, join(run, '../link'))
  expect((await getJson(url, 'runs')).map(({ id }: { id: string }) => id)).toEqual(['run'])
  for (const id of ['../outside', 'run/../../outside', outside, '..\\outside', 'link', '.', '', 'run\0', '__proto__']) {
    expect(await leaksOf(url, id), id).toEqual([])
    expect((await get(url, `/api/3/run?run=${encodeURIComponent(id)}`)).status, id).toBe(404)
  }
  for (const path of [
    '/run/config.json',
    '/../outside/config.json',
    '/%2e%2e/outside/config.json',
    `/${outside}`,
    '/%',
  ]) {
    expect((await get(url, path)).status, path).toBe(404)
  }
  expect((await get(url, '/api/3/group?run=run&step=../../outside')).status).toBe(400)
})

test.for([
  ['.'],
  ['config.json', 'metrics.jsonl', 'summary.json', 'audit.json'],
  ['rollouts', 'index', 'evaluations'],
  ['rollouts/step-000001.jsonl', 'index/step-000001.txt', 'evaluations/step-1-after-test.json'],
])('links in place of %s and others are not followed', async (names) => {
  const { outside, run, url } = await twoRuns()
  mkdirSync(join(run, 'evaluations'))
  expect((await getJson(url, 'run?run=run')).id).toBe('run')
  for (const name of names) {
    rmSync(join(run, name), { recursive: true, force: true })
    symlinkSync(join(outside, name), join(run, name))
  }
  expect(await leaksOf(url, 'run')).toEqual([])
})

test('other sites are refused, and the page may run only its own script', async () => {
  const { url } = await twoRuns()
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:/)
  const statusAs = async (host: string) => (await get(url, '/api/3/runs', { headers: { host } })).status
  for (const host of ['localhost:9000', 'LOCALHOST', '127.0.0.1', '[::1]:80'])
    expect(await statusAs(host), host).toBe(200)
  for (const host of ['other.test', 'localhost.other.test', '127.0.0.1.other.test', 'other.test@localhost']) {
    expect(await statusAs(host), host).toBe(403)
  }
  expect((await get(url, '/api/3/runs', { headers: { 'sec-fetch-site': 'cross-site' } })).status).toBe(403)
  expect((await get(url, '/api/3/runs', { method: 'POST' })).status).toBe(405)
  const { headers } = await get(url, '/')
  expect(headers['content-security-policy']).toMatch(
    /^default-src 'none'; script-src 'sha256-[^' ]+';.*frame-ancestors 'none'$/,
  )
  expect(headers['access-control-allow-origin']).toBeUndefined()
})

test('only a post of JSON asks the model, and only on loopback', async () => {
  const { run, url } = await twoRuns()
  const post = async (base: string, headers: object, body = '{"prompt": "Hello"}') =>
    (await fetch(`${base}api/3/ask?run=run`, { method: 'POST', headers, body })).status
  const json = { 'content-type': 'application/json' }
  expect((await get(url, '/api/3/ask?run=run')).status).toBe(405)
  expect([await post(url, { 'content-type': 'text/plain' }), await post(url, json, '{')]).toEqual([415, 400])
  expect((await getJson(url, 'offer?run=run')).obstacle).toContain('Only "rlvr ui" loads models')

  const plan = vi.fn()
  const exposed = await serve(run, { port: 0, host: '0.0.0.0' }, { plan })
  onTestFinished(() => exposed.close())
  expect((await getJson(exposed.url, 'offer?run=run')).obstacle).toContain('Other machines can reach')
  expect([await post(exposed.url, json), plan.mock.calls]).toEqual([409, []])
})

test('another user of the machine gets no data', async (context) => {
  if (process.platform !== 'linux') context.skip('only Linux says who owns a socket')
  const { url } = await twoRuns()
  // Root can run the client as someone else. Any other user has to make the server's user differ.
  const uid = process.getuid!() === 0 ? 65534 : undefined
  if (!uid) onTestFinished(vi.spyOn(process as { getuid(): number }, 'getuid').mockReturnValue(65534).mockRestore)
  const ask = `exec 3<>/dev/tcp/127.0.0.1/${new URL(url).port}
    printf 'GET /api/3/runs HTTP/1.0\\r\\nHost: localhost\\r\\n\\r\\n' >&3; cat <&3`
  const { stdout } = await promisify(execFile)('bash', ['-c', ask], { uid, cwd: '/' })
  expect(stdout).toMatch(/^HTTP\/1.1 403.*belongs to another user/s)
})

test('a wrong folder or port is named, with the cure', async () => {
  const { run, url } = await twoRuns()
  await expect(serve(join(run, 'nothing'))).rejects.toThrow('nothing does not exist. Name a run')
  await expect(serve(join(run, 'config.json'))).rejects.toThrow('is not a folder')
  await expect(serve(run, { port: 1.5 })).rejects.toThrow('whole number')
  await expect(serve(run, { port: Number(new URL(url).port) })).rejects.toThrow('is in use. Choose another')
  expect(() => renderReport(join(run, '..'))).toThrow(`Name one of the runs in it`)
  expect(() => renderReport(run, { megabytes: Number.NaN })).toThrow('--megabytes must be')
})

test('a run is running while its lock is fresh, and has crashed without one', async () => {
  const { run, url } = await twoRuns()
  const status = async () => (await getJson(url, 'run?run=run')).status
  const unlock = await lockFolder(run)
  expect(await status()).toBe('running')
  await unlock()
  expect(await status()).toBe('crashed')
  writeFileSync(join(run, '.lock-abc-1-1'), '')
  expect(await status()).toBe('running')
  // Another machine's trainer may only be paused.
  utimesSync(join(run, '.lock-abc-1-1'), 0, 0)
  expect(await status()).toBe('silent')
})

test('a damaged or newer file is named, and hides nothing else', async () => {
  const { run, url } = await twoRuns()
  writeFileSync(join(run, 'config.json'), '{"format": 2}')
  writeFileSync(join(run, 'audit.json'), '{"format": 1, "findings": 7}')
  writeFileSync(join(run, 'summary.json'), '')
  appendFileSync(join(run, 'metrics.jsonl'), 'null\n\0\0\n{"step":2,"__proto__":3}\r\n{"step":3,"acc')
  const { table, problems } = await getJson(url, 'run?run=run')
  expect(table).toMatchObject({ steps: [1, 2], columns: { accuracy: [1, null] } })
  expect([...problems, ...table.problems]).toEqual([
    'summary.json is left out: it is damaged, or not a file of a run.',
    'config.json is left out: it has format 2, and this version reads up to 1. Upgrade rlvr.',
    'audit.json is left out: it is damaged, or not a file of a run.',
    'metrics.jsonl has lines that are damaged or out of order. 2 left out.',
  ])
  expect(await getJson(url, 'runs')).toMatchObject([{ id: 'run', steps: 2 }])
  renameSync(join(run, 'rollouts'), join(run, 'elsewhere'))
  expect(await getJson(url, 'search?run=run')).toEqual({ hits: [], next: null, problems: [] })
})

test('metrics come in pieces, each line once, and anew when the past has changed', () => {
  const run = scratch()
  const path = join(run, 'metrics.jsonl')
  writeFileSync(path, '{"step":1,"a":1}\n{"step":2,"a":2}\n{"step":3,')
  const first = readMetrics(new Run(run), undefined, [], 20)
  expect(first).toMatchObject({ table: { steps: [1] }, more: true })
  const second = readMetrics(new Run(run), first.cursor, [])
  expect(second).toMatchObject({ table: { steps: [2] }, continues: true, more: false })
  appendFileSync(path, '"a":3}\n')
  expect(readMetrics(new Run(run), second.cursor, [])).toMatchObject({ table: { steps: [3] }, continues: true })
  writeFileSync(path, readFileSync(path, 'utf8').replace('"a":2', '"a":7'))
  expect(readMetrics(new Run(run), second.cursor, [])).toMatchObject({
    table: { columns: { a: [1, 7, 3] } },
    continues: false,
  })
})

test("a report that cannot hold a run keeps the audit's examples, and steps from all over", async () => {
  const steps = Array.from({ length: 33 }, () => [groupOf(task, 'x'.repeat(5000)), groupOf(task, 'y')])
  const run = await writeRun(scratch(), steps, { 'audit.json': { findings: [{ examples: [{ step: 6, group: 1 }] }] } })
  const dataOf = (megabytes?: number) =>
    JSON.parse(/id="report">(.*)<\/script>/.exec(renderReport(run, { megabytes }))![1]!)
  expect(dataOf()).toMatchObject({ complete: true, groups: { length: 66 } })
  const { complete, groups, run: figures } = dataOf(0.05)
  expect([complete, figures.table.steps.length]).toEqual([false, 33])
  expect(groups.map(({ step }: { step: number }) => step)).toEqual([1, 5, 6, 9, 17, 25, 33])
})
