import { createRandom } from '@rlvr/core'
import { expect, test } from 'vitest'
import { explainedVariance, gae, valueLoss } from '../src/gae.js'
import { adaptWeight } from '../src/kl-penalty.js'

const close = (values: number[]) => values.map((value) => expect.closeTo(value, 9))

test('GAE matches a worked example', () => {
  // The deltas are 0.16, 0.32 and 0.2.
  expect(gae([0, 0, 1], [0.2, 0.4, 0.8], 0.9, 0.5)).toEqual({
    advantages: close([0.3445, 0.41, 0.2]),
    returns: close([0.5445, 0.81, 1]),
  })
})

test('with lambda 1 the returns do not depend on the critic', () => {
  expect(gae([-0.1, -0.2, 1], [5, -3, 2], 1, 1).returns).toEqual(close([0.7, 0.8, 1]))
})

test('the value loss takes the worse of the clipped and the plain error', () => {
  expect(valueLoss([0.9, -0.9], [0, 0], [1, 1], 0.5, 2)).toEqual({
    value: expect.closeTo((0.5 ** 2 + 1.9 ** 2) / 4),
    dValues: close([0, -0.95]),
  })
})

test('the value loss has the derivative that finite differences give', () => {
  const random = createRandom('value')
  const [values, old, returns] = [0, 1, 2].map(() => Array.from({ length: 100 }, () => 2 * random.next() - 1))
  const at = (t: number, by: number) => valueLoss(values.with(t, values[t] + by), old, returns, 0.3, 150).value
  const numeric = values.map((_, t) => expect.closeTo((at(t, 1e-6) - at(t, -1e-6)) / 2e-6, 7))
  expect(valueLoss(values, old, returns, 0.3, 150).dValues).toEqual(numeric)
})

test('explained variance is 1 for a perfect critic, 0 for a constant, and absent for constant returns', () => {
  expect([
    explainedVariance([0, 1], [0, 1]),
    explainedVariance([3, 3], [0, 1]),
    explainedVariance([0, 1], [1, 1]),
  ]).toEqual([1, 0, undefined])
})

test('the KL weight moves towards its target, by a bounded step', () => {
  expect([adaptWeight(1, 60, 6, 50, 100), adaptWeight(1, 0, 6, 50, 100), adaptWeight(1, 6, 6, 50, 100)]).toEqual(
    close([1.1, 0.9, 1]),
  )
})
