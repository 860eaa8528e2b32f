import fc from 'fast-check'
import { expect, test } from 'vitest'
import type { Choice } from '../src/choices.js'
import { type Facts, schedule } from '../src/schedule.js'

const factsOf = (train: number, share: number, seconds = 900): Facts => ({
  seconds,
  secondsPerRow: 0.2,
  completionShare: 0.5,
  secondsPerTrial: 0.2,
  rows: { train, validation: 100, test: 200 },
  demonstrations: { sources: ['reference'], share },
  width: 576,
})

const stepsOf = (facts: Facts) =>
  Object.fromEntries(
    schedule(facts).stages.map(({ stage, plugins }) => [
      stage,
      (plugins as Choice[]).find(({ id }) => id === 'run')!.options!.steps as number,
    ]),
  )

test.for([
  ['more demonstrations than there is time for', 10_000, 1, ['warm-up']],
  ['few rows', 200, 1, ['warm-up', 'rl']],
  ['a few demonstrations among many rows', 10_000, 0.1, ['warm-up', 'rl']],
  ['no demonstration', 500, 0, ['rl']],
] as const)('%s', ([, train, share, stages]) => {
  expect(Object.keys(stepsOf(factsOf(train, share)))).toEqual(stages)
})

test('every stage has a step, and the warm-up alone never fills the time', () => {
  const facts = fc.tuple(
    fc.integer({ min: 5, max: 1e6 }),
    fc.integer({ min: 0, max: 100 }),
    fc.integer({ min: -5, max: 1e4 }),
  )
  const holds = ([train, percent, seconds]: number[]) => {
    const steps = stepsOf(factsOf(train, percent / 100, seconds))
    expect(Math.min(...Object.values(steps))).toBeGreaterThanOrEqual(1)
    expect(((steps['warm-up'] ?? 1) - 1) * 8 * 0.2).toBeLessThanOrEqual(Math.max(0, seconds))
  }
  fc.assert(fc.property(facts, holds), { seed: 1 })
})
