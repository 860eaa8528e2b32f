// What an export of SmolLM2-360M costs in each format, with its check. The target is a minute and 4 GB on two cores.
import { execFile } from 'node:child_process'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { promisify } from 'node:util'
import { openModel } from '@rlvr/plugin-model-hf'
import { expect, test } from 'vitest'
import { rlvr } from '../../support/cli.js'
import { needModel, needPs } from '../../support/needs.js'
import { scratch } from '../../support/scratch.js'

/** Of a process and all that it has started. */
async function residentBytes(root: number): Promise<number> {
  const { stdout } = await promisify(execFile)('ps', ['-A', '-o', 'pid=,ppid=,rss='])
  const rows = stdout.split('\n').map((line) => line.trim().split(/\s+/).map(Number))
  const sum = (pid: number): number =>
    rows.reduce((total, [own, parent, kib]) => total + (own === pid ? kib! * 1024 : parent === pid ? sum(own!) : 0), 0)
  return sum(root)
}

test('each format of SmolLM2-360M is written and checked in under 4 GB', async (context) => {
  needPs(context)
  const [name, cwd] = [needModel(context, 'HuggingFaceTB/SmolLM2-360M-Instruct'), scratch()]
  const small = ['run.prompts=1', 'run.groupSize=2', 'eval.tasks=8', 'eval.maxTokens=24', 'eval.before=false']
  const settings = small.flatMap((set) => ['--set', set])
  const trained = await rlvr(['train', 'quickstart', '--model', name, '--steps', '1', '--out', 'run', ...settings], {
    cwd,
  })
  expect(trained.code, trained.stderr).toBe(0)
  // One step changes too little: the check has more to score where the base model answers differently.
  const [model, folder] = [await openModel(name), join(cwd, 'run/adapter')]
  const adapter = await model.readAdapter(folder)
  for (const { b } of Object.values(adapter.modules)) b.data.set(b.data.map((_, at) => 0.25 * Math.sin(at * at)))
  await model.writeAdapter(folder, adapter)

  for (const format of ['peft', 'merged', 'gguf', 'gguf --precision q8_0', 'gguf --precision f32', 'onnx']) {
    const started = performance.now()
    const running = rlvr(['export', 'run', '--format', ...format.split(' '), '--out', scratch(), '--json'], { cwd })
    let peak = 0
    for (; running.child.exitCode === null && !running.child.signalCode; await sleep(200))
      peak = Math.max(peak, await residentBytes(running.child.pid!))
    const result = await running
    const seconds = Math.round((performance.now() - started) / 1000)
    expect(result.code, result.stderr).toBe(0)
    console.log(
      JSON.stringify({ format, seconds, gigabytes: Number((peak / 1e9).toFixed(2)), files: result.lines()[0].files }),
    )
    expect.soft(peak, format).toBeLessThan(4e9)
  }
})
