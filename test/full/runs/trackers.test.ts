// Each tracker's own software reads back a real run that was interrupted, rewound and resumed.
import { execFileSync, spawn } from 'node:child_process'
import { readdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import type { Entry } from '@rlvr/core'
import { afterEach, beforeAll, beforeEach, expect, onTestFinished, test, vi } from 'vitest'
import { ensureTrackers } from '../../../scripts/python.js'
import { filesBelow, root } from '../../../scripts/workspace.js'
import { freePort } from '../../support/ports.js'
import { scratch } from '../../support/scratch.js'
import { readJson, readLines, tinyProject, tinyRun } from '../../support/tiny-run.js'

type Series = Record<string, [step: number, value: number][]>

const SECRET = 'c0ffee'.repeat(7).slice(0, 40)
let python: string
const runPython = (...args: string[]): string => execFileSync(python, args, { encoding: 'utf8', maxBuffer: 1 << 26 })

beforeAll(() => {
  python = ensureTrackers()
})
beforeEach(async () => {
  const home = scratch()
  const env = {
    MLFLOW_DISABLE_TELEMETRY: 'true',
    DO_NOT_TRACK: 'true',
    MLFLOW_SERVER_ENABLE_JOB_EXECUTION: 'false',
    WANDB_ERROR_REPORTING: 'false',
    WANDB_BASE_URL: `http://127.0.0.1:${await freePort()}`,
    WANDB_API_KEY: SECRET,
    WANDB_CONFIG_DIR: home,
    WANDB_CACHE_DIR: home,
  }
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value)
})
afterEach(() => void vi.unstubAllEnvs())

function project(trackers: object): string {
  const more: Entry[] = [
    { id: 'trackers', options: { timeout: 300, wait: 600, ...trackers } },
    { id: 'eval', options: { every: 2, samples: 2 } },
    { id: 'checkpoint', options: { every: 2 } },
  ]
  return tinyProject(scratch(), more)
}

/** Four steps, of which the third is made twice, as after a kill. `between` runs before the resume. */
async function trainInTwoParts(cwd: string, between: () => unknown = () => {}): Promise<string[]> {
  const keeper = { name: 'keeper', kernel: '^1.0.0', schema: { properties: { apiKey: {} } } as const, setup() {} }
  const extra = [{ use: keeper, options: { apiKey: SECRET } }]
  const first = await tinyRun(cwd, { out: 'run', steps: 5, extra }, (ctx, interrupt) => {
    ctx.on('commit', (_, { step }) => step === 3 && interrupt())
  })
  rmSync(join(cwd, 'run/checkpoints/step-000003'), { recursive: true })
  await between()
  const second = await tinyRun(cwd, { out: 'run', steps: 4, resume: true, extra })
  expect([first.status, second.status]).toEqual(['interrupted', 'finished'])
  const files = filesBelow(join(cwd, 'run')).map((file) => readFileSync(join(cwd, 'run', file), 'latin1'))
  expect(files.join()).not.toContain(SECRET)
  return [first.said, second.said]
}

/** Compares every figure of the run folder. `kept` are the steps that the tracker had before they were made again. */
function expectFigures(cwd: string, found: Series, { round = (value: number) => value, kept = [] as object[] }): void {
  const wanted: Series = {}
  const add = (key: string, step: number, value: unknown): void => {
    if (typeof value !== 'number') return
    wanted[key] = [...(wanted[key] ?? []), [step, round(value)]]
  }
  for (const { step, ...line } of [...kept, ...readLines(cwd, 'run/metrics.jsonl').slice(kept.length)]) {
    for (const [key, value] of Object.entries(line)) add(key.includes('/') ? key : `train/${key}`, step, value)
  }
  for (const file of readdirSync(join(cwd, 'run/evaluations')).sort()) {
    const evaluation = readJson(cwd, 'run/evaluations', file)
    const { step, split, domains } = evaluation
    for (const [group, { n, strict, lenient, metrics }] of [
      [split, evaluation],
      ...Object.entries(domains).map(([domain, scores]) => [`${split}-${domain}`, scores]),
    ]) {
      for (const [name, value] of Object.entries({ n, strict, lenient, ...metrics })) {
        add(`${group}/${name.replace('@', '_at_').replace('/', '_')}`, step, value)
      }
    }
  }
  expect(Object.keys(wanted)).toEqual(expect.arrayContaining(['train/accuracy', 'test/pass_at_2', 'test-odd/strict']))
  expect(found).toEqual(wanted)
  console.log(`${Object.values(wanted).flat().length} values in ${Object.keys(wanted).length} series`)
}

test("TensorBoard's reader gets back every value", async () => {
  const cwd = project({ tensorboard: true })
  expect((await trainInTwoParts(cwd)).join()).not.toContain('TensorBoard')
  const reader = join(root, 'test/python/read_tensorboard.py')
  const { scalars, texts } = JSON.parse(runPython(reader, join(cwd, 'run/tensorboard')))
  expectFigures(cwd, scalars, { round: Math.fround })
  expect(texts.config).toContain('optimizer.learningRate = 0.004')
})

test('a real MLflow server gets back every value, also those from while it was down', async () => {
  const [port, home] = [String(await freePort()), scratch()]
  const url = `http://127.0.0.1:${port}`
  const get = async (path: string, body?: object) => {
    const post = { method: 'POST', body: JSON.stringify(body), headers: { 'content-type': 'application/json' } }
    return (await fetch(`${url}/api/2.0/mlflow/${path}`, body && post)).json()
  }
  const cwd = project({ mlflow: { url, experiment: 'tiny runs' } })
  const said = await trainInTwoParts(cwd, async () => {
    const args = ['server', '--host', '127.0.0.1', '--port', port, '--workers', '1']
    const server = spawn(python, ['-m', 'mlflow', ...args, '--backend-store-uri', 'sqlite:///mlflow.db'], {
      cwd: home,
      detached: true,
      stdio: 'ignore',
    })
    onTestFinished(() => void process.kill(-server.pid!, 'SIGKILL'))
    await vi.waitFor(() => get('experiments/get?experiment_id=0'), { timeout: 900_000, interval: 500 })
  })
  expect(said.map((text) => text.match(/MLflow at \S+ failed/g)?.length)).toEqual([1, undefined])

  const { experiment } = await get('experiments/get-by-name?experiment_name=tiny+runs')
  const search = async () => (await get('runs/search', { experiment_ids: [experiment.experiment_id] })).runs
  const allow = ['store.allowChanges=["keeper"]']
  await tinyRun(cwd, { out: 'run', steps: 5, resume: true, set: allow })
  const runs = await search()
  expect(runs).toMatchObject([{ info: { run_name: 'run', status: 'FINISHED' } }])
  const { info, data } = runs[0]
  const found: Series = {}
  for (const { key } of data.metrics) {
    const query = new URLSearchParams({ run_id: info.run_id, metric_key: key, max_results: '100' })
    const { metrics } = (await get(`metrics/get-history?${query}`)) as { metrics: { step: number; value: number }[] }
    found[key] = metrics.sort((a, b) => a.step - b.step).map(({ step, value }) => [step, value])
  }
  expectFigures(cwd, found, {})
  expect(data.params).toContainEqual({ key: 'run.steps', value: '4' })
  expect(data.params).toContainEqual({ key: 'keeper.apiKey', value: '[secret]' })
  expect(data.tags).toContainEqual({ key: 'now.run.steps', value: '5' })
})

test("W&B's client in offline mode gets back every value, under one run id", async () => {
  const cwd = project({ wandb: { python, mode: 'offline' } })
  const kept: object[] = []
  const said = await trainInTwoParts(cwd, () => kept.push(...readLines(cwd, 'run/metrics.jsonl')))
  expect(said.join()).not.toContain('Weights & Biases')
  const parts = readdirSync(join(cwd, 'run/wandb')).filter((name) => name.startsWith('offline-run-'))
  const { id } = readJson(cwd, 'run/trackers/wandb.json')
  expect(parts.map((name) => name.split('-').at(-1))).toEqual([id, id])

  const found: Series = {}
  let records = ''
  for (const part of parts.sort()) {
    const text = runPython('-m', 'wandb', 'leet', 'inspect', '--json', join(cwd, 'run/wandb', part))
    records += text
    for (const line of text.trim().split('\n')) {
      const record = JSON.parse(line)
      if (record.type !== 'history') continue
      const { step, ...row } = record.history.item as Record<string, number>
      for (const [key, value] of Object.entries(row).filter(([key]) => !key.startsWith('_'))) {
        found[key] = [...(found[key] ?? []), [step!, value]]
      }
    }
  }
  expectFigures(cwd, found, { kept })
  expect(records).toContain('optimizer.learningRate')
  expect(records).not.toMatch(/"type":"(stats|environment)"/)
  expect(new Set(records.match(/"host":"[^"]*"/g))).toEqual(new Set(['"host":"rlvr"']))
})

test("W&B's client, with its server down, neither stops the run nor holds up its exit", async () => {
  const cwd = project({ wandb: { python, mode: 'online' }, wait: 10 })
  const { status, said } = await tinyRun(cwd, { out: 'run', steps: 2 })
  expect([status, said]).toEqual(['finished', expect.stringContaining('Weights & Biases may lack the end')])
})
