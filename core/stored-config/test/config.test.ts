import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { loadPlan } from '@rlvr/cli'
import { resolvePlan } from '@rlvr/core'
import { expect, test, vi } from 'vitest'
import { scratch } from '../../../test/support/scratch.js'
import { changesBetween, configOf } from '../src/index.js'

test('secrets stay out of the config, however they were given', async () => {
  const cwd = scratch()
  const schema = { properties: { pin: { writeOnly: true }, apiKey: {}, url: {}, headers: {}, size: {} } }
  const plugin = `export default { name: 'judge', kernel: '^1', schema: ${JSON.stringify(schema)}, setup() {} }`
  writeFileSync(join(cwd, 'judge.mjs'), plugin)
  const plan = await loadPlan({
    cwd,
    config: { plugins: [{ use: './judge.mjs', options: { pin: 'HIDDEN-1', url: 'http://me:HIDDEN-2@localhost' } }] },
    set: ['judge.pin=HIDDEN-3', 'judge.apiKey=HIDDEN-4', 'judge.headers={"Authorization":"HIDDEN-5"}', 'judge.size=3'],
    extra: [{ id: 'judge', options: { pin: 918273645 } }],
  })
  const config = await configOf(plan)
  expect(JSON.stringify(config)).not.toMatch(/HIDDEN|918273645/)
  expect(config.source?.request).toMatchObject({ set: ['judge.size=3'] })
  expect(config.stages[0].plugins[1].options).toMatchObject({ pin: '[secret]', size: 3 })
})

test("so do the environment's secrets under any name, and keys in a URL's query", async () => {
  vi.stubEnv('SOME_API_KEY', 'HIDDEN-0123456789')
  const options = { login: `Bearer ${process.env.SOME_API_KEY}`, url: 'http://localhost/v1?v=2&key=HIDDEN&x=1' }
  expect((await config([{ use: anything('judge'), options }])).stages[0].plugins[1].options).toEqual({
    login: 'Bearer [secret]',
    url: 'http://localhost/v1?v=2&key=[secret]&x=1',
  })
  vi.unstubAllEnvs()
})

const anything = (name, provides = []) => ({
  name,
  kernel: '^1',
  provides,
  schema: { additionalProperties: true },
  setup() {},
})
const config = async (plugins, settings = {}, cwd = '/') =>
  configOf(await resolvePlan({ plugins, ...settings }, { cwd }))

test('a change that makes another run is named, and a harmless one is not', async () => {
  const loss = (options, name = 'loss') => ({ use: anything(name), id: 'loss', options })
  const old = await config([loss({ clip: { high: 0.2 } })])
  const changes = async (plugins, settings = {}, allowed = []) =>
    changesBetween(old, await config(plugins, settings), { allowed })

  expect(
    await changes([loss({ clip: { high: 0.2 } }), { ...anything('watcher'), mayChange: true }], {
      steps: 999,
      resume: true,
    }),
  ).toEqual([])
  expect(await changes([loss({ clip: { high: 0.3 }, kl: 1 })], { seed: 4 })).toEqual([
    'run.seed was 0, and is now 4',
    'loss.clip.high was 0.2, and is now 0.3',
    'loss.kl was unset, and is now 1',
  ])
  expect(await changes([loss({ clip: { high: 0.3 } })], {}, ['loss.clip'])).toEqual([])
  expect(await changes([loss({}, 'other')])).toEqual(['loss was "loss", and is now "other"'])
  expect(await changes([])).toEqual(['loss was "loss", and is now unset'])
})

test('what may change is for the plugin to say, under any id', async () => {
  const plugin = { ...anything('engine'), mayChange: ['threads'] }
  const old = await config([
    { use: plugin, id: 'second', options: { threads: 1, rank: 2 } },
    { ...anything('ui'), mayChange: true },
  ])
  const next = await config([{ use: plugin, id: 'second', options: { threads: 8, rank: 4 } }, anything('log')])
  expect(changesBetween(old, next)).toEqual(['second.rank was 2, and is now 4', 'log was unset, and is now "log"'])
})

test('another engine may carry a run on, if it trains the same weights', async () => {
  const rank = { default: 16 }
  const engine = (name, properties, options = {}) =>
    config([{ use: { ...anything(name), schema: { properties } }, id: 'engine', options }])
  const old = await engine('one', { rank })
  const changes = async (options) =>
    changesBetween(old, await engine('other', { rank, weights: { default: 'lora' } }, options), { engine: 'engine' })
  expect(await changes({})).toEqual([])
  expect(await changes({ rank: 4, weights: 'all' })).toEqual([
    'engine.rank was 16, and is now 4',
    'engine.weights was unset, and is now "all"',
  ])
})

test('data is known by its contents, not by the spelling of its path', async () => {
  const [here, there] = [scratch(), scratch()]
  const data = (path, cwd) =>
    config([{ use: anything('data', ['dataset']), options: { sources: [{ path }] } }], {}, cwd)
  mkdirSync(join(there, 'moved'))
  for (const path of [join(here, 'a.jsonl'), join(there, 'moved/b.jsonl')]) writeFileSync(path, 'one')
  writeFileSync(join(there, 'a.jsonl'), 'two')

  const old = await data('a.jsonl', here)
  expect(changesBetween(old, await data('./moved/b.jsonl', there))).toEqual([])
  expect(changesBetween(old, await data('a.jsonl', there))).toEqual([
    expect.stringContaining('data.sources.0.path has different contents'),
  ])
})
