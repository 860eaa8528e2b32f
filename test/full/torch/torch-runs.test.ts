// Whole runs on the PyTorch engine, through the command.
import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { type AddressInfo, createServer } from 'node:net'
import { join } from 'node:path'
import { expect, type TestContext, test } from 'vitest'
import { rlvr } from '../../support/cli.js'
import { tinyModel } from '../../support/models.js'
import { needPython } from '../../support/needs.js'
import { scratch } from '../../support/scratch.js'
import { readJson, readLines, tinyProject } from '../../support/tiny-run.js'
import { isRunning, parentOf, torchFlags, workersOf } from '../../support/torch.js'

const WAIT = { timeout: 600_000, interval: 100 }
const project = () => tinyProject(scratch(), [{ id: 'checkpoint', options: { every: 2 } }])
const stepsOf = (cwd: string, run = 'run') =>
  existsSync(join(cwd, run, 'metrics.jsonl')) ? readLines(cwd, run, 'metrics.jsonl') : []

async function succeed(cwd: string, args: string[], env = {}) {
  const result = await rlvr(args, { cwd, env })
  expect(result.code, result.stderr).toBe(0)
  return result
}

/** The run took the steps that an unbroken one takes on the ONNX engine, which draws the same replies. */
async function expectUnbroken(cwd: string) {
  const ours = stepsOf(cwd)
  await succeed(cwd, ['train', '--out=unbroken', `--steps=${ours.length}`])
  const norms = stepsOf(cwd, 'unbroken').map(({ gradNorm }) => gradNorm && expect.closeTo(gradNorm, 2))
  expect(ours.map(({ gradNorm }) => gradNorm)).toEqual(norms)
}

async function underWay(context: TestContext, cwd: string, ...flags: string[]) {
  const running = rlvr(['train', ...torchFlags(context), ...flags, '--out=run', '--steps=100000'], { cwd })
  context.onTestFinished(() => void running.child.kill('SIGKILL'))
  await expect.poll(() => stepsOf(cwd).length > 2 || running.child.exitCode !== null, WAIT).toBe(true)
  if (running.child.exitCode !== null) expect.fail((await running).stderr)
  return { running, pids: workersOf(running.child.pid) }
}

test('a LoRA run moves from one engine to the other and back', async (context) => {
  const cwd = project()
  await succeed(cwd, ['train', '--out=run', '--steps=2'])
  await succeed(cwd, ['train', '--out=run', '--resume', '--steps=4', '--engine=torch'], {
    RLVR_PYTHON: needPython(context),
  })
  await succeed(cwd, ['export', 'run', '--merged', '--out=merged'], { RLVR_PYTHON: needPython(context) })
  await succeed(cwd, ['train', '--out=run', '--resume', '--steps=6', '--engine=onnx'])
  await expectUnbroken(cwd)
})

test.for(['ddp', 'fsdp'])(
  'under %s, a killed rank is named within a minute and the run resumes',
  async (mode, context) => {
    const cwd = project()
    const { running, pids } = await underWay(context, cwd, '--set=engine.processes=2', `--set=engine.parallel=${mode}`)
    if (process.platform === 'linux') {
      expect([running.child.pid!, parentOf(pids[0]!), ...pids].flatMap(openPorts)).toEqual([])
    }
    const start = performance.now()
    process.kill(pids[1]!, 'SIGKILL')
    const { code, stderr } = await running
    const seconds = (performance.now() - start) / 1000
    await context.annotate(
      `The run ended ${seconds.toFixed(1)} s after the kill: ${stderr.slice(stderr.indexOf('Error: The'))}`,
    )
    expect([code, seconds < 60]).toEqual([1, true])
    expect(stderr).toMatch(new RegExp(`rank \\d \\(.*, pid ${pids[1]}\\) died`))
    expect(stderr).toMatch(/Step \d+ is saved. Resume with: rlvr train --resume/)
    expect(pids.filter(isRunning)).toEqual([])
    await succeed(cwd, ['train', '--out=run', '--resume', `--steps=${stepsOf(cwd).length + 2}`])
    await expectUnbroken(cwd)
  },
)

/** The addresses other than loopback on which a process listens. */
function openPorts(pid: number): string[] {
  const sockets = execFileSync('ls', ['-l', `/proc/${pid}/fd`], { encoding: 'utf8' })
  const tables = ['/proc/net/tcp', '/proc/net/tcp6'].filter(existsSync).map((path) => readFileSync(path, 'utf8'))
  const rows = tables.flatMap((table) => table.split('\n')).map((line) => line.trim().split(/\s+/))
  const listening = rows.filter((row) => row[3] === '0A' && sockets.includes(`socket:[${row[9]}]`))
  return listening.map((row) => row[1]!).filter((address) => !/^(0100007F|0{24}01000000):/.test(address))
}

test('Ctrl-C saves the last step, and a killed run leaves no worker', async (context) => {
  const cwd = project()
  const interrupted = await underWay(context, cwd)
  interrupted.running.child.kill('SIGINT')
  expect((await interrupted.running).stderr).toContain(`Step ${stepsOf(cwd).length} is saved`)

  const killed = await underWay(context, project(), '--set=engine.processes=2')
  const torchrun = parentOf(killed.pids[0]!)
  // One that hangs cannot notice that the run has gone.
  process.kill(killed.pids[1]!, 'SIGSTOP')
  killed.running.child.kill('SIGKILL')
  await expect.poll(() => [...interrupted.pids, ...killed.pids, torchrun].filter(isRunning), WAIT).toEqual([])
})

test('two torchrun agents, as on two machines, serve one run', async (context) => {
  const cwd = project()
  const env = { RLVR_TOKEN: 'the secret of this test', RLVR_PYTHON: needPython(context), GLOO_SOCKET_IFNAME: 'lo' }
  const flags = ['--engine=torch', '--set=engine.listen=127.0.0.1:0', '--set=engine.device=cpu']
  const run = rlvr(['train', ...flags, '--set=engine.parallel=fsdp', '--out=run'], { cwd, env })
  let said = ''
  run.child.stderr!.on('data', (text) => (said += text))
  await expect.poll(() => said, WAIT).toMatch(/Waiting on \S+ /)
  const address = /Waiting on (\S+)/.exec(said)![1]
  const meeting = ['--rdzv-backend=c10d', `--rdzv-endpoint=127.0.0.1:${await freePort()}`, '--local-addr=127.0.0.1']
  const agents = [0, 1].map(() => rlvr(['torchrun', `--connect=${address}`, '--', '--nnodes=2', ...meeting], { env }))
  context.onTestFinished(() => {
    for (const { child } of [run, ...agents]) child.kill()
  })
  for (const { code, stderr } of await Promise.all([run, ...agents])) expect(code, stderr).toBe(0)
  expect(said).toContain('2 ranks (FSDP)')
  expect(readFileSync(join(cwd, 'run/config.json'), 'utf8')).not.toContain(env.RLVR_TOKEN)
  await expectUnbroken(cwd)
})

test('SIGTERM to every process, as from a scheduler, saves the last step through the ranks', async (context) => {
  const cwd = tinyProject(scratch(), [{ id: 'checkpoint', options: { every: 100_000 } }])
  const address = `127.0.0.1:${await freePort()}`
  const env = { RLVR_TOKEN: 'the secret of this test', RLVR_PYTHON: needPython(context), GLOO_SOCKET_IFNAME: 'lo' }
  const flags = ['--engine=torch', `--set=engine.listen=${address}`, '--set=engine.device=cpu']
  const run = rlvr(['train', ...flags, '--out=run', '--steps=100000'], { cwd, env })
  const meeting = ['--master-addr=127.0.0.1', `--master-port=${await freePort()}`]
  const agent = rlvr(['torchrun', `--connect=${address}`, '--', '--nproc-per-node=2', ...meeting], { env })
  context.onTestFinished(() => {
    for (const { child } of [run, agent]) child.kill('SIGKILL')
  })
  await expect.poll(() => stepsOf(cwd).length, WAIT).toBeGreaterThan(2)
  const ranks = workersOf(agent.child.pid)
  const others = [...ranks, parentOf(ranks[0]!), agent.child.pid!]
  for (const pid of [...others, run.child.pid!]) process.kill(pid, 'SIGTERM')
  expect((await run).stderr).toContain(`Step ${stepsOf(cwd).length} is saved`)
  await agent
  expect(others.filter(isRunning)).toEqual([])
})

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address() as AddressInfo
  await once(server.close(), 'close')
  return port
}

const withRows = ['code', 'nover', 'gpu-gsm8k', 'gpu-nover']

test.for(['quickstart', 'r1-zero', 'dapo', 'ppo', 'tools', 'robot', 'logic', 'multi-domain#builtIn', ...withRows])(
  'the preset %s runs with --engine torch',
  async (preset, context) => {
    const cwd = scratch()
    const rows = Array.from({ length: 60 }, (_, n) =>
      preset === 'code'
        ? { prompt: `Write f, which adds ${n}.`, test_list: [`assert f(1) == ${n + 1}`] }
        : { question: `What is ${n} + 1?`, answer: `#### ${n + 1}` },
    )
    writeFileSync(join(cwd, 'rows.jsonl'), rows.map((row) => JSON.stringify(row)).join('\n'))
    const sizes = ['run.prompts=2', 'run.groupSize=2', 'run.maxTokens=6', 'eval.tasks=2', 'eval.maxTokens=6']
    const flags = [`--model=${tinyModel('qwen2')}`, '--steps=2', '--out=run', ...sizes.map((size) => `--set=${size}`)]
    const data = withRows.includes(preset) ? ['--data=rows.jsonl'] : []
    const { stderr } = await succeed(cwd, ['train', preset, ...torchFlags(context), ...flags, ...data])
    expect(stderr).toContain('PyTorch on cpu')
    expect(readJson(cwd, 'run/summary.json').status).toBe('finished')
  },
)

test('with no Python named, a private environment is made once', async (context) => {
  needPython(context)
  const [cwd, cache] = [project(), scratch()]
  const train = (out: string) =>
    succeed(cwd, ['train', '--engine=torch', '--steps=1', `--out=${out}`], { XDG_CACHE_HOME: cache, RLVR_PYTHON: '' })
  expect((await train('first')).stderr).toContain('Installing PyTorch')
  expect((await train('second')).stderr).not.toContain('Installing')
  expect(readdirSync(join(cache, 'rlvr'))).toEqual([expect.stringMatching(/^torch-\w+$/)])
})
