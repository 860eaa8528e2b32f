// A stored run goes on with the settings that it had. A preset that has changed is played by editing what the run stored.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { loadPlan } from '@rlvr/cli'
import { expect, test } from 'vitest'
import { rlvr } from './support/cli.js'
import { scratch } from './support/scratch.js'
import { readJson, readLines, tinyProject } from './support/tiny-run.js'

async function storedRun() {
  const cwd = tinyProject(scratch(), [{ id: 'run', options: { steps: 1 } }])
  expect((await rlvr(['train', '--out', 'run'], { cwd })).code).toBe(0)
  const config = readJson(cwd, 'run/config.json')
  const { plugins } = config.stages[0]
  const options = (id: string) => plugins.find((one) => one.id === id).options
  options('loss').method = 'dapo'
  options('reward').parts.format.weight = 0.3
  plugins.push({
    id: 'overlong',
    plugin: '@rlvr/plugin-grpo#overlong',
    options: { buffer: 0.5, weight: 1, filter: false },
    origins: ['preset-r1-zero'],
    setBy: {},
  })
  delete options('data').splitOn
  writeFileSync(join(cwd, 'run/config.json'), JSON.stringify(config))
  return cwd
}

function expectAsStored(config: { stages: { plugins: { id: string; options: object }[] }[] }) {
  expect(Object.fromEntries(config.stages[0]!.plugins.map(({ id, options }) => [id, options]))).toMatchObject({
    loss: { method: 'dapo' },
    reward: { parts: { format: { weight: 0.3 } } },
    data: { splitOn: 'prompt' },
    overlong: { buffer: 0.5 },
    optimizer: { learningRate: 0.004 },
  })
}

test("a resume keeps what presets and defaults chose then, and still refuses the user's own changes", async () => {
  const cwd = await storedRun()
  const { code, stderr } = await rlvr(['train', '--resume', '--out', 'run', '--steps', '2'], { cwd })
  expect(code, stderr).toBe(0)
  expectAsStored(readJson(cwd, 'run/config.json'))

  tinyProject(cwd, [{ id: 'loss', options: { method: 'grpo' } }])
  const edited = await rlvr(['train', '--resume', '--out', 'run', '--steps', '3'], { cwd })
  expect([edited.code, edited.stderr]).toEqual([
    2,
    expect.stringContaining('loss.method was "dapo", and is now "grpo"'),
  ])
  tinyProject(cwd, [], 'dapo')
  expect((await rlvr(['train', '--resume', '--out', 'run', '--steps', '3'], { cwd })).code).toBe(2)
})

test("--from starts from a run's weights and settings, even if its config file has changed", async () => {
  const cwd = await storedRun()
  tinyProject(cwd, [{ id: 'optimizer', options: { learningRate: 1 } }], 'ppo')
  const { code, stderr } = await rlvr(['train', '--from', 'run', '--out', 'next', '--seed', '0'], { cwd })
  expect(code, stderr).toBe(0)
  expectAsStored(readJson(cwd, 'next/config.json'))
  const pluginsOf = (run: string) => readJson(cwd, run, 'config.json').stages[0].plugins.map(({ plugin }) => plugin)
  expect(pluginsOf('next')).toEqual(pluginsOf('run'))
  expect(readJson(cwd, 'next/summary.json')).toMatchObject({ steps: 1 })
  const replies = (file: string) => readJson(cwd, file).replies.map(({ text }) => text)
  expect(replies('next/evaluations/step-000000-before-test.json')).toEqual(
    replies('run/evaluations/step-000001-after-test.json'),
  )
  expect((await rlvr(['train', '--resume', '--out', 'next', '--steps', '2'], { cwd })).code).toBe(0)
  expect((await loadPlan({ cwd })).stages[0]!.settings.steps).toBe(6)
})

test('a run keeps its one stage when the preset in its config has since gained a warm-up', async () => {
  const cwd = tinyProject(scratch())
  const { plugins } = readJson(cwd, 'rlvr.config.json')
  const small = plugins.filter(({ id }) => ['model', 'engine', 'eval'].includes(id))
  const train = (preset: string, ...flags: string[]) => {
    writeFileSync(
      join(cwd, 'rlvr.config.json'),
      JSON.stringify({ prompts: 1, groupSize: 2, maxTokens: 4, plugins: [preset, small] }),
    )
    return rlvr(['train', '--out', 'run', ...flags], { cwd })
  }
  expect((await train('logic#base', '--steps', '1')).code).toBe(0)
  const { code, stderr } = await train('logic', '--steps', '2', '--resume')
  expect(code, stderr).toBe(0)
  expect(readLines(cwd, 'run/metrics.jsonl').map(({ stage }) => stage)).toEqual(['train', 'train'])
})
