import { expect, test } from 'vitest'
import {
  accepted,
  definePlugin,
  type Entry,
  type Kernel,
  type PluginContext,
  printable,
  resolvePlan,
  stage,
  use,
  withKernel,
} from '../src/index.js'

const plugin = (name: string, setup: (ctx: PluginContext) => unknown, manifest: object = {}) =>
  definePlugin({ name, kernel: '^1.0.0', setup: async (ctx) => void (await setup(ctx)), ...manifest })

const boot = async <T>(plugins: Entry[], work: (kernel: Kernel) => Promise<T>) =>
  withKernel(await resolvePlan({ plugins }), {}, work)

const verifier = (name: string) =>
  plugin(name, (ctx) => ctx.provide('verifier', { verify: () => accepted(ctx.id) }), { provides: ['verifier'] })
const request = { answer: '', task: { id: '', prompt: '' } }

/** Plugins that note when they open and close. "source" provides, "broken" fails to open and "user" to close. */
const tracing =
  (events: string[]) =>
  (name: string, manifest = {}) =>
    plugin(
      name,
      (ctx) => {
        events.push(`open ${name}`)
        ctx.onDispose(() => {
          events.push(`close ${name}`)
          if (name === 'user') throw new Error('close failed')
        })
        if (name === 'source') ctx.provide('verifier', { verify: () => accepted() })
        if (name === 'broken') throw new Error('boom')
      },
      manifest,
    )

test('needs start first, and everything closes in reverse, also after a failure', async () => {
  const events: string[] = []
  const traced = tracing(events)
  const plugins = [
    traced('user', { requires: ['verifier'] }),
    traced('source', { provides: ['verifier'] }),
    traced('broken'),
    traced('never'),
  ]
  await expect(boot(plugins, (kernel) => kernel.start())).rejects.toThrow('broken (broken) failed in setup: boom')
  expect(events).toEqual(['open source', 'open user', 'open broken', 'close broken', 'close user', 'close source'])
})

test("a stage's instances close when it ends, and those of the run last until the end", async () => {
  const events: string[] = []
  const traced = tracing(events)
  await boot(
    [traced('brief'), traced('lasting', { lifetime: 'run' }), stage('a', []), stage('b', [])],
    async (kernel) => {
      await Promise.all([kernel.start(), kernel.start()])
      await kernel.enter(1)
      await kernel.start()
    },
  )
  expect(events).toEqual(['open brief', 'open lasting', 'close brief', 'open brief', 'close brief', 'close lasting'])
})

test('the service that a plugin provides last is the one that it gives', async () => {
  const twice = (ctx: PluginContext) =>
    ['old', 'new'].map((name) => ctx.provide('verifier', { verify: () => accepted(name) }))
  const found = await boot([plugin('p', twice, { provides: ['verifier'] })], (kernel) => kernel.get('verifier'))
  expect(await found.verify(request)).toMatchObject({ reason: 'new' })
})

test('asking for one service starts nothing else', async () => {
  const heavy = plugin('heavy', () => expect.unreachable())
  const found = await boot([heavy, verifier('a')], (kernel) => kernel.get('verifier'))
  expect(await found.verify(request)).toMatchObject({ reason: 'a' })
})

test('a plugin can load twice, and a wrapper stands in for what it wraps', async () => {
  const wrapper = plugin(
    'wrapper',
    (ctx) =>
      ctx.provide('verifier', {
        verify: async (one) => accepted(`around ${(await ctx.get('verifier').verify(one)).reason}`),
      }),
    {
      provides: ['verifier'],
      requires: [{ kind: 'verifier', id: 'inner' }],
    },
  )
  await boot([use(verifier('v'), { id: 'inner' }), wrapper], async (kernel) => {
    expect(await (await kernel.get('verifier')).verify(request)).toMatchObject({ reason: 'around inner' })
  })
  await boot(
    ['one', 'two'].map((id) => use(verifier('v'), { id })),
    async (kernel) => {
      expect(await (await kernel.get('verifier', 'two')).verify(request)).toMatchObject({ reason: 'two' })
    },
  )
})

test('hooks transform in preset order, whatever the order of set-up', async () => {
  const append = (ctx: PluginContext) => ctx.on('tasks', (tasks) => [...tasks, { id: ctx.id, prompt: '' }])
  const second = plugin('second', (ctx) => [append(ctx), ctx.provide('verifier', { verify: () => accepted() })], {
    provides: ['verifier'],
  })
  const plugins = [
    plugin('first', append, { requires: ['verifier'] }),
    plugin('silent', (ctx) => ctx.on('tasks', () => {})),
    second,
  ]
  const tasks = await boot(plugins, async (kernel) => kernel.start().then(() => kernel.emit('tasks', [])))
  expect(tasks.map(({ id }) => id)).toEqual(['first', 'second'])
})

test('a plugin adds a hook that others tap', async () => {
  const plugins = [
    plugin('listener', (ctx) => ctx.on('finding' as never, (() => 'heard') as never)),
    plugin('owner', () => {}, { hooks: { finding: 'decide' } }),
  ]
  expect(
    await boot(plugins, async (kernel) =>
      kernel.start().then(() => kernel.emit('finding' as never, undefined as never)),
    ),
  ).toBe('heard')
})

test.for<[string, (ctx: PluginContext) => unknown, object, RegExp]>([
  [
    'a throw in a hook',
    (ctx) => ctx.on('runStart', () => Promise.reject(new Error('boom'))),
    {},
    /p \(p\) failed in the "runStart" hook: boom/,
  ],
  [
    'an unknown hook',
    (ctx) => ctx.on('stepend' as never, (() => {}) as never),
    {},
    /p \(p\): There is no hook "stepend". Did you mean "stepEnd"/,
  ],
  ['a service that was not declared', (ctx) => ctx.get('model'), {}, /p \(p\).*Add that to its "requires"/],
  ['a service that was promised', () => {}, { provides: ['loss'] }, /p \(p\).*never calls ctx.provide/],
])('%s names its plugin', async ([, setup, manifest, message]) => {
  const run = boot([plugin('p', setup, manifest)], async (kernel) =>
    kernel.start().then(() => kernel.emit('runStart', { resumed: false })),
  )
  await expect(run).rejects.toThrow(message)
})

test('text cannot drive a terminal', () => {
  expect(printable('a\u001b[2J\r\u009b\u202eb\n\té')).toBe('a\\u001b[2J\\u000d\\u009b\\u202eb\n\té')
})
