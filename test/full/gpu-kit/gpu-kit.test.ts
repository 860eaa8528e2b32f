// The offline kit, rehearsed as a cluster node would run it: with old libraries, no Node, no clone and no network.
import { spawnSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, readdirSync, rmSync, statSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest'
import { ensureKitPython } from '../../../scripts/python.js'
import { root } from '../../../scripts/workspace.js'
import { needSandbox } from '../../support/needs.js'
import { run } from '../../support/shell.js'
import { readJson } from '../../support/tiny-run.js'

const home = mkdtempSync(join(tmpdir(), 'rlvr-test-'))
const [kit, work] = [join(home, 'kit'), join(home, 'work')]

beforeAll(() => {
  run(root, 'npm', 'run', '-s', 'pack:gpu', '--', '--out', kit)
  mkdirSync(work)
})
beforeEach((context) => needSandbox(context))
afterAll(() => rmSync(home, { recursive: true, force: true }))

/** Only `work` can be written, the clone is hidden, and the PATH holds only Python's own folder. */
function offline(...args: string[]) {
  const files = ['--ro-bind', '/', '/', '--dev', '/dev', '--proc', '/proc', '--tmpfs', root, '--bind', work, work]
  const env = {
    PATH: dirname(ensureKitPython()),
    HOME: work,
    TMPDIR: work,
    PYTHONPYCACHEPREFIX: join(work, 'bytecode'),
  }
  const settings = Object.entries(env).flatMap((pair) => ['--setenv', ...pair])
  const sandbox = ['--unshare-all', '--die-with-parent', ...files, '--clearenv', ...settings, '--chdir', work]
  return spawnSync('bwrap', [...sandbox, join(kit, 'run'), ...args], { encoding: 'utf8' })
}

test('the kit is a few plain files of at most 45 MiB', async ({ annotate }) => {
  expect(readdirSync(kit)).toEqual(['node.tar.xz', 'rlvr.tar.xz', 'run'])
  const mebibytes = readdirSync(kit).reduce((sum, name) => sum + statSync(join(kit, name)).size, 0) / 2 ** 20
  await annotate(`${mebibytes.toFixed(1)} MiB`)
  expect(mebibytes).toBeLessThanOrEqual(45)
})

test('every part passes on the CPU', async ({ annotate }) => {
  const { status, stdout, stderr } = offline('--device', 'cpu')
  expect(status, stdout + stderr).toBe(0)
  const { passed, versions, parts } = readJson(work, 'gpu-results/summary.json')
  expect(passed).toBe(true)
  expect(versions).toMatchObject({ torch: expect.stringMatching(/^2\.11\./), transformers: '5.17.0', datasets: null })
  expect(parts).toHaveLength(11)
  for (const { part, seconds } of parts) {
    await annotate(`${part}: ${seconds} s`)
    const { checks } = readJson(work, `gpu-results/${part}.json`)
    expect(checks.filter(({ outcome }: { outcome: string }) => outcome !== 'passed')).toEqual([])
  }
  expect(readJson(work, 'gpu-results/benchmark-0.5b-256.json').checks[0].figures.ratio).toBeGreaterThan(0)
  expect(readdirSync(work).filter((name) => name.startsWith('rlvr-'))).toEqual([])
})

test('a part that fails sets the exit code, and the next one still runs', () => {
  const parts = ['benchmark-0.5b-256', 'learning']
  const { status, stdout } = offline(...parts, '--device=cpu', '--out=failing', '--only=step|PPO', '--', '--wrong')
  expect(status, stdout).toBe(1)
  expect(readJson(work, 'failing/summary.json')).toMatchObject({
    passed: false,
    parts: [{ outcome: 'failed' }, { outcome: 'passed' }],
  })
})

test.for<[string[], RegExp]>([
  [[], /no CUDA device.*--device cpu/],
  [['speed'], /no part "speed".*conformance/],
  [['--device=tpu'], /--device must be cuda or cpu/],
  [['--python=/no/such/python'], /ENOENT.*--python/s],
  [['parity', '--model=some'], /Only the benchmark/],
])('%j is refused', ([args, message]) => {
  expect(offline(...args)).toMatchObject({ status: 2, stderr: expect.stringMatching(message) })
})
