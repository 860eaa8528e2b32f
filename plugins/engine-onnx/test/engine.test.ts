// What is particular to this engine. The conformance suite and parity with PyTorch are among the shared tests.
import { execFileSync } from 'node:child_process'
import { cpSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import {
  type Adapter,
  createRandom,
  type Kernel,
  resolvePlan,
  type Sequence,
  type SequenceLoss,
  withKernel,
} from '@rlvr/core'
import model from '@rlvr/plugin-model-hf'
import fc from 'fast-check'
import { expect, onTestFinished, test, vi } from 'vitest'
import { tinyAdapter, tinyModel } from '../../../test/support/models.js'
import { needPs } from '../../../test/support/needs.js'
import { scratch } from '../../../test/support/scratch.js'
import engine from '../src/index.js'
import { packs } from '../src/worker/pack.js'

const open = async <T>(options: object, work: (kernel: Kernel) => Promise<T>, name = tinyModel()) =>
  withKernel(
    await resolvePlan({
      plugins: [
        { use: model, options: { name } },
        { use: engine, options: { threads: 1, ...options } },
      ],
    }),
    {},
    work,
  )

const random = createRandom('engine')
const ids = (length: number) => Array.from({ length }, () => random.int(3, 300))
const system = ids(45)
const sequences: Sequence[] = Array.from({ length: 6 }, () => [...system, ...ids(random.int(1, 40))]).flatMap(
  (promptIds) => {
    const [one, two] = [ids(random.int(1, 90)), ids(random.int(1, 90))]
    return [one, one, [...one.slice(0, 5), ...two], two].map((tokens) => ({
      promptIds,
      tokens,
      spans: [{ start: 0, end: tokens.length, version: 0 }],
    }))
  },
)
const loss: SequenceLoss = ({ logprobs }, index) => ({
  value: 0,
  dLogprobs: logprobs.map((_, t) => Math.sin(index + t)),
})
const gradientWith = (options: object) =>
  open({ adapter: tinyAdapter(), ...options }, async (kernel) =>
    (await kernel.get('learner')).gradient(sequences, loss),
  )
const tensorsOf = ({ modules }: Adapter) => Object.values(modules).flatMap(({ a, b }) => [[...a.data], [...b.data]])

test('the gradient does not depend on the split, down to one sequence that is recomputed', async () => {
  const whole = tensorsOf(await gradientWith({}))
  for (const memory of [3, 0.01]) {
    const errors = tensorsOf(await gradientWith({ memory })).map(
      (tensor, at) => Math.hypot(...tensor.map((value, i) => value - whole[at][i])) / Math.hypot(...whole[at]),
    )
    expect(Math.max(...errors)).toBeLessThan(1e-5)
  }
})

test('several threads give the same bits every time', async () => {
  expect(await gradientWith({ threads: 4 })).toEqual(await gradientWith({ threads: 4 }))
})

test('replies do not depend on the memory budget', async () => {
  const requests = sequences
    .slice(0, 9)
    .map(({ promptIds }, at) => ({ promptIds, seeds: ids(1 + (at % 4)), maxTokens: 5 + 6 * at, temperature: 1 }))
  const sampleWith = (memory: number) =>
    open({ memory }, async (kernel) =>
      (await (await kernel.get('sampler')).sample(requests)).flat().map(({ tokens }) => tokens),
    )
  expect(await sampleWith(0.01)).toEqual(await sampleWith(100))
})

test('a pack holds each distinct prefix once, and gives every sequence back', () => {
  const lists = fc.array(fc.array(fc.nat(2), { minLength: 1, maxLength: 8 }), { minLength: 1, maxLength: 20 })
  const property = fc.property(lists, fc.integer({ min: 1, max: 100 }), (all, most) => {
    const seen: number[][] = []
    for (const pack of packs(
      all.map((tokens) => ({ tokens, promptLength: 1 })),
      { fits: (rows) => rows <= most, preferredRows: 30 },
    )) {
      const prefixes = new Set(
        pack.members.flatMap(({ index }) => all[index].map((_, at) => String(all[index].slice(0, at + 1)))),
      )
      expect(pack.tokens).toHaveLength(prefixes.size)
      expect(pack.tokens.length <= most || pack.members.length === 1).toBe(true)
      for (const { index, rows } of pack.members) seen[index] = rows.map((row) => pack.tokens[row])
    }
    expect(seen).toEqual(all)
  })
  fc.assert(property, { seed: 1 })
})

test.for<[object, RegExp]>([
  [{ model_type: 'gemma2' }, /"gemma2" model.*Llama.*Qwen3.*LFM2, GPT-2/],
  [{ rope_scaling: { type: 'yarn', factor: 4 } }, /rope_type = "yarn"/],
  [{ hidden_act: 'relu' }, /hidden_act = "relu"/],
  [{ intermediate_size: 7 }, /gate_proj.weight" is \[.*config.json implies \[7,/],
  [{ num_hidden_layers: 3 }, /lack the tensor "layers.2/],
])('a model with %j is refused by name', async ([change, message]) => {
  const folder = scratch()
  cpSync(tinyModel(), folder, { recursive: true })
  const path = join(folder, 'config.json')
  writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path, 'utf8')), ...change }))
  await expect(open({}, (kernel) => kernel.start(), folder)).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringMatching(message),
  })
})

test.for<[object, RegExp]>([
  [{ targets: ['query'] }, /no linear module "query".*self_attn.q_proj/],
  [{ device: 'cuda' }, /CPU only.*--engine torch/],
  [{ adapter: tinyAdapter('gpt2') }, /no linear module "attn.c_attn"/],
])('%j is refused', async ([options, message]) => {
  await expect(open(options, (kernel) => kernel.start())).rejects.toThrow(message)
})

test('a prompt that fills the context is refused, and one that nearly does is cut off', async () => {
  await open(
    {},
    async (kernel) => {
      const sampler = await kernel.get('sampler')
      const request = (length: number) => [
        { promptIds: ids(length), seeds: [1], maxTokens: 9, temperature: 1, ignoreStopIds: true },
      ]
      await expect(sampler.sample(request(sampler.contextLength))).rejects.toThrow(/Shorten or drop/)
      expect((await sampler.sample(request(sampler.contextLength - 2)))[0][0]).toMatchObject({
        tokens: { length: 2 },
        stop: 'length',
      })
    },
    tinyModel('gpt2'),
  )
})

test('a processor that ONNX Runtime is not built for is named, with the fix', async () => {
  const preload = join(scratch(), 'arch.cjs')
  writeFileSync(preload, "Object.defineProperty(process, 'arch', { value: 'ia32' })")
  vi.stubEnv('NODE_OPTIONS', `--require ${JSON.stringify(preload)}`)
  onTestFinished(() => void vi.unstubAllEnvs())
  await expect(open({}, (kernel) => kernel.get('learner'))).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringMatching(/did not load on \w+ ia32.*Intel Mac/),
  })
})

test.for<[NodeJS.Signals, RegExp]>([
  ['SIGKILL', /worker ended \(SIGKILL\).*engine.memory/],
  ['SIGSTOP', /did not respond for 5 s/],
])('a worker outlasts stop signals, and %s ends the wait with the cause', async ([signal, message], context) => {
  if (process.platform === 'win32') context.skip('needs POSIX signals')
  needPs(context)
  await open({ timeout: 5 }, async (kernel) => {
    const learner = await kernel.get('learner')
    const children = execFileSync('ps', ['-A', '-o', 'ppid=,pid=,args='], { encoding: 'utf8' })
      .split('\n')
      .map((line) => line.trim().split(/\s+/))
    const [, pid] = children.find(
      ([parent, , ...args]) => Number(parent) === process.pid && args.includes('--expose-gc'),
    )!
    const scores = await learner.score(sequences)
    for (const stop of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.kill(Number(pid), stop)
    expect(await learner.score(sequences)).toEqual(scores)
    process.kill(Number(pid), signal)
    await expect(learner.score(sequences)).rejects.toThrow(message)
  })
})
