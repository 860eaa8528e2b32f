import { expect, test } from 'vitest'
import { type Forecast, forecast, type Situation } from '../src/forecast.js'

const usual: Situation = {
  left: Infinity,
  stageLeft: Infinity,
  stageSpent: 0,
  step: 10,
  closing: 30,
  stepsToCome: [20],
}

test.for<[string, Partial<Situation>, Partial<Forecast>]>([
  ['the closing evaluation counts', {}, { steps: 20, seconds: 230, isSpent: false, isLate: false }],
  ['so do later stages', { stepsToCome: [20, 5] }, { steps: 20, seconds: 310 }],
  ["a stage's own limit", { stageLeft: 35 }, { steps: 4, seconds: 70, isSpent: false }],
  ["the run's limit", { left: 100 }, { steps: 7, seconds: 100, isLate: false }],
  ['half of the time has passed', { left: 100, stageSpent: 70 }, { steps: 7, isLate: true }],
  ['only the closing evaluation fits', { left: 39 }, { steps: 0, seconds: 30, isSpent: true }],
  ['the last step was made in time', { left: 31, stepsToCome: [0] }, { isSpent: false }],
  ['a later stage keeps a share', { left: 260, stepsToCome: [20, 20] }, { steps: 15, seconds: 260 }],
])('%s', ([, situation, expected]) => {
  expect(forecast({ ...usual, ...situation })).toMatchObject(expected)
})
