// Streams across the engines' processes, and over a sampler that has none. `testEngine` checks what they draw.
import { execFile, execFileSync } from 'node:child_process'
import { promisify } from 'node:util'
import type { DrawnToken, Sampler, StreamRequest } from '@rlvr/core'
import { byteTokenizer, scriptedSampler } from '@rlvr/core/testing'
import { describe, expect, test, vi } from 'vitest'
import { streamOf } from '../core/inference/src/tokens.js'
import { root } from '../scripts/workspace.js'
import { tinyModel } from './support/models.js'
import { needPs } from './support/needs.js'
import { isRunning, openOnnx, openTorch, torchOptions } from './support/torch.js'

const requestOf = (promptIds: number[], maxTokens: number, more: Partial<StreamRequest> = {}): StreamRequest => ({
  ...{ promptIds, maxTokens, seed: 1, temperature: 1, ignoreStopIds: true },
  ...more,
})

async function idsOf(tokens: AsyncIterable<DrawnToken>): Promise<number[]> {
  const ids: number[] = []
  for await (const { id } of tokens) ids.push(id)
  return ids
}

const isWorker = (line: string) => /--expose-gc .*main\.js|worker\.py/.test(line)
const CHILDREN = `execFileSync('ps', ['-A', '-ww', '-o', 'ppid=,pid=,args='], { encoding: 'utf8' })`
function workerOf(
  parent: number,
  listing = execFileSync('ps', ['-A', '-ww', '-o', 'ppid=,pid=,args='], { encoding: 'utf8' }),
) {
  const lines = listing.split('\n').filter((line) => Number.parseInt(line, 10) === parent && isWorker(line))
  expect(lines).toHaveLength(1)
  return Number(lines[0].trim().split(/\s+/)[1])
}

describe.for(['onnx', 'torch'])('on engine-%s', (engine) => {
  test('a program that never closes its engine gets its reply, ends, and leaves no worker', async (context) => {
    needPs(context)
    const plugins = [
      { use: '@rlvr/plugin-model-hf', options: { name: tinyModel() } },
      { use: `@rlvr/plugin-engine-${engine}`, options: engine === 'torch' ? torchOptions(context) : { threads: 1 } },
    ]
    const program = `
      import { execFileSync } from 'node:child_process'
      import { loadPlan } from '@rlvr/cli'
      import { Kernel } from '@rlvr/core'
      const sampler = await new Kernel(await loadPlan({ config: { plugins: ${JSON.stringify(plugins)} } })).get('sampler')
      const request = ${JSON.stringify(requestOf([5], 30))}
      let count = 0
      for await (const token of sampler.stream(request)) count++
      // Nobody reads the rest of this one.
      await sampler.stream(request)[Symbol.asyncIterator]().next()
      console.log(JSON.stringify([count, process.pid, ${CHILDREN}]))`
    const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', program], {
      cwd: `${root}/test`,
      signal: context.signal,
      maxBuffer: Infinity,
    })
    const [count, pid, listing] = JSON.parse(stdout)
    expect(count).toBe(30)
    const worker = workerOf(pid, listing)
    await vi.waitFor(() => expect(isRunning(worker)).toBe(false), 20_000)
  })

  test('replies that outgrow a small cache are those of sample, and a dead worker fails them all', async (context) => {
    needPs(context)
    const { sampler } = await (engine === 'torch' ? openTorch(context, { memory: 0.3 }) : openOnnx({ memory: 0.15 }))
    const requests = [240, 3, 100, 250, 7].map((length, seed) =>
      requestOf(new Array(length).fill(5 + seed), 30, { seed }),
    )
    const streamed = await Promise.all(requests.map((request) => idsOf(sampler.stream!(request))))
    const sampled = await sampler.sample(requests.map((request) => ({ ...request, seeds: [request.seed] })))
    expect(streamed).toEqual(sampled.map(([{ tokens }]) => tokens))

    const worker = workerOf(process.pid)
    process.kill(worker, 'SIGSTOP')
    const open = Promise.allSettled(requests.map((request) => idsOf(sampler.stream!(request))))
    process.kill(worker, 'SIGKILL')
    const cause = expect.objectContaining({ message: expect.stringContaining('SIGKILL') })
    expect(await open).toEqual(requests.map(() => ({ status: 'rejected', reason: cause })))
    await expect(idsOf(sampler.stream!(requests[1]))).rejects.toEqual(cause)
  })
})

test('a kernel with work in hand keeps the program alive, as its idle engine does not', async () => {
  const program = `
    import { once } from 'node:events'
    import { resolvePlan, withKernel } from '@rlvr/core'
    await withKernel(await resolvePlan({ plugins: [] }), {}, () => once(AbortSignal.timeout(50), 'abort'))
    console.log('stopped')`
  const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', program], {
    cwd: `${root}/test`,
  })
  expect(stdout).toBe('stopped\n')
})

describe('over a sampler with no stream', () => {
  const ask = (text: string, more?: Partial<StreamRequest>) => requestOf(byteTokenizer.encode(text), 99, more)
  const textOf = async (tokens: AsyncIterable<DrawnToken>) => byteTokenizer.decode(await idsOf(tokens))

  test('requests that wait together are one batch, and a bad one fails alone', async () => {
    const sampler = scriptedSampler(({ prompt }) => {
      if (prompt === 'bad') throw new Error('A bad prompt.')
      return prompt.toUpperCase()
    })
    const [sample, stream] = [vi.spyOn(sampler, 'sample'), streamOf(sampler)]
    expect(await Promise.all(['a', 'b'].map((text) => textOf(stream(ask(text)))))).toEqual(['A<|end|>', 'B<|end|>'])
    expect(sample).toHaveBeenCalledOnce()
    expect(await Promise.allSettled(['bad', 'c'].map((text) => textOf(stream(ask(text)))))).toMatchObject([
      { reason: { message: 'A bad prompt.' } },
      { value: 'C<|end|>' },
    ])
    await expect(textOf(stream(ask('a', { topLogprobs: 2 })))).rejects.toMatchObject({ code: 'unsupported-option' })
  })

  test('a reply is handed over early, and the batch is aborted when nobody waits for the rest', async () => {
    const sample = vi.fn<Sampler['sample']>((_, { signal, onReply } = {}) => {
      onReply!(0, 0, { tokens: [65], logprobs: [0], entropies: [0], stop: 'length', version: 0 })
      return new Promise((_, reject) => signal!.addEventListener('abort', () => reject(signal!.reason)))
    })
    const [stream, controller] = [streamOf({ ...scriptedSampler(['']), sample }), new AbortController()]
    const [early, late] = [textOf(stream(ask('a'))), textOf(stream(ask('b'), controller.signal))]
    expect(await early).toBe('A')
    const { signal } = sample.mock.calls[0][1]!
    expect(signal!.aborted).toBe(false)
    controller.abort(new Error('Gone.'))
    await expect(late).rejects.toThrow('Gone.')
    expect(signal!.aborted).toBe(true)
  })
})
