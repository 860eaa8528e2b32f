// A stop signal saves the last whole step and ends the process, whatever a plugin is doing.
import { spawnSync } from 'node:child_process'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test, vi } from 'vitest'
import { root } from '../scripts/workspace.js'
import { rlvr } from './support/cli.js'
import { needPython } from './support/needs.js'
import { scratch } from './support/scratch.js'
import { readJson, readLines, tinyProject, tinyRun } from './support/tiny-run.js'

// With deadlines of an hour, only the signal can end these runs.
const project = (environmentTimeout = 3600) =>
  tinyProject(scratch(), [
    { id: 'environment', use: join(root, 'test/fixtures/stuck.mjs') },
    { id: 'eval', options: { tasks: 0 } },
    { id: 'run', options: { out: 'run', steps: 3, prompts: 1, groupSize: 2, environmentTimeout } },
  ])

const saved = (cwd: string) =>
  readdirSync(join(cwd, 'run/checkpoints'))
    .filter((name) => name.startsWith('step'))
    .at(-1)

async function stop(STUCK: string, signal: NodeJS.Signals) {
  const cwd = project()
  const running = rlvr(['train'], { cwd, env: { STUCK } })
  await vi.waitFor(() => expect(existsSync(join(cwd, 'stuck'))).toBe(true), { timeout: 120_000 })
  running.child.kill(signal)
  return { cwd, ...(await running) }
}

describe.skipIf(process.platform === 'win32')('a stop signal', () => {
  test.each([
    ['SIGHUP', 'step wait'],
    ['SIGTERM', 'step spin'],
    ['SIGINT', 'step later'],
    ['SIGTERM', 'hook wait'],
    ['SIGTERM', 'stepEnd spin'],
  ] as const)('%s saves and exits from a %s', async (signal, how) => {
    const { cwd, code, stderr } = await stop(how, signal)
    const whole = how.startsWith('stepEnd') ? 'step-000003' : 'step-000002'
    expect([code, saved(cwd), readJson(cwd, 'run/summary.json').status], stderr).toEqual([1, whole, 'interrupted'])
    expect(readFileSync(join(cwd, 'open'), 'utf8')).toBe('0')
  })

  test('ends a process that is blocked in a system call, and says so', async () => {
    const { cwd, code, stderr } = await stop('step block', 'SIGTERM')
    expect([code, saved(cwd)]).toEqual([null, 'step-000001'])
    expect(stderr).toContain('cannot be interrupted')
  })

  test('comes from a terminal that closes', (context) => {
    const cwd = project()
    const terminal = `
import os, pty, select, sys
pid, master = pty.fork()
if pid == 0: os.execv(sys.argv[1], sys.argv[1:])
while not os.path.exists('stuck'):
    if select.select([master], [], [], 0.05)[0]: os.read(master, 65536)
os.close(master)
print(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))`
    const args = ['-c', terminal, process.execPath, join(root, 'core/cli/dist/bin.js'), 'train']
    const env = { ...process.env, STUCK: 'step wait' }
    const { stdout } = spawnSync(needPython(context), args, { cwd, env, encoding: 'utf8' })
    expect([stdout, saved(cwd), readJson(cwd, 'run/summary.json').status]).toEqual([
      '1\n',
      'step-000002',
      'interrupted',
    ])
  })
})

test.each(['wait', 'later'])('a run ends, and its process too, though a step is stuck in a %s', async (way) => {
  const cwd = project(0.2)
  const flags = ['--set', 'run.groupSize=1', '--set', 'run.retrySeconds=0', '--set', 'advantage.method=reinforce++']
  const { code, stderr } = await rlvr(['train', ...flags], { cwd, env: { STUCK: `step ${way}` } })
  expect(code, stderr).toBe(0)
  expect(readLines(cwd, 'run/metrics.jsonl').map((line) => line.environmentFailures)).toEqual([undefined, undefined, 1])
})

test('an interrupt does not wait for an update that has yet to move the weights', async () => {
  const cwd = tinyProject(scratch())
  let interrupt = () => {}
  const loss = {
    name: 'pressing',
    kernel: '^1.0.0',
    provides: ['loss'],
    requires: [{ kind: 'loss', id: 'loss' }],
    setup: (ctx) =>
      ctx.provide('loss', {
        prepare(batch) {
          if (ctx.position.step === 2) interrupt()
          return ctx.get('loss').prepare(batch)
        },
      }),
  }
  const result = await tinyRun(cwd, { out: 'run', extra: [loss as never] }, (_, press) => (interrupt = press))
  expect([result.status, result.steps, saved(cwd)]).toEqual(['interrupted', 2, 'step-000002'])
})
