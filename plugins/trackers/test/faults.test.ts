import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, expect, test, vi } from 'vitest'
import { scratch } from '../../../test/support/scratch.js'
import { flakyMlflow, track, until } from './support.js'

const upTo = (last: number): number[] => Array.from({ length: last }, (_, at) => at + 1)
const warnings = (said: string[]): string[] => said.filter((text) => text.startsWith('warn'))

afterEach(() => void vi.unstubAllEnvs())

test('a tracker that fails gives one warning, and gets each step once when it returns, past a full buffer', async () => {
  const mlflow = await flakyMlflow()
  const run = await track(scratch(), { mlflow: { url: mlflow.url }, buffer: 7, wait: 120 })
  for (const last of [250, 500]) {
    mlflow.mode = 'failing'
    await run.steps(250)
    await until(() => run.said.length > 0)
    mlflow.mode = 'up'
    await until(() => mlflow.runs[0]?.steps.length === last)
  }
  await run.end()
  expect(mlflow.runs).toEqual([{ steps: upTo(500), status: 'FINISHED' }])
  expect(run.said).toEqual([
    expect.stringMatching(/^warn: MLflow at \S+ failed: it answers 503 .* Training continues/),
    expect.stringMatching(/^info: .* works again/),
  ])
})

test('a tracker that hangs holds up no step and not the exit, and a resume sends the rest to the same run', async () => {
  const [mlflow, folder] = [await flakyMlflow(), scratch()]
  const options = { mlflow: { url: mlflow.url }, timeout: 86400 }
  const first = await track(folder, { ...options, wait: 0.05 })
  await first.steps(3)
  await until(() => readdirSync(folder).includes('trackers') && mlflow.runs[0]?.steps.length === 3)
  await until(() => JSON.parse(readFileSync(join(folder, 'trackers/mlflow.json'), 'utf8')).step === 3)
  mlflow.mode = 'hanging'
  await first.steps(4)
  await first.end()
  expect(first.said).toEqual([expect.stringMatching(/^warn: .* may lack the end of this run \(it took more than/)])

  mlflow.mode = 'up'
  const second = await track(folder, { ...options, wait: 120 }, 7)
  await second.steps(2)
  await second.end()
  expect([mlflow.runs, second.said]).toEqual([[{ steps: upTo(9), status: 'FINISHED' }], []])

  mlflow.oldest = 1
  await (await track(folder, { ...options, wait: 120 }, 9)).end()
  expect(mlflow.runs[1]).toEqual({ steps: upTo(9), status: 'FINISHED' })
})

test('an exchange has a deadline, and one tracker does not wait for another', async () => {
  const [mlflow, folder] = [await flakyMlflow(), scratch()]
  mlflow.mode = 'hanging'
  const run = await track(folder, { mlflow: { url: mlflow.url }, tensorboard: true, timeout: 0.05, wait: 120 })
  await run.steps(1)
  await until(() => run.said.length > 0)
  await run.end()
  expect(warnings(run.said)).toEqual([expect.stringContaining('failed: no answer within 0.05 s')])
  const [file] = readdirSync(join(folder, 'tensorboard'))
  expect(readFileSync(join(folder, 'tensorboard', file!), 'latin1')).toMatch(/brain.Event:2.*train\/reward/s)
})

test('credentials come from the environment, and are never shown', async () => {
  const mlflow = await flakyMlflow()
  mlflow.mode = 'locked'
  vi.stubEnv('MLFLOW_TRACKING_URI', mlflow.url.replace('//', '//me:hush@'))
  const run = await track(scratch(), { mlflow: true, wait: 120 })
  await until(() => run.said.length > 0)
  await run.end()
  expect(mlflow.authorization).toBe(`Basic ${btoa('me:hush')}`)
  expect(run.said.join()).toMatch(/^(?!.*hush).*it wants credentials/)
  vi.stubEnv('MLFLOW_TRACKING_URI', '')
  await expect(track(scratch(), { mlflow: true })).rejects.toThrow('MLflow needs a server')
})

test.for([
  [' team-a\n', 'team-a'],
  [' ', undefined],
])('MLFLOW_WORKSPACE=%j goes with every request as %j', async ([given, sent], { onTestFinished }) => {
  const mlflow = await flakyMlflow()
  vi.stubEnv('MLFLOW_WORKSPACE', given)
  onTestFinished(() => void vi.unstubAllEnvs())
  const run = await track(scratch(), { mlflow: { url: mlflow.url }, wait: 120 })
  await run.steps(1)
  await run.end()
  expect(mlflow.runs).toEqual([{ steps: [1], status: 'FINISHED' }])
  expect([...mlflow.workspaces]).toEqual([sent])
})

test('event files that cannot be written are written later, and a damaged ledger is named', async () => {
  const folder = scratch()
  writeFileSync(join(folder, 'tensorboard'), '')
  const run = await track(folder, { tensorboard: true, wait: 120 })
  await run.steps(2)
  await until(() => run.said.length > 0)
  rmSync(join(folder, 'tensorboard'))
  mkdirSync(join(folder, 'tensorboard'), { recursive: true })
  await run.end()
  expect(run.said).toEqual([expect.stringMatching(/^warn: TensorBoard failed/), expect.stringMatching(/works again/)])

  writeFileSync(join(folder, 'trackers/tensorboard.json'), '{"format":2}')
  const resumed = await track(folder, { tensorboard: true, wait: 120 }, 2)
  await resumed.end()
  expect(warnings(resumed.said)).toEqual([expect.stringContaining('is damaged, or from a newer rlvr')])
})

test('a missing Python is named', async () => {
  const folder = scratch()
  const run = await track(folder, { wandb: { python: join(folder, 'python') }, wait: 120 })
  await run.steps(1)
  await run.end()
  expect(warnings(run.said)).toEqual([expect.stringMatching(/cannot be run \(ENOENT\). Install Python and wandb/)])
})

test.skipIf(process.platform === 'win32')('a client that hangs is ended at the exit', async () => {
  const folder = scratch()
  const [python, pid] = [join(folder, 'python'), join(folder, 'pid')]
  writeFileSync(python, `#!/bin/sh\necho $$ > '${pid}.new'\nmv '${pid}.new' '${pid}'\nexec sleep 600\n`, {
    mode: 0o755,
  })
  const run = await track(folder, { wandb: { python }, timeout: 86400, wait: 0 })
  await until(() => existsSync(pid))
  await run.steps(3)
  await run.end()
  expect(warnings(run.said)).toEqual([expect.stringContaining('Weights & Biases may lack the end')])
  await vi.waitFor(() => expect(() => process.kill(Number(readFileSync(pid, 'utf8')), 0)).toThrow(), 60_000)
})
