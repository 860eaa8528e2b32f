import { resolvePlan, withKernel } from '@rlvr/core'
import { expect, test } from 'vitest'
import optimizer from '../src/index.js'

test.for<[object, number[]]>([
  [{}, [1, 1, 1, 1, 1, 1]],
  [{ warmup: 2, schedule: 'linear' }, [0.5, 1, 1, 0.75, 0.5, 0.25]],
  [{ warmup: 3, schedule: 'cosine', floor: 0.2 }, [1 / 3, 2 / 3, 1, 1, 0.8, 0.4]],
])('the rate follows %j', async ([options, expected]) => {
  const plan = await resolvePlan({ steps: 6, plugins: [{ use: optimizer, options: { learningRate: 1, ...options } }] })
  await withKernel(plan, {}, async (kernel) => {
    const { settings } = await kernel.get('optimizer')
    const rates = expected.map((_, stageStep) => settings({ ...kernel.position, stageStep }).learningRate)
    expect(rates).toEqual(expected.map((rate) => expect.closeTo(rate, 9)))
  })
})
