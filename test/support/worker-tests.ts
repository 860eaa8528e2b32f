import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { expect, type TestContext } from 'vitest'
import { root } from '../../scripts/workspace.js'
import { needPython } from './needs.js'

/** Runs those of the worker's Python tests that pytest's `-k` picks. */
export async function passWorkerTests(context: TestContext, picked: string): Promise<void> {
  const args = ['-m', 'pytest', '-q', '--tb=short', '--show-capture=no', '-p', 'no:cacheprovider', '-k', picked]
  const env = { ...process.env, OMP_NUM_THREADS: '1' }
  const { stdout } = await promisify(execFile)(needPython(context), [...args, 'test/python/worker'], {
    cwd: root,
    env,
  }).catch((error) => error)
  expect(stdout).toMatch(/^\d+ passed/m)
}
