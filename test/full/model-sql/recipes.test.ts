// Recipes on the generated shop: its questions in SQL, and its sums.
import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { root } from '../../../scripts/workspace.js'
import { needModel, needPython } from '../../support/needs.js'
import { filesIn, train } from '../../support/recipes.js'
import { scratch } from '../../support/scratch.js'

const SUMS = ['--data', 'sums.csv', '--test', 'sums-test.csv']

function shop(python: string): string {
  const cwd = scratch()
  execFileSync(python, [join(root, 'test/python/shop.py')], { cwd })
  return cwd
}

describe.for([0, 1])('seed %i', (seed) => {
  test('SQL', async (context) => {
    needModel(context)
    const { stages } = await train(
      shop(needPython(context)),
      15,
      seed,
      ...filesIn('.'),
      '--set',
      'verifier.database=shop.db',
    )
    expect(stages[1].strict).toBeGreaterThanOrEqual(stages[0].strict + 0.1)
  })

  test('sums', async (context) => {
    needModel(context)
    const { before, after } = await train(shop(needPython(context)), 3, seed, ...SUMS)
    expect(before.strict).toBeGreaterThan(0.6)
    expect(after.strict).toBeGreaterThanOrEqual(before.strict)
  })
})

test('a ruinous rate does no harm', async (context) => {
  needModel(context)
  const { before, after } = await train(
    shop(needPython(context)),
    3,
    0,
    ...SUMS,
    '--set',
    'optimizer.learningRate=0.05',
  )
  expect(after.strict).toBeGreaterThanOrEqual(before.strict)
})
