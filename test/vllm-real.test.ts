// Runs only where RLVR_VLLM_URL names a real server. plugins/sampler-vllm/README.md says how to start one.
import { join } from 'node:path'
import { episodesOf, Kernel, resolvePlan } from '@rlvr/core'
import engine from '@rlvr/plugin-engine-onnx'
import model from '@rlvr/plugin-model-hf'
import vllm from '@rlvr/plugin-sampler-vllm'
import { expect, onTestFinished, test } from 'vitest'
import { scratch } from './support/scratch.js'
import { readLines, tinyModel, tinyProject, tinyRun } from './support/tiny-run.js'
import { vllmEntry } from './support/vllm-run.js'

const { RLVR_VLLM_URL: url = '', RLVR_VLLM_MODEL: name = tinyModel, RLVR_VLLM_DTYPE: dtype = 'float32' } = process.env
const REASON = 'needs a vLLM server: set RLVR_VLLM_URL, and RLVR_VLLM_MODEL to its model'
/** The server may be on a CPU. */
const SLOW = { timeout: 900_000 }
/** The largest gap, by the server's `--dtype`. bfloat16 has none: its rounding is large enough to hide a fault. */
const BOUNDS: Record<string, number> = { float32: 1e-4, float16: 0.02 }

test('a real vLLM keeps seeds, stop strings and stop tokens', async ({ skip }) => {
  skip(!url, REASON)
  const plugins = [
    { use: model, options: { name } },
    { use: engine, id: 'engine', options: { threads: 1 } },
    { use: vllm, options: { servers: url, wait: 5 } },
  ]
  const kernel = new Kernel(await resolvePlan({ plugins }))
  onTestFinished(() => kernel.close())
  const [sampler, { tokenizer }] = [await kernel.get('sampler'), await kernel.get('model')]
  const promptIds = tokenizer.encode('A list of words that is long enough to fill a block of the prefix cache:')
  const request = { promptIds, seeds: [1, 2, 2 ** 47, 1], maxTokens: 12, temperature: 1.5 }
  const draw = async (more: object) => (await sampler.sample([{ ...request, ...more }]))[0]

  const free = (await draw({ ignoreStopIds: true })).map(({ tokens }) => tokens)
  expect([new Set(free.map(String)).size, free[0].length]).toEqual([3, 12])
  const stop = free[0].map((id) => tokenizer.decode([id])).filter((text) => /^[ -~]+$/.test(text))[0]
  const [stopped] = await draw({ ignoreStopIds: true, stop: [stop] })
  expect([stopped.stop, stopped.tokens]).toEqual(['stop', free[0].slice(0, stopped.tokens.length)])

  for (const { tokens, stop } of await draw({ seeds: Array.from({ length: 32 }, (_, seed) => seed), maxTokens: 24 })) {
    const end = tokens.findIndex((id) => tokenizer.stopIds.includes(id))
    expect([stop, tokens.length]).toEqual(end < 0 ? ['length', 24] : ['end', end + 1])
  }
})

test.for([false, true])(
  'a real vLLM follows the weights, with overlap %s',
  SLOW,
  async (overlap, { skip, annotate }) => {
    skip(!url, REASON)
    expect(Object.keys(BOUNDS), "RLVR_VLLM_DTYPE, the server's --dtype").toContain(dtype)
    const cwd = tinyProject(scratch(), [
      { id: 'model', options: { name } },
      { id: 'run', options: { temperature: 1.2 } },
      { id: 'eval', options: { tasks: 2, validationTasks: 2 } },
      vllmEntry([{ url }], { overlap, wait: 5 }),
    ])
    // A real model soon gives one answer to everything, and a step whose groups are all tied makes no new weights.
    const result = await tinyRun(cwd, { out: 'run' }, (ctx) =>
      ctx.on('reward', (groups) => {
        for (const { index, reward } of episodesOf(groups)) reward.total += index / 10
      }),
    )
    expect(result, result.reason).toMatchObject({ status: 'finished' })
    const metrics = readLines(join(cwd, 'run'), 'metrics.jsonl')
    const gap = Math.max(...metrics.map((line) => line['sampler-vllm/gap']))
    await annotate(`largest gap ${gap}`)
    expect(gap, `the gap of a server with --dtype ${dtype}`).toBeLessThan(BOUNDS[dtype])
    // The control: with overlap this is measured against weights one step newer, which the bound must tell apart.
    if (overlap) expect(metrics[1].samplerGap).toBeGreaterThan(10 * BOUNDS[dtype])
    expect(metrics.at(-1).version).toBe(6)
    expect(metrics.map((line) => line['sampler-vllm/failures'])).toEqual([0, 0, 0, 0, 0, 0])

    const headers = { authorization: `Bearer ${process.env.VLLM_API_KEY}` }
    expect(await (await fetch(`${url}/v1/models`, { headers })).text()).not.toContain('"id":"rlvr-')
  },
)
