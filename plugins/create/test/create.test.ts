import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { createVerifier } from '@rlvr/plugin-create'
import { list } from 'tar'
import { expect, test } from 'vitest'
import { rlvr } from '../../../test/support/cli.js'
import { scratch } from '../../../test/support/scratch.js'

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

  const verified = await rlvr(['verify', './src/index.ts', 'examples.jsonl', '--json'], { cwd: folder })
  expect(verified.lines().map(({ verdict }) => verdict)).toEqual(['accepted', 'rejected'])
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
