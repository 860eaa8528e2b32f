import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { KERNEL_VERSION } from '@rlvr/core'
import { createVerifier } from '@rlvr/plugin-create'
import { extract, list } from 'tar'
import { expect, test } from 'vitest'
import { rlvr } from '../../../test/support/cli.js'
import { tinyModel } from '../../../test/support/models.js'
import { scratch } from '../../../test/support/scratch.js'
import { readJson, readLines } from '../../../test/support/tiny-run.js'

test('writes a package with the kernel beside it, whose source already verifies', async () => {
  const cwd = scratch()
  const run = await rlvr(['create', 'verifier', '@me/capitals', '--json'], { cwd })
  const { folder, files } = run.lines()[0]
  const manifest = JSON.parse(readFileSync(join(cwd, 'capitals/package.json'), 'utf8'))
  expect(manifest.name).toBe('@me/capitals')
  expect(files).toContain('src/index.test.ts')

  const packed: string[] = []
  const file = join(folder, manifest.devDependencies['@rlvr/core'].replace('file:', ''))
  await list({ file, onReadEntry: ({ path }) => packed.push(path) })
  expect(packed).toEqual(expect.arrayContaining(['package/package.json', 'package/dist/testing/index.js']))
  const vendored = Object.keys(manifest.devDependencies).filter((name) => name.startsWith('@rlvr/'))
  expect(vendored).toEqual(expect.arrayContaining(['@rlvr/contracts', '@rlvr/http']))
  expect(vendored.filter((name) => /cli|plugin|preset/.test(name))).toEqual([])

  const verified = await rlvr(['verify', './src/index.ts', 'examples.jsonl', '--json'], { cwd: folder })
  expect(verified.lines().map(({ verdict }) => verdict)).toEqual(['accepted', 'rejected'])
})

test('writes a project whose packages need no registry for ours, and whose config trains on its tasks', async () => {
  const { folder } = (await rlvr(['create', 'project', 'my-run', '--json'], { cwd: scratch() })).lines()[0]
  const { dependencies } = readJson(folder, 'package.json')
  const unpacked = scratch()
  await extract({ file: join(folder, dependencies['@rlvr/preset-r1-zero'].replace('file:', '')), cwd: unpacked })
  const needed = Object.entries(readJson(unpacked, 'package/package.json').dependencies)
  expect(needed).toContainEqual(['@rlvr/plugin-grpo', `^${KERNEL_VERSION}`])
  expect(needed.filter(([name]) => !existsSync(join(folder, dependencies[name].replace('file:', ''))))).toEqual([])

  const small = ['run.prompts=2', 'run.maxTokens=4', 'eval.tasks=2', 'eval.maxTokens=4', 'engine.threads=1']
  const flags = ['--model', tinyModel(), '--steps', '1', '--out', 'run', ...small.flatMap((one) => ['--set', one])]
  const { code, stderr } = await rlvr(['train', ...flags], { cwd: folder })
  expect(code, stderr).toBe(0)
  const prompts = readLines(folder, 'tasks.jsonl').map(({ prompt }) => prompt)
  expect(prompts).toContain(readLines(folder, 'run/rollouts/step-000001.jsonl')[0].task.prompt)
})

test('takes a path, and never writes into a folder that holds files', async () => {
  const folder = join(scratch(), 'used')
  expect((await createVerifier(join(folder, '../a b/fresh'))).name).toBe('fresh')
  mkdirSync(folder)
  writeFileSync(join(folder, 'README.md'), 'mine')
  await expect(createVerifier(folder)).rejects.toThrow(/not empty/)
  await expect(createVerifier('x', { folder: join(folder, 'README.md') })).rejects.toMatchObject({ name: 'InputError' })
  expect([readdirSync(folder), readFileSync(join(folder, 'README.md'), 'utf8')]).toEqual([['README.md'], 'mine'])
})

test.each(['', 'My Check', "a'b", '@me', '@me/../x', 'a'.repeat(215)])('refuses the name %j', async (name) => {
  await expect(createVerifier(name, { folder: scratch() })).rejects.toThrow(/cannot name a package/)
})

test('names the templates that it has', async () => {
  const run = await rlvr(['create', 'verifer', 'x'], { cwd: scratch() })
  expect([run.code, run.stderr]).toEqual([2, expect.stringContaining('Did you mean "verifier"')])
})
