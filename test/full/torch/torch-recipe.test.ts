// Recipes on a GPU. The PyTorch engine is real and computes on the CPU, but it and nvidia-smi claim to have a card.
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { expect, type TestContext, test } from 'vitest'
import { root } from '../../../scripts/workspace.js'
import { rlvr } from '../../support/cli.js'
import { tinyModel } from '../../support/models.js'
import { H100, withNvidiaSmi } from '../../support/nvidia-smi.js'
import { scratch } from '../../support/scratch.js'
import { readJson } from '../../support/tiny-run.js'
import { torchOptions } from '../../support/torch.js'

const [ONNX, TORCH] = ['@rlvr/plugin-engine-onnx', '@rlvr/plugin-engine-torch']
const [DEFAULT, LARGER] = ['HuggingFaceTB/SmolLM2-135M-Instruct', 'Qwen/Qwen2.5-0.5B-Instruct']
const DATA = ['--data', 'tasks.jsonl', '--set', 'engine.threads=1']

/** A project's own copy of a package comes before ours. */
function claimGpu(cwd: string, more = ''): void {
  const folder = join(cwd, 'node_modules', TORCH)
  mkdirSync(folder, { recursive: true })
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ name: TORCH, type: 'module', exports: './index.js' }))
  writeFileSync(
    join(folder, 'index.js'),
    `import torch from '${pathToFileURL(join(root, 'plugins/engine-torch/dist/index.js'))}'
    const changes = { gpu: { name: 'A card', bytes: 80 * 2 ** 30 }, ${more} }
    const claiming = (ctx) => ({ ...ctx, provide: (kind, service) => ctx.provide(kind, { ...service, ...changes }) })
    export default { ...torch, setup: (ctx, options) => torch.setup(claiming(ctx), options) }`,
  )
}

/** Tiny models lie in the cache under the names of two real ones, and no other can be fetched. */
function project(context: TestContext) {
  const [cwd, cache, commit] = [scratch(), scratch(), '0'.repeat(40)]
  for (const [name, tiny] of [
    [DEFAULT, 'llama'],
    [LARGER, 'qwen2'],
  ] as const) {
    const folder = join(cache, `models--${name.replace('/', '--')}`)
    cpSync(tinyModel(tiny), join(folder, 'snapshots', commit), { recursive: true })
    mkdirSync(join(folder, 'refs'))
    writeFileSync(join(folder, 'refs/main'), commit)
  }
  const row = (n: number) => ({ question: `Ticket ${n}: ${n % 2 ? 'money' : 'late'}`, answer: n % 2 ? 'a' : 'b' })
  writeFileSync(join(cwd, 'tasks.jsonl'), Array.from({ length: 80 }, (_, n) => JSON.stringify(row(n))).join('\n'))
  const base = { HF_HUB_CACHE: cache, HF_HUB_OFFLINE: '1', RLVR_PYTHON: torchOptions(context).python }
  const on =
    (env: object) =>
    async (...args: string[]) => {
      const result = await rlvr([...args, '--json'], { cwd, env: { ...base, ...env } })
      expect(result.code, result.stderr).toBe(0)
      return result
    }
  const entry = (run: string, id: string) =>
    readJson(cwd, run, 'config.json')
      .stages.at(-1)
      .plugins.find((one) => one.id === id)
  return { cwd, entry, onGpu: on(withNvidiaSmi(H100)), onLaptop: on({ CUDA_VISIBLE_DEVICES: '' }) }
}

const engineIn = ({ lines }: Awaited<ReturnType<typeof rlvr>>) => lines().find(({ id }) => id === 'engine')

test('a recipe takes the GPU and a larger model, and its run goes on where there is none', async (context) => {
  const { cwd, entry, onGpu, onLaptop } = project(context)
  claimGpu(cwd)
  const { stderr } = await onGpu('train', ...DATA, '--out', 'run', '--set', 'optimizer.learningRate=0.01')
  expect(stderr).toMatch(/Trying NVIDIA H100.*Qwen2.5-1.5B-Instruct could not be fetched/s)
  expect(entry('run', 'engine')).toMatchObject({
    plugin: TORCH,
    setBy: { device: 'recipe' },
    reasons: { device: expect.stringContaining('A card') },
  })
  expect(entry('run', 'model').options.name).toBe(LARGER)
  // Four passes over the 52 training rows.
  expect(entry('run', 'run').options).toMatchObject({ steps: 26, prompts: 8, groupSize: 8 })
  const { before, after } = readJson(cwd, 'run/summary.json').eval
  expect(after.strict).toBeGreaterThan(before.strict + 0.25)

  rmSync(join(cwd, 'node_modules'), { recursive: true })
  for (const engine of [[], ['--engine', 'onnx']])
    expect((await onLaptop('eval', 'run', ...engine)).lines()).toMatchObject([{ strict: after.strict }])
  await onLaptop('export', 'run', '--out', 'exported')
  await onLaptop('train', '--from', 'run', '--out', 'next', '--steps', '1')
  expect([entry('next', 'engine').plugin, entry('next', 'model').options.name]).toEqual([ONNX, LARGER])
  expect(readJson(cwd, 'next/summary.json').eval.before.strict).toBeGreaterThan(before.strict + 0.25)
  const goOn = ['train', '--resume', '--out', 'run', '--set', 'eval.stop=null']
  await onLaptop(...goOn, '--steps', '27')
  await onLaptop(...goOn, '--steps', '28', '--engine', 'onnx')
  expect(readJson(cwd, 'run/summary.json').steps).toBe(30 + 28)
})

test('a run from the CPU keeps its model on a GPU, flags win, and init writes the choice', async (context) => {
  const { cwd, entry, onGpu, onLaptop } = project(context)
  claimGpu(cwd)
  await onLaptop('train', ...DATA, '--out', 'run', '--steps', '1')
  await onGpu('train', '--from', 'run', '--out', 'next')
  expect([entry('next', 'engine').plugin, entry('next', 'model').options.name]).toEqual([TORCH, DEFAULT])

  for (const flag of ['--engine=onnx', '--set=engine.device=cpu'])
    expect(engineIn(await onGpu('config', ...DATA, flag)).plugin).toBe(ONNX)

  await onGpu('init', 'tasks.jsonl')
  expect(readFileSync(join(cwd, 'rlvr.config.ts'), 'utf8')).toContain('// PyTorch computes on A card')
  expect(engineIn(await onGpu('config')).plugin).toBe(TORCH)
})

test('a PyTorch that sees no GPU, or fails on it, gives way unless it was asked for', async (context) => {
  const { cwd, onGpu, onLaptop } = project(context)
  const asked = engineIn(await onLaptop('config', ...DATA, '--engine', 'torch'))
  expect(asked).toMatchObject({ plugin: TORCH, reasons: { device: expect.stringContaining('sized for a CPU') } })

  claimGpu(cwd, 'gpu: undefined')
  const blind = engineIn(await onGpu('config', ...DATA))
  expect(blind).toMatchObject({ plugin: ONNX, reasons: { device: expect.stringContaining('cannot use NVIDIA H100') } })

  claimGpu(cwd, "update: () => Promise.reject(new Error('CUDA out of memory'))")
  const failed = await onGpu('config', ...DATA)
  expect(engineIn(failed)).toMatchObject({
    plugin: ONNX,
    reasons: { device: expect.stringContaining('out of memory') },
  })
  expect(failed.lines().find(({ id }) => id === 'model').options.name).toBe(DEFAULT)
})
