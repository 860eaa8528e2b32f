// A dashboard never fails a run.
import { once } from 'node:events'
import { cpSync, symlinkSync } from 'node:fs'
import { type AddressInfo, createServer } from 'node:net'
import { join } from 'node:path'
import type { Worker } from 'node:worker_threads'
import type { PluginContext } from '@rlvr/core'
import { expect, onTestFinished, test } from 'vitest'
import { root } from '../../../scripts/workspace.js'
import { rlvr } from '../../../test/support/cli.js'
import { scratch } from '../../../test/support/scratch.js'
import { readJson, tinyProject, tinyRun } from '../../../test/support/tiny-run.js'

const SHORT = { out: 'run', steps: 1, set: ['eval.tasks=0', 'reward.workers=0'] }

async function takenPort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1')
  onTestFinished(() => void server.close())
  await once(server, 'listening')
  return (server.address() as AddressInfo).port
}

test('a run serves elsewhere when its port is taken, also on a resume, and `rlvr ui` refuses the port', async () => {
  const [cwd, port] = [tinyProject(scratch()), await takenPort()]
  const flags = [`--port=${port}`, '--steps=1', ...SHORT.set.map((one) => `--set=${one}`)]
  // The resume has the port from the run's folder.
  for (const args of [flags, ['--resume', '--steps=2']]) {
    const { code, stderr } = await rlvr(['train', '--out=run', ...args], { cwd })
    expect([code, stderr]).toEqual([0, expect.stringMatching(/is in use.*Dashboard: http/s)])
  }
  expect(readJson(cwd, 'run/summary.json')).toMatchObject({ status: 'finished', steps: 2 })

  const alone = await rlvr(['ui', 'run', `--port=${port}`], { cwd })
  expect([alone.code, alone.stderr]).toEqual([2, expect.stringContaining(`Port ${port} is in use`)])
})

test("a host that is not this machine's gives way to loopback", async () => {
  const set = [...SHORT.set, 'dashboard.host=192.0.2.1']
  const { status, said } = await tinyRun(tinyProject(scratch()), { ...SHORT, ui: true, set })
  expect([status, said]).toEqual(['finished', expect.stringMatching(/cannot listen.*\nDashboard: http:\/\/127.0.0.1/)])
})

test('a page whose files are missing is a warning', async () => {
  const [cwd, ours] = [scratch(), join(root, 'plugins/dashboard')]
  for (const part of ['dist', 'package.json']) cpSync(join(ours, part), join(cwd, 'bare', part), { recursive: true })
  symlinkSync(join(ours, 'node_modules'), join(cwd, 'bare/node_modules'), 'junction')
  const { status, said } = await tinyRun(tinyProject(cwd, [{ use: './bare', id: 'dashboard' }]), SHORT)
  expect([status, said]).toEqual(['finished', expect.stringMatching(/The dashboard failed \(ENOENT.*page\.js/)])
})

test('a run goes on when the server dies', async () => {
  const threads: Worker[] = []
  const collect = (thread: Worker) => threads.push(thread)
  process.on('worker', collect)
  onTestFinished(() => void process.off('worker', collect))
  const kill = (ctx: PluginContext) => ctx.on('stageStart', async () => void (await threads.at(-1)!.terminate()))
  expect(await tinyRun(tinyProject(scratch()), { ...SHORT, port: 0 }, kill)).toMatchObject({
    status: 'finished',
    steps: 1,
  })
})
