// A config in TypeScript is checked by the compiler, and another trainer's setting is refused with our name for it.
import { spawnSync } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { loadPlan } from '@rlvr/cli'
import { expect, test } from 'vitest'
import { equivalentOf } from '../core/kernel/src/plan/other-trainers.js'
import { root } from '../scripts/workspace.js'
import { read } from './docs/markdown.js'
import { rlvr } from './support/cli.js'
import { tinyModel } from './support/models.js'
import { scratch } from './support/scratch.js'

const RIGHT = [
  `configure('optimizer', { learningRate: 1e-4, schedule: 'cosine' })`,
  `configure('reward', { parts: { format: null, accuracy: { weight: 2 } } })`,
  `configure('eval', { stop: { patience: 3 } })`,
  `configure('engine', { device: 'cuda', rank: 8 })`,
  `configure('verifier', { mode: 'json' })`,
  `configure('run', { epochs: 2 })`,
  `configure('my-plugin', { anything: 1 })`,
  `configure('judge2', { anything: 1 })`,
  `configure(String(1), { anything: 1 })`,
  `remove('eval')`,
  `defineConfig({ epochs: 1, plugins: ['r1-zero', './mine.ts', { id: 'verifier', options: { mine: 1 } }] })`,
]
const WRONG = [
  `configure('optimiser', { learning_rate: 'fast' })`,
  `configure('optimzer', {})`,
  `configure('enigne', {})`,
  `configure('rewards', {})`,
  `configure('Loss', {})`,
  `configure('optimizer', { learning_rate: 1e-4 })`,
  `configure('optimizer', { learningRate: 'fast' })`,
  `configure('loss', { method: 'grop' })`,
  `configure('eval', { stop: { patients: 3 } })`,
  ...['verifier', 'data', 'environment', 'engine', 'reward'].map((id) => `configure('${id}', { nonsense: 1 })`),
  `configure('engine', { rank: '8' })`,
  `remove('chekpoint')`,
  `defineConfig({ num_generations: 8, plugins: [] })`,
]

/** What `tsc --strict` says of the files in that folder. */
function compile(cwd: string): string {
  const paths = { rlvr: [join(root, 'core/cli/dist/index.d.ts')] }
  const typeRoots = [join(root, 'node_modules/@types')]
  const compilerOptions = { strict: true, module: 'nodenext', noEmit: true, skipLibCheck: true, paths, typeRoots }
  writeFileSync(join(cwd, 'tsconfig.json'), JSON.stringify({ compilerOptions }))
  writeFileSync(join(cwd, 'package.json'), '{ "type": "module" }')
  return spawnSync(process.execPath, [join(root, 'node_modules/typescript/bin/tsc')], { cwd, encoding: 'utf8' }).stdout
}

test('the config that init writes is checked too, and keeps --epochs in every stage', async () => {
  const cwd = scratch()
  writeFileSync(
    join(cwd, 'tasks.csv'),
    ['question,answer', ...Array.from({ length: 80 }, (_, n) => `say ${n},w${n % 5}`)].join('\n'),
  )
  const made = await rlvr(['init', 'tasks.csv', '--epochs=2', '--model', tinyModel(), '--set=engine.threads=1'], {
    cwd,
  })
  expect([made.code, compile(cwd)], made.stderr).toEqual([0, ''])
  expect((await loadPlan({ cwd })).stages.map(({ settings }) => settings.epochs)).toEqual([2, 2])

  const file = join(cwd, 'rlvr.config.ts')
  writeFileSync(file, readFileSync(file, 'utf8').replace('learningRate', 'learning_rate'))
  expect(compile(cwd)).toContain("'learning_rate' does not exist")
})

test('the compiler refuses a slip in a built-in id or option, and nothing else', () => {
  const cwd = scratch()
  const lines = [`import { configure, defineConfig, remove } from 'rlvr'`, ...RIGHT, ...WRONG]
  writeFileSync(join(cwd, 'config.mts'), lines.join('\n'))
  const stdout = compile(cwd)
  const refused = [...stdout.matchAll(/^config\.mts\((\d+),/gm)].map(([, line]) => lines[Number(line) - 1])
  expect([...new Set(refused)], stdout).toEqual(WRONG)
  expect(stdout).toContain(`'"optimiser"' is not assignable to parameter of type '"optimizer"'`)
})

test.for([
  [{ beta: 0.04 }, '"beta" is loss.kl'],
  [{ numGenerations: 8 }, '"numGenerations" is run.groupSize'],
  [{ num_train_epochs: 3 }, 'is run.epochs'],
  [{ lora: { alpha: 8 } }, '"lora.alpha" is engine.alpha'],
  [{ plugins: ['r1-zero', { id: 'lora', options: { r: 8 } }] }, '"lora.r" is engine.rank'],
  [{ plugins: ['r1-zero', { id: 'optimizer', options: { learning_rate: 1 } }] }, 'is optimizer.learningRate'],
  [{ actor_rollout_ref: { rollout: { n: 5 } } }, 'is run.groupSize'],
])('%j names our equivalent', async ([config, message]) => {
  await expect(loadPlan({ config: { plugins: ['r1-zero'], ...config } })).rejects.toThrow(message)
})

test.for(['--set beta=0.1', '--set actor_rollout_ref.actor.kl_loss_coef=0.1', '--beta 0.1'])(
  'so does %s',
  async (flags) => {
    const { code, stderr } = await rlvr(['config', 'r1-zero', ...flags.split(' ')], { cwd: scratch() })
    expect([code, stderr]).toEqual([2, expect.stringContaining('is loss.kl here')])
  },
)

test("each equivalent is the one in the manual's tables", () => {
  const rows = read('docs/moving.md')
    .split('\n## NOVER')[0]!
    .split('\n')
    .map((line) => line.split(' | '))
  const pairs = rows.flatMap(([theirs = '', ours = '']) =>
    [...theirs.matchAll(/`([\w.]+)`(?= \(|,|$)/g)].flatMap(([, name]) =>
      /`[\w-]+\.\w+/.test(ours) && equivalentOf(name) ? [[name, ours]] : [],
    ),
  )
  expect(pairs.length).toBeGreaterThan(80)
  expect(pairs.filter(([name, ours]) => !ours.includes(equivalentOf(name)))).toEqual([])
})
