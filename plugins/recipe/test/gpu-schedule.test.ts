import fc from 'fast-check'
import { expect, test } from 'vitest'
import type { Choice } from '../src/choices.js'
import { batchFor, gpuSchedule, growsStep } from '../src/gpu-schedule.js'
import { modelsFor } from '../src/models.js'

/** Each stage's `run` options, on a GPU whose RL step takes a second whatever its size. */
function runsOf(train: number, share: number, seconds: number): Record<string, Record<string, number>> {
  const rl = { size: 8, seconds: 1 }
  while (growsStep(rl, train, seconds)) rl.size *= 2
  const { stages } = gpuSchedule({
    seconds,
    start: 60,
    evaluation: { size: 64, seconds: 0.5 },
    warmUp: { size: batchFor(share * train), seconds: 0.1 },
    rl,
    rows: { train, validation: 100, test: 200 },
    demonstrations: { sources: ['reference'], share },
    width: 896,
  })
  const runOf = (plugins: unknown) => (plugins as Choice[]).find(({ id }) => id === 'run')!.options
  return Object.fromEntries(stages.map(({ stage, plugins }) => [stage, runOf(plugins) as Record<string, number>]))
}

test('a small file gets a few passes, however much time there is', () => {
  const runs = { 'warm-up': { steps: 75, prompts: 8 }, rl: { steps: 100, prompts: 8, groupSize: 8 } }
  expect([runsOf(200, 1, 600), runsOf(200, 1, 36_000)]).toEqual([runs, runs])
  expect(runsOf(200, 0, 36_000)).toEqual({ rl: { steps: 200, prompts: 8, groupSize: 8 } })
})

test('a large file gets large batches, and fills the time', () => {
  expect(runsOf(100_000, 1, 600)).toEqual({ 'warm-up': { steps: expect.any(Number), prompts: 32 } })
  const { steps, prompts } = runsOf(100_000, 0.001, 600).rl!
  expect([prompts, steps! > 300]).toEqual([32, true])
})

test('a slow step is not made larger', () => {
  expect(growsStep({ size: 8, seconds: 10 }, 100_000, 600)).toBe(false)
})

test('every stage has a step, and the steps fit into the time', () => {
  const whole = (min: number, max: number) => fc.integer({ min, max })
  const holds = (train: number, percent: number, seconds: number) => {
    const runs = runsOf(train, percent / 100, seconds)
    expect(Math.min(...Object.values(runs).map(({ steps }) => steps!))).toBeGreaterThanOrEqual(1)
    expect(0.1 * (runs['warm-up']?.steps ?? 0) + (runs.rl?.steps ?? 0)).toBeLessThanOrEqual(Math.max(1, seconds))
  }
  fc.assert(fc.property(whole(5, 1e6), whole(0, 100), whole(-5, 1e4), holds), { seed: 1 })
})

test.for([
  [79, 10, 'Qwen/Qwen2.5-1.5B-Instruct'],
  [79, 5, 'Qwen/Qwen2.5-0.5B-Instruct'],
  [7.6, 60, 'Qwen/Qwen2.5-0.5B-Instruct'],
  [5.7, 10, 'HuggingFaceTB/SmolLM2-360M-Instruct'],
  [3.7, 10, undefined],
  [79, 2, undefined],
] as const)('%d GiB and %d minutes get %s', ([gib, minutes, name]) => {
  expect(modelsFor(gib, minutes)[0]?.name).toBe(name)
})
