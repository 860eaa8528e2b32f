import { describePlan } from '@rlvr/run'
import { describe, expect, test } from 'vitest'
import {
  type Config,
  checkTrainable,
  configure,
  definePlugin,
  definePreset,
  type Entry,
  remove,
  resolvePlan,
  stage,
  use,
} from '../src/index.js'

const plugin = (name: string, manifest: object = {}) =>
  definePlugin({
    name,
    kernel: '^1.0.0',
    setup() {
      throw new Error('no setup may run while a plan is resolved')
    },
    ...manifest,
  })

const clip = plugin('@acme/plugin-clip', {
  provides: ['loss'],
  schema: {
    type: 'object',
    properties: {
      low: { type: 'number', default: 0.2 },
      high: { type: 'number', default: 0.2 },
      mode: { enum: ['token', 'sequence'] },
      nested: { type: 'object' },
    },
  },
})

const resolve = (...plugins: Entry[]) => resolvePlan({ plugins })
const idsOf = async (...plugins: Entry[]) => (await resolve(...plugins)).stages[0].instances.map(({ id }) => id)
const instance = async (id: string, ...plugins: Entry[]) =>
  describePlan(await resolve(...plugins)).stages[0].plugins.find((one) => one.id === id)

describe('what a plugin brings', () => {
  const [drills, file] = [plugin('drills'), plugin('file')]
  const brings = [configure('loss', { low: 0.1 }), plugin('extra'), stage('warm-up', []), stage('rl', [])]
  const preset = [use(clip, { id: 'loss' }), use(drills, { id: 'data', brings })]
  async function outline(plugins: Entry[], overrides: Entry[] = []) {
    const { stages } = await resolvePlan({ plugins }, { overrides })
    const { instances } = stages[0]
    return [stages.map(({ name }) => name).join(), instances.some(({ id }) => id === 'extra'), instances[1].options.low]
  }

  test('holds while it stays, and later entries override it', async () => {
    expect(await outline([preset, use(drills, { id: 'data' })])).toEqual(['warm-up,rl', true, 0.1])
    expect(await outline([preset, configure('loss', { low: 0.3 })])).toEqual(['warm-up,rl', true, 0.3])
    expect(await outline([preset, stage('rl', [use(file, { id: 'data' })])])).toEqual(['warm-up,rl', true, 0.1])
  })

  test('goes when it is replaced or removed, also by a flag', async () => {
    expect(await outline([preset, use(file, { id: 'data' })])).toEqual(['train', false, 0.2])
    expect(await outline([preset, remove('data')])).toEqual(['train', false, 0.2])
    expect(await outline(preset, [use(file, { id: 'data' })])).toEqual(['train', false, 0.2])
  })
})

describe('entries', () => {
  test('lists and presets nest, and a repeated id overrides in place', async () => {
    const base = definePreset('@rlvr/preset-base', [use(clip, { id: 'loss', options: { low: 0.1 } }), plugin('last')])
    const top = definePreset('top', [[base], use(clip, { id: 'loss', options: { high: 0.28 } })])
    expect(await idsOf(top)).toEqual(['run', 'loss', 'last'])
    expect(await instance('loss', top)).toMatchObject({
      options: { low: 0.1, high: 0.28 },
      origins: ['preset-base', 'top'],
      setBy: { low: 'preset-base', high: 'top' },
    })
  })

  test('a copy of a plugin merges options, and another plugin starts clean', async () => {
    const first = use(clip, { id: 'loss', options: { low: 0.1 } })
    expect((await instance('loss', first, use({ ...clip }, { id: 'loss' })))?.options.low).toBe(0.1)
    const other = { ...clip, name: 'other' }
    expect((await instance('loss', first, use(other, { id: 'loss' })))?.options.low).toBe(0.2)
    expect((await instance('loss', first, { use: other, id: 'loss', inherit: true }))?.options.low).toBe(0.1)
  })

  test('objects merge, null unsets, and the config is left untouched', async () => {
    const options = { low: 0.1, nested: { a: 1, b: 2 } }
    const found = await instance('clip', { use: clip, options }, configure('clip', { low: null, nested: { b: 3 } }))
    expect(found?.options).toEqual({ low: 0.2, high: 0.2, nested: { a: 1, b: 3 } })
    expect(options).toEqual({ low: 0.1, nested: { a: 1, b: 2 } })
  })

  test('an entry can be removed', async () => {
    expect(await idsOf(clip, plugin('b'), remove('clip'))).toEqual(['run', 'b'])
  })

  test('each stage lays its entries over those of the run, and overrides come last', async () => {
    const config: Config = {
      steps: 9,
      plugins: [clip, stage('warm', [configure('run', { steps: 2 })]), stage('rl', [use(clip, { id: 'extra' })])],
    }
    const { stages } = await resolvePlan(config, { overrides: [configure('extra', { low: 0 })] })
    expect(stages.map(({ name, settings }) => [name, settings.steps])).toEqual([
      ['warm', 2],
      ['rl', 9],
    ])
    expect(stages[1].instances.at(-1)?.options.low).toBe(0)
  })
})

describe('a wrong config is refused by name, with the cure', () => {
  const needs = (name: string, requires: unknown, more = {}) => plugin(name, { requires, ...more })
  const cpu = plugin('cpu', { provides: ['sampler'] })
  const loop: { preset: string; plugins: Entry[] } = { preset: 'loop', plugins: [] }
  loop.plugins.push(loop)

  test.for<[string, unknown[], RegExp]>([
    [
      'an unknown option',
      [{ use: clip, options: { hihg: 1 } }],
      /clip \(@acme\/plugin-clip\): unknown option "hihg".*Did you mean "high"/,
    ],
    ['an option for a plugin with none', [{ use: cpu, options: { x: 1 } }], /cpu.*takes no options/],
    [
      'a wrong type',
      [{ use: clip, options: { low: 'x' } }],
      /option "low" \(from the config\) must be number, but is "x"/,
    ],
    ['a wrong choice', [{ use: clip, options: { mode: 'x' } }], /must be one of token, sequence/],
    ['every bad option at once', [{ use: clip, options: { a: 1, low: 'x' } }], /"a".*\n.*"low"/],
    ['a missing option', [plugin('p', { schema: { required: ['path'] } })], /--set p.path=VALUE/],
    [
      'a built-in with a bad default',
      [plugin('@rlvr/p', { schema: { properties: { n: { type: 'integer', default: 'x' } } } })],
      /"n" must be integer/,
    ],
    ['a failed check', [plugin('p', { check: () => 'these disagree.' })], /p \(p\): these disagree/],
    ['another kernel', [plugin('old', { kernel: '^0.3.0' })], /old.*needs kernel \^0.3.0, but this is 1.0.0. Install/],
    ['no kernel range', [{ name: 'p', setup() {} }], /needs "kernel"/],
    ['a missing provider', [needs('a', ['sampler'])], /a \(a\) needs "sampler", which no entry provides. Add/],
    ['a missing instance', [cpu, needs('a', [{ kind: 'sampler', id: 'gpu' }])], /"gpu".*Name one of: cpu/],
    [
      'a doubled provider',
      [definePreset('base', [cpu]), { ...cpu, name: 'gpu' }, needs('a', ['sampler'])],
      /two providers: cpu \(cpu, from base\) and gpu \(gpu, from the config\). Remove one, or reuse the id "cpu"/,
    ],
    [
      'a cycle',
      [needs('a', ['loss'], { provides: ['reward'] }), needs('b', ['reward'], { provides: ['loss'] })],
      /cycle: a \(a\) → b \(b\) → a \(a\)/,
    ],
    [
      'a need that would be outlived',
      [cpu, needs('a', ['sampler'], { lifetime: 'run' })],
      /a \(a\) lasts the whole run/,
    ],
    [
      'a stage that changes the model',
      [plugin('m', { lifetime: 'run' }), stage('s', [remove('m')]), stage('t', [])],
      /stage "s" cannot/,
    ],
    ['an unknown id', [clip, configure('clp', { low: 1 })], /no entry has the id "clp". Did you mean "clip"/],
    ['options beside "use"', [{ use: clip, low: 1 }], /unknown key "low".*Options go under "options"/],
    ['a failed import', [undefined], /undefined is not a plugin/],
    ['a preset that includes itself', [loop], /nest more than 32 deep/],
  ])('%s', async ([, plugins, message]) => {
    await expect(resolve(plugins as Entry[])).rejects.toMatchObject({
      name: 'InputError',
      message: expect.stringMatching(message),
    })
  })

  test('an unknown setting', async () => {
    await expect(resolvePlan({ plugins: [], step: 3 } as Config)).rejects.toThrow(/Did you mean "steps"/)
  })

  test('a plan that cannot train', async () => {
    const plan = await resolve(clip)
    expect(() => checkTrainable(plan)).toThrow(/Training needs "model"/)
  })
})

test('a description holds no secret', async () => {
  const judge = plugin('judge', {
    schema: { properties: { key: { writeOnly: true }, url: {}, headers: {}, maxTokens: {} } },
  })
  const options = {
    key: 'hunter2',
    url: 'http://me:hunter2@localhost/v1',
    headers: { Authorization: 'hunter2' },
    maxTokens: 5,
  }
  expect((await instance('judge', { use: judge, options }))?.options).toEqual({
    key: '[secret]',
    url: 'http://[secret]@localhost/v1',
    headers: { Authorization: '[secret]' },
    maxTokens: 5,
  })
})

test('a fallback stays only while it is needed, or was given options', async () => {
  const schema = { properties: { size: {} } }
  const spare = plugin('spare', { provides: ['grader'], fallback: true, schema })
  const own = plugin('own', { provides: ['grader'] })
  expect(await idsOf(spare)).toEqual(['run', 'spare'])
  expect(await idsOf(spare, own)).toEqual(['run', 'own'])
  expect(await idsOf(spare, own, configure('spare', { size: 1 }))).toEqual(['run', 'spare', 'own'])
})

test('an instance that lacks an input is refused, except in a plan for reading', async () => {
  const config = { plugins: [plugin('reader', { lacks: () => 'it needs a file.' })] }
  await expect(resolvePlan(config)).rejects.toThrow('reader (reader): it needs a file.')
  expect((await resolvePlan(config, { incomplete: true })).stages[0]!.instances).toHaveLength(2)
})
