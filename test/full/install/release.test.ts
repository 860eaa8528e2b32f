import { spawnSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { packageFolders, root } from '../../../scripts/workspace.js'
import { userEnv } from '../../support/shell.js'

test('a dry run of a release covers every package, each after those that it needs', () => {
  const { status, stderr } = spawnSync(process.execPath, ['scripts/release.js'], {
    cwd: root,
    env: userEnv,
    encoding: 'utf8',
  })
  expect(status, stderr).toBe(0)
  const names = [...stderr.matchAll(/^\+ (\S+)@/gm)].map(([, name]) => name)
  expect(new Set(names).size).toBe(packageFolders().length + 1)
  expect(names.filter((name) => ['rlvr', '@rlvr/cli', '@rlvr/core', '@rlvr/contracts'].includes(name))).toEqual([
    '@rlvr/contracts',
    '@rlvr/core',
    '@rlvr/cli',
    'rlvr',
  ])
})
