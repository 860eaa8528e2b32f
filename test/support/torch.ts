// Opens the PyTorch engine on tiny models, and compares what two engines give.
import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { createRandom, Kernel, resolvePlan, type Sequence, type SequenceLoss, type Tensor } from '@rlvr/core'
import { testEngine } from '@rlvr/core/testing'
import onnx from '@rlvr/plugin-engine-onnx'
import torch from '@rlvr/plugin-engine-torch'
import modelHf from '@rlvr/plugin-model-hf'
import { expect, onTestFinished, type TestContext, test } from 'vitest'
import { findPython } from '../../scripts/python.js'
import { root } from '../../scripts/workspace.js'
import { tinyAdapter, tinyModel } from './models.js'
import { needPython } from './needs.js'
import { byPeftName, optimizer } from './parity.js'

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

/** Groups that share a system prompt, with repeated replies, shared openings and a span that skips tokens. */
export function unevenBatch(groups = 4, longest = 60): Sequence[] {
  const random = createRandom('uneven batch')
  const ids = (least: number, most: number) => Array.from({ length: random.int(least, most) }, () => random.int(3, 300))
  const system = ids(20, 20)
  return Array.from({ length: groups }, () => [...system, ...ids(1, 30)]).flatMap((promptIds) => {
    const [one, two] = [ids(6, longest), ids(6, longest)]
    return [one, one, [...one.slice(0, 5), ...two], two].map((tokens, at) => {
      const spans = [
        { start: 0, end: 2, version: 0 },
        { start: at === 3 ? 4 : 2, end: tokens.length, version: 0 },
      ]
      return { promptIds, tokens, spans }
    })
  })
}

export const unevenLoss: SequenceLoss = ({ logprobs, values }, index) => {
  const waves = (phase: number) => (values ?? logprobs).map((_, at) => Math.sin(phase + 3 * index + at))
  return values ? { value: 1, dValues: waves(0) } : { value: 1, dLogprobs: waves(0), dEntropy: waves(1) }
}

/** The largest relative L2 distance between tensors of one name. */
export function worstDistance(ours: Record<string, Tensor>, theirs: Record<string, Tensor>): number {
  expect(Object.keys(ours).sort()).toEqual(Object.keys(theirs).sort())
  const norm = (values: Float32Array) => Math.sqrt(values.reduce((sum, value) => sum + value * value, 0))
  const distances = Object.entries(theirs).map(([name, { shape, data }]) => {
    expect(ours[name]!.shape).toEqual(shape)
    const distance = norm(ours[name]!.data.map((value, at) => value - data[at]!))
    return distance === 0 ? 0 : distance / norm(data)
  })
  return Math.max(...distances)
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

/** A large epsilon keeps a step smooth in the gradient, so that two engines take the same one. */
export const smoothAdam = { ...optimizer, learningRate: 0.01, epsilon: 1e-2, weightDecay: 0.1 }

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
