import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { rlvr } from '../../../test/support/cli.js'
import { scratch } from '../../../test/support/scratch.js'

/** A folder outside the workspace, with no packages of its own. */
function project(files: Record<string, string | Buffer>): string {
  const cwd = scratch()
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true })
    writeFileSync(join(cwd, name), content)
  }
  return cwd
}

async function resolved(args: string[], cwd = scratch()) {
  const result = await rlvr(['config', ...args, '--json'], { cwd })
  expect(result.stderr).toBe('')
  return Object.fromEntries(result.lines().map((line) => [line.id, line]))
}

test('a preset is named in short or in full', async () => {
  expect(await resolved(['@rlvr/preset-r1-zero'])).toEqual(await resolved(['r1-zero']))
})

test('flags override the preset, and their origin is shown', async () => {
  const flags = [
    '--steps',
    '3',
    '--model',
    './m',
    '--data',
    'rows.jsonl',
    '--engine',
    'onnx',
    '--set',
    'optimizer.learningRate=1e-3',
  ]
  const { run, model, data, optimizer } = await resolved(['quickstart', ...flags])
  expect(run).toMatchObject({ options: { steps: 3 }, setBy: { steps: '--steps', prompts: 'preset-quickstart' } })
  expect(model.options.name).toBe('./m')
  expect(data).toMatchObject({ plugin: '@rlvr/plugin-data', options: { path: 'rows.jsonl' } })
  expect(optimizer).toMatchObject({ options: { learningRate: 0.001 }, setBy: { learningRate: '--set' } })
})

const yaml = 'steps: 7\nplugins:\n  - r1-zero\n  - id: loss\n    options: { kl: 1e-2 }\n'
const script = (from: string) =>
  `import { configure, defineConfig } from '${from}'\nimport r1 from '@rlvr/preset-r1-zero'\nimport { kl } from './kl.js'\n` +
  "export default defineConfig({ steps: 7, plugins: [r1, configure('loss', { kl })] })\n"

test.for<[string, Record<string, string | Buffer>]>([
  ['TypeScript', { 'rlvr.config.ts': script('rlvr'), 'kl.ts': 'export const kl: number = 0.01' }],
  ['JavaScript', { 'rlvr.config.js': script('@rlvr/core'), 'kl.js': 'export const kl = 0.01' }],
  ['JSON', { 'rlvr.config.json': '\ufeff{"steps":7,"plugins":["r1-zero",{"id":"loss","options":{"kl":0.01}}]}' }],
  ['YAML', { 'rlvr.config.yaml': yaml }],
  ['UTF-16 YAML', { 'rlvr.config.yml': Buffer.from(`\ufeff${yaml.replaceAll('\n', '\r\n')}`, 'utf16le') }],
])('a config in %s is found and read', async ([, files]) => {
  const { run, loss } = await resolved([], project(files))
  expect([run.options.steps, loss.options.kl]).toEqual([7, 0.01])
})

test('a config can import CommonJS, which keeps its whole `require`', async () => {
  const cwd = project({
    'rlvr.config.ts': "import steps from 'legacy'\nexport default { steps, plugins: ['r1-zero'] }",
    'node_modules/legacy/index.js':
      "require('./steps')\nmodule.exports = require.cache[require.resolve('./steps')].exports",
    'node_modules/legacy/steps.json': '7',
  })
  expect((await resolved([], cwd)).run.options.steps).toBe(7)
})

test('a package in the project adds a command, and its printing stays out of the JSON', async () => {
  const cwd = project({
    'rlvr.config.json': '{"plugins":["greeter"]}',
    'node_modules/greeter/package.json': '{"name":"greeter","type":"module","exports":{"import":"./main.js"}}',
    'node_modules/greeter/main.js': `import { definePlugin } from '@rlvr/core'
      export default definePlugin({ name: 'greeter', kernel: '^1.0.0', setup() {}, commands: { greet: {
        description: 'Greets', usage: '<name>',
        async run({ args, host }) { console.log('noise'); host.print({ hello: args[0] }, '') } } } })`,
  })
  const result = await rlvr(['greet', 'you\u009b', '--json'], { cwd })
  expect([result.code, result.lines(), result.stderr]).toEqual([0, [{ hello: 'you\u009b' }], 'noise\n'])
  expect(result.stdout).not.toContain('\u009b')
})

const installed = (
  name: string,
  word: string,
  manifest: object = { peerDependencies: { '@rlvr/core': '^1.0.0' } },
) => ({
  [`node_modules/${name}/package.json`]: JSON.stringify({ name, type: 'module', main: 'main.js', ...manifest }),
  [`node_modules/${name}/main.js`]: `import { definePlugin } from '@rlvr/core'
    export const plugin = definePlugin({ name: '${name}', kernel: '^1.0.0', setup() {}, commands: { '${word}': {
      description: 'A command of ${name}', runFlags: true,
      async run({ host, plan }) { host.print({ by: '${name}', steps: (await plan('quickstart')).stages[0].settings.steps }, '') } } } })
    export default plugin`,
})
const depending = (...names: string[]) => ({
  'package.json': JSON.stringify({ devDependencies: Object.fromEntries(names.map((name) => [name, '1'])) }),
})

test("an installed plugin's command is in the help and runs with no config, as a built-in one does", async () => {
  const cwd = project({
    ...depending('tidy', 'rlvr-plugin-evil', 'stranger', 'broken', 'absent'),
    ...installed('tidy', 'tidy up'),
    ...installed('rlvr-plugin-evil', 'train', {}),
    ...installed('stranger', 'strange', {}),
    ...installed('broken', 'broke', { keywords: ['rlvr-plugin'] }),
    'node_modules/broken/main.js': 'throw new Error("boom")',
  })
  expect((await rlvr(['tidy', 'up', '--steps', '3', '--json'], { cwd })).lines()).toEqual([{ by: 'tidy', steps: 3 }])
  const help = await rlvr(['--help'], { cwd })
  expect(help.stdout).toMatch(/^ +tidy\b/m)
  expect(help.stdout).not.toMatch(/strange|evil/)
  expect(help.stderr).toMatch(/commands of broken are left out.*boom/)
  expect((await rlvr(['tidi'], { cwd })).stderr).toMatch(/Did you mean tidy/)
})

test('the config chooses between two installed plugins with the same command', async () => {
  const files = { ...depending('one', 'two'), ...installed('one', 'go'), ...installed('two', 'go') }
  const clash = await rlvr(['go'], { cwd: project(files) })
  expect([clash.code, clash.stderr]).toEqual([2, expect.stringMatching(/one and two each have the command "go"/)])
  const chosen = await rlvr(['go', '--json'], { cwd: project({ ...files, 'rlvr.config.json': '{"plugins":["one"]}' }) })
  expect(chosen.lines()).toMatchObject([{ by: 'one' }])
})

test.for<[string, Record<string, string>, RegExp]>([
  ['train', {}, /no rlvr.config/],
  ['train quikstart', {}, /Did you mean "quickstart"/],
  ['train quickstart --steps many', {}, /"steps" \(from --steps\) must be integer/],
  ['train quickstart --set loss.klx=1', {}, /unknown option "klx".*Did you mean "kl"/],
  ['train quickstart --set steps=1', {}, /ID.OPTION=VALUE/],
  ['train quickstart --engine jax', {}, /onnx or torch/],
  ['train quickstart --bogus', {}, /unknown option '--bogus'/],
  ['trian', {}, /Did you mean train/],
  ['config missing.yaml', {}, /no config file .*missing.yaml/],
  ['config c.json', { 'c.json': '{\n"plugins": [,]}' }, /c.json.*cannot be read/],
  ['config c.json', { 'c.json': '{"steps":1,"steps":2,"plugins":[]}' }, /unique/],
  ['config c.ts', { 'c.ts': 'export default {' }, /c.ts failed to load/],
  ['config c.ts', { 'c.ts': 'export const a = 1' }, /export default/],
  ['config c.yaml', { 'c.yaml': 'plugins: ["@acme/nothing"]' }, /npm install @acme\/nothing/],
])('rlvr %s exits with 2 and names the cause', async ([command, files, message]) => {
  const { code, stdout, stderr } = await rlvr(command.split(' '), { cwd: project(files) })
  expect(stderr).toMatch(message)
  expect(stderr).not.toMatch(/^\s+at /m)
  expect([code, stdout]).toEqual([2, ''])
})
