import { readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { root } from '../../scripts/workspace.js'
import { scratch } from '../support/scratch.js'
import { gitInstall, run } from '../support/shell.js'

const verdictsIn = (output: string) =>
  output
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line).verdict)

function installAndTest(folder: string) {
  run(folder, 'npm', 'install')
  expect(run(folder, 'npm', 'test')).toMatch(/pass 10\b[\s\S]*fail 0\b/)
}

test('a package made from a clone passes its tests after a move, and they fail when it is wrong', () => {
  const cwd = scratch()
  const rlvr = (...args: string[]) => run(cwd, 'npm', '--prefix', root, 'run', '-s', 'rlvr', '--', ...args)
  rlvr('create', 'verifier', 'capitals')
  const folder = join(cwd, 'moved')
  renameSync(join(cwd, 'capitals'), folder)
  installAndTest(folder)
  expect(verdictsIn(rlvr('verify', 'moved', 'moved/examples.jsonl', '--json'))).toEqual(['accepted', 'rejected'])

  const source = join(folder, 'src/index.ts')
  writeFileSync(source, readFileSync(source, 'utf8').replace('===', '!=='))
  expect(() => run(folder, 'npm', 'test')).toThrow()
})

test('beside a git install, a new package is tested, packed, installed and trained with, and the kit loads', () => {
  const { project, rlvr } = gitInstall('vitest@4')

  rlvr('create', 'verifier', 'capitals', '--dir', 'source')
  installAndTest(join(project, 'source'))
  run(join(project, 'source'), 'npm', 'pack')
  run(project, 'npm', 'install', './source/capitals-0.1.0.tgz')
  expect(verdictsIn(rlvr('verify', 'capitals', 'source/examples.jsonl', '--json'))).toEqual(['accepted', 'rejected'])

  // The tiny model writes no answer tags, so an extractor that takes anything lets the verifier see its replies.
  writeFileSync(
    join(project, 'rlvr.config.ts'),
    `import { defineConfig, definePlugin } from 'rlvr'
    import capitals from 'capitals'
    const all = definePlugin({ name: 'all', kernel: '^1.0.0', provides: ['extractor'],
      setup: (ctx) => ctx.provide('extractor', { extract: ({ text }) => ({ answer: text }) }) })
    export default defineConfig({
      plugins: ['r1-zero', { use: capitals, id: 'verifier' }, { use: all, id: 'extractor' }, { id: 'eval', remove: true }],
      prompts: 2, groupSize: 2, maxTokens: 4,
    })`,
  )
  const output = rlvr('config', '--json')
  expect(output).toContain('"plugin":"capitals"')
  rlvr('train', '--model', join(root, 'test/fixtures/models/llama'), '--steps', '1', '--out', 'run')
  const rollouts = join(project, 'run/rollouts')
  expect(readFileSync(join(rollouts, readdirSync(rollouts)[0]!), 'utf8')).toContain('"reason":"mismatch"')

  writeFileSync(
    join(project, 'kit.test.js'),
    `import { accepted, defineVerifier } from 'rlvr'
    import { testVerifier } from 'rlvr/testing'
    testVerifier(defineVerifier({ name: 'any', verify: () => accepted() }), { accepted: [{ answer: '1' }] })`,
  )
  expect(run(project, 'npx', '--no', '--', 'vitest', 'run', 'kit.test.js', '--no-color')).toMatch(/Tests +1 passed/)
  expect(run(project, 'node', '--test', 'kit.test.js')).toMatch(/pass 1\b/)
})
