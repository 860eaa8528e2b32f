// Which edits change the digests of a user's code.
import { mkdirSync, renameSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { changedFiles } from '@rlvr/stored-config'
import { expect, test } from 'vitest'
import { scratch } from '../../../test/support/scratch.js'
import { edit, write } from '../../../test/support/small-project.js'
import { digestCode } from '../src/code/index.js'

const FILES = {
  'rlvr.config.ts': `
import { configure, defineConfig, definePlugin, defineVerifier, use } from 'rlvr'
import { close } from 'maths'
import { pad } from 'installed'
import { makeTool } from './tools.js'
import { STEPS, LIMIT } from './shared'

const threads: number = 2
const TOLERANCE = 0.5
const answers = new Map<string, string>()
answers.set('one', 'uno')
function tidy(text: string) {
  return pad(text.trim())
}
const verifier = defineVerifier({
  name: 'mine',
  // Accepts what is near.
  verify: ({ answer }) => close(tidy(answer), answers.get('one'), TOLERANCE),
})
const bell = definePlugin({ name: 'bell', kernel: '*', mayChange: true, setup: () => console.log('ding') })

export default defineConfig({
  steps: STEPS * 2,
  plugins: [
    'r1-zero',
    use(verifier, { id: 'verifier' }),
    { id: 'tool', use: makeTool(7) },
    configure('engine', { threads }),
    { id: 'reward', options: { workers: 3, parts: { short: { score: ({ text }) => text.length < LIMIT } } } },
    bell,
  ],
})
`,
  'shared.ts': 'export const STEPS = 10\nexport const LIMIT = 40\n',
  'tools.ts': `import table from './table.json' with { type: 'json' }
export const makeTool = (size: number) => ({ table, size, script: './check.py', later: () => import('./late.cjs') })`,
  'table.json': '{ "a": 1 }\n',
  'check.py': 'print(1)\n',
  'late.cjs': "module.exports = require('./deep')\n",
  'deep.js': 'exports.depth = 1\n',
  'packages/maths/package.json': { name: 'maths', exports: './index.js' },
  'packages/maths/index.js': "export * from './close.js'\n",
  'packages/maths/close.js': 'export const close = (a, b, by) => Math.abs(a - b) < by\n',
  'node_modules/installed/package.json': { name: 'installed', version: '1.0.0', exports: './index.js' },
  'node_modules/installed/index.js': 'export const pad = (text) => text\n',
}

function project(): string {
  const folder = join(scratch(), 'project')
  mkdirSync(folder)
  write(folder, FILES)
  symlinkSync('../packages/maths', join(folder, 'node_modules/maths'))
  return folder
}

async function digestsIn(folder: string) {
  const instances = [
    { id: 'verifier', plugin: { name: 'mine', setup() {} }, options: {} },
    { id: 'engine', plugin: { name: '@rlvr/plugin-engine-onnx' }, options: { threads: 2 } },
    { id: 'reward', plugin: { name: '@rlvr/plugin-reward' }, options: { parts: { short: { score() {} } } } },
  ]
  const loaded = [{ url: pathToFileURL(join(folder, 'rlvr.config.ts')).href, member: 'default', value: {} }]
  const digests = await digestCode(instances, loaded, folder)
  expect(Object.keys(digests)).toEqual(['verifier', 'reward'])
  return digests.verifier
}

async function changedBy(file: string, old: string, next: string): Promise<string[]> {
  const folder = project()
  const before = await digestsIn(folder)
  edit(join(folder, file), old, next)
  return changedFiles(before, await digestsIn(folder))
}

test.for([
  ['rlvr.config.ts', 'close(tidy', '!close(tidy'],
  ['rlvr.config.ts', 'TOLERANCE = 0.5', 'TOLERANCE = 0.6'],
  ['rlvr.config.ts', 'text.trim()', 'text.trimEnd()'],
  ['rlvr.config.ts', 'uno', 'eins'],
  ['rlvr.config.ts', 'length < LIMIT', 'length > LIMIT'],
  ['rlvr.config.ts', 'makeTool(7)', 'makeTool(8)'],
  ['shared.ts', '40', '41'],
  ['tools.ts', 'table, size', 'table, size: 0'],
  ['table.json', '1', '2'],
  ['check.py', '1', '0'],
  ['deep.js', '1', '2'],
  ['packages/maths/close.js', '< by', '<= by'],
])('an edit in %s, from "%s" to "%s", counts', async ([file, old, next]) => {
  expect(await changedBy(file, old, next)).toEqual([file])
})

test('an installed package counts by its version', async () => {
  expect(await changedBy('node_modules/installed/package.json', '1.0.0', '2.0.0')).toEqual(['the package installed'])
})

test.for([
  ['rlvr.config.ts', 'STEPS * 2', 'STEPS * 3'],
  ['rlvr.config.ts', 'threads: number = 2', 'threads: number = 8'],
  ['rlvr.config.ts', 'workers: 3', 'workers: 4'],
  ['rlvr.config.ts', '    bell,', "    { id: 'trackers', options: { tensorboard: true } },"],
  ['rlvr.config.ts', 'ding', 'dong'],
  ['rlvr.config.ts', 'what is near', 'a close answer'],
  ['rlvr.config.ts', "'", '"'],
  ['rlvr.config.ts', '\n', '\r\n'],
  ['check.py', '\n', '\r\n'],
  ['shared.ts', '10', '20'],
])('an edit in %s, from %j to %j, does not', async ([file, old, next]) => {
  expect(await changedBy(file, old, next)).toEqual([])
})

test('nor does a move of the project, or of a file', async () => {
  const folder = project()
  const before = await digestsIn(folder)
  renameSync(folder, `${folder}-2`)
  renameSync(`${folder}-2/shared.ts`, `${folder}-2/limits.ts`)
  edit(`${folder}-2/rlvr.config.ts`, './shared', './limits.js')
  expect(changedFiles(before, await digestsIn(`${folder}-2`))).toEqual([])
})
