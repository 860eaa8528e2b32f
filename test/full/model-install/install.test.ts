// The ways in for a stranger, as docs/install.md gives them. They need the npm registry.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import {
  compilers,
  hasOneImportPath,
  hasSchema,
  hasTypes,
  trainsQuickstart,
  trainsWithOwnVerifier,
} from '../../support/installed.js'
import { needModel } from '../../support/needs.js'
import { scratch } from '../../support/scratch.js'
import { gitInstall, jsonLines, pack, projectWith, run } from '../../support/shell.js'

test('from tarballs: the quickstart trains, a missing plugin is added as told, and an outside verifier trains', (context) => {
  needModel(context)
  const packs = scratch()
  const { project, rlvr } = projectWith('--ignore-scripts', ...pack(packs, 'cli', 'quickstart'), ...compilers)
  trainsQuickstart(project)
  hasTypes(project, '@rlvr/core')
  hasOneImportPath(project)
  hasSchema(project, 'node_modules/@rlvr/cli/schema.json')

  pack(packs, 'create')
  const command = `npm install --ignore-scripts ${join(packs, '*.tgz')}`
  expect(() => rlvr('create', 'verifier', 'x')).toThrow(command)
  run(project, 'sh', '-c', command)
  trainsWithOwnVerifier(project, '@rlvr/core')
})

test('from git: the quickstart trains, every package has its types, and an outside verifier trains', (context) => {
  needModel(context)
  const { project, rlvr } = gitInstall('vitest@4', ...compilers)
  trainsQuickstart(project)
  hasTypes(project, 'rlvr')
  hasOneImportPath(project)
  hasSchema(project, 'node_modules/rlvr/dist/schema.json')
  trainsWithOwnVerifier(project, 'rlvr')

  writeFileSync(
    join(project, 'kit.test.js'),
    `import math from 'rlvr/plugin-verifier-math'
    import { testVerifier } from 'rlvr/testing'
    testVerifier(math, { accepted: [{ answer: '0.5', reference: '1/2' }] })`,
  )
  expect(run(project, 'npx', '--no', '--', 'vitest', 'run', 'kit.test.js', '--no-color')).toMatch(/Tests +1 passed/)
  expect(run(project, 'node', '--test', 'kit.test.js')).toMatch(/pass 1\b/)

  const [{ files }] = jsonLines(rlvr('create', 'project', '../next', '--json'))
  expect(files).toContain('vendor/rlvr-preset-r1-zero-1.0.0.tgz')
})
