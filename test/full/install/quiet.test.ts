// A newcomer's first commands print no warning. They install this repository's last commit, and need the npm registry.
import { spawnSync } from 'node:child_process'
import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { root } from '../../../scripts/workspace.js'
import { tinyModel } from '../../support/models.js'
import { scratch } from '../../support/scratch.js'
import { gitAddress, run, userEnv } from '../../support/shell.js'

const TINY = ['--model', tinyModel(), '--steps=1', '--set=eval.tasks=0', '--set=run.maxTokens=4']

/** All that npm prints. */
function npm(cwd: string, ...args: string[]): string {
  const { status, stdout, stderr } = spawnSync('npm', args, { cwd, env: userEnv, encoding: 'utf8' })
  expect(status, stdout + stderr).toBe(0)
  return stdout + stderr
}

test('a git install prints no warning, nor does installing it again from the lockfile', () => {
  const project = scratch()
  writeFileSync(join(project, 'package.json'), '{}')
  for (const args of [['install', gitAddress()], ['ci']]) {
    const said = npm(project, ...args, '--allow-git=root')
    expect(said).toMatch(/added 1 package/)
    expect(said).not.toMatch(/warn/i)
  }
  npm(project, 'exec', '--no', '--', 'rlvr', 'train', 'quickstart', ...TINY, '--out=run')
  expect(existsSync(join(project, 'run/adapter/adapter_model.safetensors'))).toBe(true)
})

test('in a fresh clone, npm start says only what it does, and the tools for tests come when they are needed', () => {
  const clone = scratch()
  run(clone, 'git', 'clone', '--quiet', root, '.')
  const said = npm(clone, 'run', '-s', 'start', '--', ...TINY)
  expect(said).toMatch(/^Installing dependencies\.\nBuilding\.\n/m)
  expect(said).not.toMatch(/WARN|npm warn|\(node:\d+\)/)
  expect(existsSync(join(clone, 'node_modules/@biomejs/biome'))).toBe(false)

  npm(clone, 'test', '--', 'core/cli/test/config-file.test.ts')
  expect(run(clone, 'git', 'status', '--porcelain')).toBe('')
})
