// Time limits, on a clock that moves only when the model samples: a second for each completion.
import { join } from 'node:path'
import type { PluginContext } from '@rlvr/core'
import { afterEach, expect, test, vi } from 'vitest'
import { scratch } from './support/scratch.js'
import { readJson, readLines, tinyProject, tinyRun } from './support/tiny-run.js'
import { inline } from './support/toy.js'

afterEach(() => void vi.restoreAllMocks())

/** A step of the tiny project has 18 completions. */
async function timed(cwd: string, request: object, probe?: (ctx: PluginContext) => void) {
  let seconds = 0
  vi.spyOn(performance, 'now').mockImplementation(() => 1000 * seconds)
  const ticking = (ctx: PluginContext) => {
    const sampler = ctx.get('sampler')
    const { sample } = sampler
    sampler.sample = (requests, options) => {
      seconds += requests.flatMap(({ seeds }) => seeds).length
      return sample(requests, options)
    }
    probe?.(ctx)
  }
  const extra = [inline('ticking', ticking, { lifetime: 'run', requires: ['sampler', 'budget'] })]
  const result = await tinyRun(cwd, { out: 'run', extra, ...request })
  return { ...result, seconds }
}

const decaying = [{ id: 'optimizer', options: { schedule: 'linear' } }]

test('the steps, the closing test and the decay all fit into the limit', async () => {
  const cwd = tinyProject(scratch(), decaying)
  const { seconds, steps, reason, eval: tests } = await timed(cwd, { minutes: 4, steps: 1000 })
  expect(seconds).toBeGreaterThan(240 - 2 * 18)
  expect(seconds).toBeLessThanOrEqual(240)
  expect([steps, reason, tests.after.n]).toEqual([11, expect.stringContaining('4 minutes'), 12])
  expect(readLines(cwd, 'run/metrics.jsonl').at(-1).learningRate).toBeLessThan(0.1 * 0.004)

  expect(await timed(cwd, { minutes: 4, steps: 1000, resume: true })).toMatchObject({ steps: 11 })
  expect((await timed(cwd, { minutes: 5, steps: 1000, resume: true })).steps).toBeGreaterThan(11)
})

test('a run that ends in time has the rates of one with no limit', async () => {
  const rates = async (request: object) => {
    const cwd = tinyProject(scratch(), decaying)
    await timed(cwd, request)
    return readLines(cwd, 'run/metrics.jsonl').map(({ learningRate }) => learningRate)
  }
  expect(await rates({ minutes: 2.5 })).toEqual(await rates({}))
})

test('a test that would take all of the time is made on fewer tasks, the same before and after', async () => {
  const cwd = tinyProject(scratch(), [
    { id: 'data', options: { test: 0.7 } },
    { id: 'eval', options: { tasks: 250 } },
  ])
  const { seconds, said } = await timed(cwd, { minutes: 5, steps: 1000 })
  const { before, after } = readJson(join(cwd, 'run/summary.json')).eval
  expect([before.n, after.n, after.metrics.unreached]).toEqual([45, 45, 205])
  expect(after.metrics.strictGain).toBeTypeOf('number')
  expect(seconds).toBeLessThanOrEqual(300)
  expect(said).toContain('The time limit left out 205 held-out tasks')
})

test("the time left honours a stage's own limit, and counts the closing test", async () => {
  const cwd = tinyProject(scratch(), [{ id: 'eval', options: { stop: { minutes: 1 } } }])
  const forecasts: number[] = []
  const { steps } = await timed(cwd, { steps: 1000 }, (ctx) =>
    ctx.on('commit', () => forecasts.push(ctx.get('budget').secondsLeft()!)),
  )
  expect([steps, forecasts]).toEqual([4, [66, 48, 30, 12]])
})
