// The PyTorch engine against the ONNX engine, and under faults. A worker takes seconds to start, so each test does much.
import { execFileSync } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { createRandom } from '@rlvr/core'
import { writeWeights } from '@rlvr/run'
import { expect, test, vi } from 'vitest'
import { Link } from '../plugins/engine-torch/dist/link.js'
import { byPeftName, smoothAdam, unevenBatch, unevenLoss, worstDistance } from './support/compare.js'
import { scratch } from './support/scratch.js'
import {
  gradientOf,
  isRunning,
  type Opened,
  openOnnx,
  openTorch,
  repliesOf,
  warmUp,
  workersOf,
} from './support/torch.js'

const batch = unevenBatch()

async function step({ learner }: Opened) {
  await learner.update(batch, unevenLoss, { optimizer: smoothAdam })
  await learner.update(batch, unevenLoss, { optimizer: smoothAdam, weights: 'critic' })
  await learner.snapshot('proxy')
  const values = (await learner.score(batch, { weights: 'critic' })).flatMap(({ values }) => values!)
  const reference = (await learner.score(batch, { weights: 'reference' })).flatMap(({ logprobs }) => logprobs)
  const tensorOf = (numbers: number[]) => ({ shape: [numbers.length], data: Float32Array.from(numbers) })
  return { ...byPeftName(await learner.getAdapter()), values: tensorOf(values), reference: tensorOf(reference) }
}

test('the engines start, sample and differentiate alike, and read each other’s checkpoints', async (context) => {
  const [torch, onnx] = await Promise.all([openTorch(context), openOnnx()])
  expect(torch.said).toEqual(['PyTorch on cpu in float32.'])
  expect(await torch.learner.getAdapter()).toEqual(await onnx.learner.getAdapter())
  const fresh = scratch()
  await torch.learner.save(fresh)
  expect(readdirSync(fresh)).toEqual(['0.weights.safetensors', 'learner.json'])
  await Promise.all([warmUp(torch), warmUp(onnx)])
  expect(await repliesOf(torch)).toEqual(await repliesOf(onnx))

  // Sequences that share much attend in tiles, and those that share little each by itself.
  for (const sequences of [batch, batch.filter((_, at) => at % 4 === 0)]) {
    for (const weights of ['policy', 'critic']) {
      const distance = worstDistance(
        await gradientOf(torch, sequences, weights),
        await gradientOf(onnx, sequences, weights),
      )
      await context.annotate(`The ${weights}'s gradients differ by ${distance.toExponential(1)}`)
      expect(distance).toBeLessThan(1e-4)
    }
  }

  for (const [from, to] of [
    [torch, onnx],
    [onnx, torch],
  ] as const) {
    const folder = join(scratch(), 'learner')
    await step(from)
    await writeWeights(dirname(folder), from.learner, from.model)
    await from.learner.save(folder, { besidePolicy: true })
    expect(readdirSync(folder)).not.toContain('0.weights.safetensors')
    await to.learner.load(folder)
    expect(worstDistance(await step(to), await step(from))).toBeLessThan(1e-4)
  }

  const { modules, ...form } = await torch.learner.getAdapter()
  const [name, pair] = Object.entries(modules)[0]!
  await expect(torch.learner.setAdapter({ ...form, modules: { query: pair } })).rejects.toThrow(
    /no linear module "query"/,
  )
  await expect(torch.learner.setAdapter({ ...form, rank: 9, modules })).rejects.toThrow(`"${name}.a" is [4,`)
  const long = { promptIds: new Array(torch.sampler.contextLength).fill(5), seeds: [1], maxTokens: 1, temperature: 1 }
  await expect(torch.sampler.sample([long])).rejects.toThrow(/Shorten or drop/)
  await expect(torch.learner.score([{ ...batch[0]!, promptIds: [320] }])).rejects.toThrow(/no token id 320/)

  const [pid] = workersOf()
  await torch.close()
  expect(isRunning(pid!)).toBe(false)
})

test('a call draws several tokens, and replies that wait take the rows of those that end', async (context) => {
  const [torch, onnx] = await Promise.all([openTorch(context, { memory: 0.5 }), openOnnx()])
  await Promise.all([warmUp(torch), warmUp(onnx)])
  const spy = vi.spyOn(Link.prototype, 'call')
  context.onTestFinished(() => spy.mockRestore())

  await torch.sampler.sample([{ promptIds: [5], seeds: [1, 2], maxTokens: 128, temperature: 1, ignoreStopIds: true }])
  await context.annotate(`${spy.mock.calls.length / 128} round trips for each token`)
  expect(spy.mock.calls.length / 128).toBeLessThanOrEqual(0.25)

  spy.mockClear()
  const requests = batch.map(({ promptIds }, at) => ({
    promptIds,
    seeds: [at, 100 + at, 200 + at],
    maxTokens: 30 + at,
    temperature: at % 5 ? 1.5 : 0,
    stop: ['e', 'th'],
    ...(at % 3 === 1 && { topK: 40, topP: 0.9 }),
  }))
  const outline = async ({ sampler }: Opened) =>
    (await sampler.sample(requests)).flat().map(({ tokens, stop }) => ({ tokens, stop }))
  expect(await outline(torch)).toEqual(await outline(onnx))
  const refills = spy.mock.calls.filter(([method, args]) => method === 'prefill' && args.kept.length > 0)
  expect(refills.length).toBeGreaterThan(2)
})

test('running out of memory halves the batches and changes no result; a death is named', async (context) => {
  if (process.platform !== 'linux') context.skip('needs prlimit')
  // With no spare heap and no arenas, the limit below is all that the worker has.
  process.env.GLIBC_TUNABLES = 'glibc.malloc.mmap_threshold=65536:glibc.malloc.arena_max=1'
  context.onTestFinished(() => void delete process.env.GLIBC_TUNABLES)
  const [torch, onnx] = await Promise.all([openTorch(context), openOnnx()])
  await Promise.all([warmUp(torch), warmUp(onnx)])
  const random = createRandom('memory')
  const group = Array.from({ length: 100 }, () => ({
    promptIds: [5, 6, 7],
    tokens: Array.from({ length: 100 }, () => random.int(3, 300)),
    spans: [{ start: 0, end: 100, version: 0 }],
  }))
  // The replies soon stop, but the cache is reserved for their cap.
  const seeds = group.map((_, at) => at)
  const request = {
    promptIds: [5, 6, 7],
    seeds,
    maxTokens: 2000,
    temperature: 1,
    stop: [...'abcdefghijklmnopqrstuvwxyz'],
  }
  const tokensOn = async ({ sampler }: Opened) => (await sampler.sample([request]))[0]!.map(({ tokens }) => tokens)
  await repliesOf(torch, 1)

  const [pid] = workersOf()
  const limit = (spareMiB: number) => {
    const held = Number(/VmSize:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))![1]) * 1024
    execFileSync('prlimit', [`--pid=${pid}`, `--as=${held + spareMiB * 2 ** 20}:`])
  }
  limit(32)
  expect(worstDistance(await gradientOf(torch, group), await gradientOf(onnx, group))).toBeLessThan(1e-4)
  expect(torch.said.at(-1)).toMatch(/Out of memory while training.*engine.memory=/)
  limit(4)
  expect(await tokensOn(torch)).toEqual(await tokensOn(onnx))
  expect(torch.said.at(-1)).toMatch(/Out of memory while sampling/)

  process.kill(pid!, 'SIGKILL')
  await expect(torch.learner.score(batch)).rejects.toThrow(/worker died.*SIGKILL.*engine.memory/s)
})

test('ranks that never join are a clear error', async (context) => {
  vi.stubEnv('RLVR_TOKEN', 'the secret of this test')
  context.onTestFinished(() => void vi.unstubAllEnvs())
  await expect(openTorch(context, { python: null, listen: '127.0.0.1:0', timeout: 1 })).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringMatching(/no rank has joined. Check that `rlvr torchrun` runs and can reach 127.0.0.1:\d+/),
  })
})

test.for<[object, RegExp]>([
  [{ python: '/no/such/python' }, /\/no\/such\/python could not be run.*engine.python/],
  [{ python: process.execPath }, /worker did not start.*exit code 1/s],
  [{ weights: 'all', adapter: 'some' }, /"adapter" is for LoRA/],
  [{ python: null, listen: 'here' }, /"listen" must be HOST:PORT/],
  [{ python: null, listen: '127.0.0.1:0' }, /RLVR_TOKEN/],
])('%j is refused', async ([options, message], context) => {
  await expect(openTorch(context, options)).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringMatching(message),
  })
})
