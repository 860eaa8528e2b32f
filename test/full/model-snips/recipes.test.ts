import { join } from 'node:path'
import { expect, test } from 'vitest'
import { needData, needModel } from '../../support/needs.js'
import { filesIn, train } from '../../support/recipes.js'
import { scratch } from '../../support/scratch.js'

test.for([0, 1])('Snips, seed %i', async (seed, context) => {
  needModel(context)
  const { after } = await train(scratch(), 13, seed, ...filesIn(join(needData(context), 'snips')))
  expect(after.strict).toBeGreaterThanOrEqual(0.7)
})
