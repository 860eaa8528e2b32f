import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { rlvr } from '../../../test/support/cli.js'
import { scratch } from '../../../test/support/scratch.js'
import { howToInstall, notFound } from '../src/missing.js'

test('the command suits the project, and names the package rather than a path in it', () => {
  const project = scratch()
  mkdirSync(join(project, 'configs'))
  writeFileSync(join(project, 'package.json'), '{}')
  expect(howToInstall('@acme/checks/strict', join(project, 'configs'))).toMatch(/run: npm install @acme\/checks$/)
  writeFileSync(join(project, 'pnpm-lock.yaml'), '')
  expect(howToInstall('checks/strict', join(project, 'configs'))).toMatch(/run: pnpm add checks$/)
})

test('a project that was installed from tarballs is pointed to them, and told to pack one that is not there', () => {
  const project = scratch()
  const packs = join(project, 'my packs')
  mkdirSync(packs)
  writeFileSync(
    join(project, 'package.json'),
    '{ "dependencies": { "@rlvr/cli": "file:my packs/rlvr-cli-1.0.0.tgz" } }',
  )
  writeFileSync(join(packs, 'rlvr-plugin-queue-1.0.0.tgz'), '')
  expect(howToInstall('@rlvr/plugin-queue', project)).toBe(
    `To add it, run: npm install --ignore-scripts ${join(`"${packs}"`, '*.tgz')}`,
  )
  expect(notFound('logic', ['@rlvr/preset-logic', 'logic'], project).message).toMatch(
    /^@rlvr\/preset-logic is not installed .*npm run pack -- @rlvr\/preset-logic --out .*\*\.tgz$/,
  )
  expect(howToInstall('left-pad', project)).toMatch(/run: npm install left-pad$/)
})

test.for([
  ['c.yaml', 'plugins: ["@rlvr/plugin-verifer-math"]', 'Did you mean "@rlvr/plugin-verifier-math"?'],
  ['c.yaml', 'plugins: [verifier-text]', 'Did you mean "@rlvr/plugin-verifier-text"?'],
  ['c.ts', "import mine from '@acme/mine'\nexport default [mine]", 'run: npm install @acme/mine'],
])('%s with %j is refused with the cure', async ([name, text, cure]) => {
  const cwd = scratch()
  writeFileSync(join(cwd, name), text)
  const { code, stderr } = await rlvr(['config', name], { cwd })
  expect([code, stderr]).toEqual([2, expect.stringContaining(cure)])
})
