// Whole runs whose rollouts come from test servers.
import { readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { loadPlan } from '@rlvr/cli'
import type { Entry } from '@rlvr/core'
import { evaluatePlan } from '@rlvr/plugin-eval'
import { expect, onTestFinished, test, vi } from 'vitest'
import { filesBelow } from '../scripts/workspace.js'
import { scratch } from './support/scratch.js'
import { useEngine } from './support/shared-engine.js'
import { outcomeOf, readJson, readLines, tinyProject, tinyRun } from './support/tiny-run.js'
import { inline } from './support/toy.js'
import { BFLOAT16 } from './support/vllm.js'
import { useServers, vllmEntry } from './support/vllm-run.js'

const serve = useServers()
const engine = useEngine({ rank: 2 })
const runIn: typeof tinyRun = (cwd, request, probe) =>
  tinyRun(cwd, { ...request, extra: [engine(), request.extra ?? []] }, probe)

const project = (more: Entry[], run: object = {}): string =>
  tinyProject(scratch(), [{ id: 'run', options: { steps: 3, ...run } }, { id: 'eval', options: { tasks: 2 } }, ...more])

const episodesOf = (run: string) =>
  readdirSync(join(run, 'rollouts'))
    .filter((name) => name.endsWith('.jsonl'))
    .flatMap((name) => readLines(run, 'rollouts', name))
const figure = (run: string, name: string): number[] => readLines(run, 'metrics.jsonl').map((line) => line[name])
const near = (values: number[]) => values.map((value) => expect.closeTo(value, 3))

async function trained(cwd: string, request: object = {}): Promise<string> {
  const result = await runIn(cwd, { out: 'run', ...request })
  expect(result, result.reason).toMatchObject({ status: 'finished' })
  return join(cwd, 'run')
}

test("a run on two servers is the engine's own run, at a temperature that raw logprobs lack", async () => {
  vi.stubEnv('VLLM_API_KEY', 'sesame-7f3a')
  const servers = [await serve({ apiKey: 'sesame-7f3a' }), await serve({ apiKey: 'sesame-7f3a' })]
  onTestFinished(() => void vi.unstubAllEnvs())
  const folder = scratch()
  const own = await trained(project([], { temperature: 1.3 }))
  const served = await trained(project([vllmEntry(servers, { folder })], { temperature: 1.3 }))

  const expected = episodesOf(own).map(({ tokens, spans, logprobs, entropies }) => ({
    tokens,
    spans,
    logprobs: near(logprobs),
    entropies: near(entropies),
  }))
  expect(expected).toHaveLength(54)
  expect(episodesOf(served)).toMatchObject(expected)
  expect(figure(served, 'gradNorm')).toEqual(near(figure(own, 'gradNorm')))
  expect(figure(served, 'sampler-vllm/gap')).toEqual(near([0, 0, 0]))
  expect(readJson(served, 'summary.json').eval).toEqual(readJson(own, 'summary.json').eval)

  for (const server of servers) {
    const loaded = server.sent('load_lora_adapter').map(({ lora_name }) => lora_name)
    expect(loaded.map((name) => name.split('-').at(-1))).toEqual(['v0', 'v1', 'v2', 'v3'])
    const changes = server.requests.flatMap(({ path }) => /\/((?:un)?load)_/.exec(path)?.[1] ?? [])
    expect(changes).toEqual(loaded.flatMap(() => ['load', 'unload']))
    expect(server.adapters.size).toBe(0)
  }
  expect(readdirSync(folder)).toEqual([])
  expect(filesBelow(served).filter((file) => readFileSync(join(served, file)).includes('sesame-7f3a'))).toEqual([])

  const evaluation = await evaluatePlan(
    await loadPlan({ cwd: dirname(served), extra: [engine(), { id: 'log', remove: true }] }),
    { adapter: join(served, 'adapter') },
  )
  expect(evaluation.strict).toBe(readJson(served, 'summary.json').eval.after.strict)
  expect(servers[0].sent('load_lora_adapter')).toHaveLength(5)
})

test('several turns and two stages go through it, with logprobs at the temperature', async () => {
  const twoTurns = inline(
    'two-turns',
    (ctx) =>
      ctx.provide('environment', {
        reset() {
          let turns = 0
          const observation = { ids: [50, 60], text: 'Go on.' }
          return {
            promptIds: [40],
            stop: [''],
            step: () => (++turns === 2 ? { done: true } : { done: false, observation }),
          }
        },
      }),
    { provides: ['environment'] },
  )
  const extra = [{ id: 'environment', use: twoTurns }]
  const stages = ['first', 'second'].map((stage) => ({ stage, plugins: [] }))
  const settings = { steps: 2, temperature: 0.8, maxTokens: 8, groupSize: 12, prompts: 1 }
  const more = [{ id: 'eval', options: { tasks: 0 } }, ...stages]
  const entry = vllmEntry([await serve({ processed: true })], { overlap: true })
  const run = await trained(project([entry, ...more], settings), { extra })

  for (const { spans, logprobs, entropies } of episodesOf(run)) {
    expect([spans.length, logprobs.length, entropies.length]).toEqual([2, 2, 2])
  }
  expect(figure(run, 'sampler-vllm/gap')).toEqual(near([0, 0, 0, 0]))
  // Nothing is sampled across the end of a stage.
  expect(figure(run, 'sampler-vllm/lag')).toEqual([0, 1, 0, 1])
})

test('a run that loses its server is saved, and resumes exactly on another', async () => {
  const [first, second] = [await serve(), await serve()]
  const cwd = project([vllmEntry([first], { wait: 0.2 })], { prompts: 2 })
  await trained(cwd)
  const cut = await runIn(cwd, { out: 'cut' }, (ctx) =>
    ctx.on('update', (_, { step }) => {
      if (step === 1) first.intercept = () => 'reset'
    }),
  )
  expect(cut.reason).toMatch(/no server has been up for 0.2 s.*cannot be reached/)
  expect(cut.said).toContain('Step 2 is saved')
  await trained(cwd, { out: 'cut', resume: true, set: [`sampler-vllm.servers=${second.url}`] })
  expect(outcomeOf(join(cwd, 'cut'))).toEqual(outcomeOf(join(cwd, 'run')))
})

test('with overlap, rollouts lag a version and are corrected, and a resume skips no task', async () => {
  const cwd = project([vllmEntry([await serve()], { overlap: true })], { prompts: 2 })
  const run = await trained(cwd)
  expect(figure(run, 'sampler-vllm/lag')).toEqual([0, 1, 1])
  expect(figure(run, 'sampler-vllm/gap')).toEqual(near([0, 0, 0]))
  expect(Math.min(...figure(run, 'samplerGap').slice(1))).toBeGreaterThan(0.01)

  const uncorrected = { out: 'cut', set: ['loss.importanceCap=0'] }
  const cut = await runIn(cwd, uncorrected, (ctx, interrupt) =>
    ctx.on('update', (_, { step }) => void (step === 1 && interrupt())),
  )
  expect(cut).toMatchObject({ status: 'interrupted', steps: 2 })
  await trained(cwd, { ...uncorrected, resume: true })
  const tasksOf = (folder: string) => episodesOf(folder).map(({ taskId }) => taskId)
  expect(tasksOf(join(cwd, 'cut'))).toEqual(tasksOf(run))
  const [norms, plain] = [figure(run, 'gradNorm'), figure(join(cwd, 'cut'), 'gradNorm')]
  expect(plain[0]).toBeCloseTo(norms[0], 4)
  expect(plain[1]).not.toBeCloseTo(norms[1], 4)
})

test.for([
  ['by the size of the gap', { maxGap: 0.001 }, 0.004, /seems to sample from stale weights: at version 2/],
  ['by its fit to the last version, when updates are small', { overlap: true }, 1e-4, /at version 2 .* fit version 1/],
] as const)('one server of two with stale weights stops the run, %s', async ([, options, learningRate, message]) => {
  const [good, bad] = [await serve(), await serve()]
  const more = [vllmEntry([good, bad], options), { id: 'optimizer', options: { learningRate } }]
  const { status, reason } = await runIn(project(more, { steps: 5, groupSize: 8 }), { out: 'run' }, (ctx) =>
    ctx.on('stepEnd', () => {
      bad.isStuck = bad.sent('load_lora_adapter').length >= 2
    }),
  )
  expect([status, reason]).toEqual(['thrown', expect.stringMatching(message)])
  expect(reason).toContain(`${bad.url} `)
})

test("bfloat16's rounding stops neither a run nor its resume, and does not hide stale weights", async () => {
  const server = await serve(BFLOAT16)
  const cwd = project([vllmEntry([server]), { id: 'optimizer', options: { learningRate: 0.03 } }], { steps: 5 })
  const cut = await runIn(cwd, { out: 'run' }, (ctx, interrupt) =>
    ctx.on('update', (_, { step }) => void (step === 1 && interrupt())),
  )
  expect(cut, cut.reason).toMatchObject({ status: 'interrupted', steps: 2 })
  expect(figure(join(cwd, 'run'), 'sampler-vllm/gap')).toEqual([expect.closeTo(0.05, 1), expect.closeTo(0.15, 1)])

  const resumed = await runIn(cwd, { out: 'run', resume: true }, (ctx) =>
    ctx.on('update', () => {
      server.isStuck = true
    }),
  )
  expect(resumed.reason).toMatch(/stale weights: at version 3/)
})

test("a gap that only a trained adapter's rounding could explain is refused when the adapter is untrained", async () => {
  const server = await serve({ rounding: { untrained: 0.15, trained: 0.15 } })
  const { reason } = await runIn(project([vllmEntry([server])]), { out: 'run' })
  expect(reason).toMatch(/serves another model or revision.*--dtype float16/)
})
