// Opens the PyTorch engine on tiny models, and compares what two engines give.
import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { Kernel, resolvePlan, type Sequence } from '@rlvr/core'
import { testEngine } from '@rlvr/core/testing'
import onnx from '@rlvr/plugin-engine-onnx'
import torch from '@rlvr/plugin-engine-torch'
import modelHf from '@rlvr/plugin-model-hf'
import { expect, onTestFinished, type TestContext, test } from 'vitest'
import { findPython } from '../../scripts/python.js'
import { root } from '../../scripts/workspace.js'
import { byPeftName, smoothAdam, unevenBatch, unevenLoss } from './compare.js'
import { tinyAdapter, tinyModel } from './models.js'
import { needPython } from './needs.js'

// Without bytecode, every worker would take ten more seconds to import PyTorch.
delete process.env.PYTHONDONTWRITEBYTECODE
process.env.PYTHONPYCACHEPREFIX = join(root, '.cache/pycache')

/** For a config's engine entry. */
export const torchOptions = (context: TestContext) => ({ python: needPython(context), device: 'cpu', threads: 1 })

/** The same, for the command. */
export const torchFlags = (context: TestContext): string[] => [
  '--engine=torch',
  ...Object.entries(torchOptions(context)).map(([option, value]) => `--set=engine.${option}=${value}`),
]

async function open(engine: typeof torch | typeof onnx, name: string, options: object) {
  const said: string[] = []
  const reporter = { message: ({ text }: { text: string }) => void said.push(text), progress() {} }
  const plugins = [
    { use: modelHf, options: { name } },
    { use: engine, id: 'engine', options },
  ]
  const kernel = new Kernel(await resolvePlan({ plugins }), { reporter })
  onTestFinished(() => kernel.close())
  const [model, learner, sampler] = [
    await kernel.get('model'),
    await kernel.get('learner'),
    await kernel.get('sampler'),
  ]
  return { model, learner, sampler, said, close: () => kernel.close() }
}
export type Opened = Awaited<ReturnType<typeof open>>

export const openTorch = (context: TestContext, options: object = {}, name = tinyModel()) =>
  open(torch, name, { ...torchOptions(context), ...options })

export const openOnnx = (options: object = {}, name = tinyModel()) => open(onnx, name, { threads: 1, ...options })

/** Declares the conformance suite, or one test that says why it cannot run. */
export function testTorchEngine(name: string, options: object = {}): void {
  const python = findPython()
  const plugins = [{ use: modelHf, options: { name } }]
  if (python) testEngine(torch, { plugins, options: { python, device: 'cpu', threads: 1, ...options } })
  else test('the PyTorch engine conforms', (context) => void needPython(context))
}

/** The Python workers that descend from the process `root`, oldest first. */
export function workersOf(root = process.pid): number[] {
  const listing = execFileSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,args='], { encoding: 'utf8' })
  const all = listing.split('\n').map((line) => line.trim().split(/\s+/))
  const below = (parent: number): string[][] =>
    all.filter(([, ppid]) => Number(ppid) === parent).flatMap((one) => [one, ...below(Number(one[0]))])
  const isWorker = (words: string[]) => words.find((word) => word.endsWith('.py'))?.endsWith('worker.py')
  return below(root)
    .filter(isWorker)
    .map(([pid]) => Number(pid))
}

export const parentOf = (pid: number): number =>
  Number(execFileSync('ps', ['-o', 'ppid=', '-p', `${pid}`], { encoding: 'utf8' }))

export const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const

/** False also for a process that has ended and that nobody has reaped. */
export function isRunning(pid: number): boolean {
  try {
    return !execFileSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).includes('Z')
  } catch {
    return false
  }
}

/** Gives the learner a non-zero adapter, and a critic with a non-zero head. */
export async function warmUp({ learner, model }: Opened, adapter = tinyAdapter()): Promise<void> {
  await learner.setAdapter(await model.readAdapter(adapter))
  await learner.update(unevenBatch(1), unevenLoss, { weights: 'critic', optimizer: smoothAdam })
}

export const gradientOf = async ({ learner }: Opened, sequences: Sequence[], weights = 'policy') =>
  byPeftName(await learner.gradient(sequences, unevenLoss, { weights, temperature: 0.8 }))

/** The tokens of replies that differ in length, and in when they end. */
export async function repliesOf({ sampler }: Opened, groups = 3): Promise<number[][]> {
  const prompts = unevenBatch(groups).filter((_, at) => at % 4 === 0)
  const requests = prompts.map(({ promptIds }, at) => ({
    promptIds,
    seeds: [at, 10 + at, 20 + at],
    maxTokens: 6 + 9 * at,
    temperature: 0.7,
    ...(at === 1 && { topK: 20, topP: 0.8 }),
  }))
  return (await sampler.sample(requests)).flat().map(({ tokens }) => tokens)
}

/** The second request comes while the first is being drawn. */
export async function expectStreamsAsSampled({ sampler }: Opened, name: string): Promise<void> {
  const requests = [[5, 6, 7], [9]].map((promptIds) => ({
    promptIds,
    maxTokens: 24,
    temperature: 1,
    ignoreStopIds: true,
  }))
  const streamed: number[][] = [[], []]
  async function read(at: number) {
    let next: Promise<void> | undefined
    for await (const { id } of sampler.stream!({ ...requests[at]!, seed: 1 })) {
      streamed[at]!.push(id)
      if (at === 0) next ??= read(1)
    }
    await next
  }
  await read(0)
  const sampled = await sampler.sample(requests.map((request) => ({ ...request, seeds: [1] })))
  expect.soft(streamed, name).toEqual(sampled.map(([reply]) => reply!.tokens))
}
