// A run on a Hub data set keeps its data, and its time, whatever the Hub does.
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { PluginContext } from '@rlvr/core'
import { openStored } from '@rlvr/stored-config'
import { expect, onTestFinished, test, vi } from 'vitest'
import { datasetHub, NAME } from '../plugins/data/test/fake-hub.js'
import { rlvr } from './support/cli.js'
import { scratch } from './support/scratch.js'
import { readJson, readLines, tinyProject, tinyRun } from './support/tiny-run.js'

const rows = (word: string) =>
  Array.from({ length: 60 }, (_, at) => `${JSON.stringify({ prompt: `${word} ${at}.`, reference: 'a' })}\n`).join('')

const project = (more: object[] = []) =>
  tinyProject(scratch(), [{ id: 'data', options: { path: NAME } }, { id: 'run', options: { steps: 2 } }, ...more])

/** The first words of the prompts that a run draws. It stops after `steps`. */
async function drawn(cwd: string, request: object, steps = Infinity, atStep = () => {}) {
  const words = new Set<string>()
  const { status, reason } = await tinyRun(cwd, { out: 'run', ...request }, (ctx: PluginContext, interrupt) => {
    ctx.on('tasks', (tasks) => void tasks.map(({ prompt }) => words.add(String(prompt).split(' ')[0])))
    ctx.on('commit', (_, { step }) => (step === steps ? interrupt() : atStep()))
  })
  return status === 'thrown' ? reason : [...words]
}

test.for(['own files', 'conversion'])('a resume and an evaluation outlast a change to the %s', async (kind) => {
  const hub = await datasetHub({})
  const publish = (word: string) => {
    hub.conversion = kind === 'conversion' ? { 'default/train': rows(word) } : undefined
    return hub.push({ 'train.jsonl': rows(word) })
  }
  const [commit, cwd] = [publish('Old'), project()]
  const command = async (line: string, env = {}) => {
    const { code, stderr } = await rlvr(line.split(' '), { cwd, env })
    expect(code, stderr).toBe(0)
  }
  await command('train --out run --steps 1')
  expect(readFileSync(join(cwd, 'run/config.json'), 'utf8')).toContain(commit)
  publish('New')
  expect(await drawn(cwd, { out: 'other' }, 1)).toEqual(['New'])

  // As on another machine, whose cache is empty.
  await command('eval run --out again.json', { HF_HOME: scratch() })
  const tasksIn = (file: string) => readJson(cwd, file).replies.map(({ task }) => task)
  expect(tasksIn('again.json')).toEqual(tasksIn('run/evaluations/step-000001-after-test.json'))

  hub.requests.length = 0
  await command('train --resume --out run --steps 2')
  expect(readLines(cwd, 'run/rollouts/step-000002.jsonl')[0].task.prompt).toMatch(/^Old/)
  expect(hub.requests).toEqual([])
})

test("a run that has pinned its data is still the user's own", async () => {
  await datasetHub({ 'train.jsonl': rows('Old') })
  const cwd = project()
  await drawn(cwd, {}, 1)
  expect(JSON.stringify(readJson(cwd, 'run/config.json'))).toContain('"snapshots"')
  expect(openStored('run', cwd).isOwn).toBe(true)
})

test('a later stage reads what the first one did', async () => {
  const hub = await datasetHub({ 'train.jsonl': rows('Old') })
  const cwd = project(['one', 'two'].map((stage) => ({ stage, plugins: [] })))
  expect(await drawn(cwd, {}, 3, () => hub.push({ 'train.jsonl': rows('New') }))).toEqual(['Old'])
})

test('a run that was stored without a snapshot resumes on the files that it merged', async () => {
  const readme =
    '---\nconfigs:\n- {config_name: a, data_files: a.jsonl}\n- {config_name: b, data_files: b.jsonl}\n---\n'
  await datasetHub({ 'a.jsonl': rows('Same a'), 'b.jsonl': rows('Same b'), 'README.md': readme })
  const cwd = project()
  expect(await drawn(cwd, { set: ['data.configs=false'] }, 1)).toEqual(['Same'])
  const stored = readJson(cwd, 'run/config.json')
  const { options, setBy } = stored.stages[0].plugins.find(({ id }) => id === 'data')
  for (const name of ['configs', 'snapshots']) options[name] = setBy[name] = undefined
  writeFileSync(join(cwd, 'run/config.json'), JSON.stringify(stored))
  expect(await drawn(cwd, { resume: true })).toEqual(['Same'])
})

test("a rate limit's wait is no part of the time limit", async () => {
  const hub = await datasetHub({ 'train.jsonl': rows('Say') })
  hub.limit = { ratelimit: '"api";r=0;t=0' }
  // The clock moves only once: by five minutes, between the refused request and the next.
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => (hub.requests.length > 1 ? 300_000 : 0))
  onTestFinished(() => clock.mockRestore())
  const result = await tinyRun(project(), { out: 'run', minutes: 1 })
  expect(result).toMatchObject({ steps: 2, said: expect.stringMatching(/rate limit.*HF_TOKEN/) })
})
