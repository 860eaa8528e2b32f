// A file and no config, on real models. These runs give the results in docs/recipes.md, and take over two hours.
import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { root } from '../../scripts/workspace.js'
import { rlvr } from '../support/cli.js'
import { needData, needModel, needPython } from '../support/needs.js'
import { scratch } from '../support/scratch.js'
import { readJson, readLines } from '../support/tiny-run.js'

const HOUR = { timeout: 3_600_000 }

async function train(cwd: string, minutes: number, seed: number, ...flags: string[]) {
  const args = ['train', ...flags, '--minutes', `${minutes}`, '--seed', `${seed}`, '--out', 'run']
  const { code, stderr } = await rlvr(args, { cwd })
  expect(code, stderr).toBe(0)
  const { seconds, eval: tests } = readJson(cwd, 'run/summary.json')
  const { memoryPeak } = readLines(cwd, 'run/metrics.jsonl').at(-1)
  console.log(JSON.stringify({ args, seconds, memoryPeak, ...tests }))
  expect(memoryPeak).toBeLessThan(6e9)
  return tests
}

const filesIn = (folder: string) => ['--data', join(folder, 'train.jsonl'), '--test', join(folder, 'test.jsonl')]
const SUMS = ['--data', 'sums.csv', '--test', 'sums-test.csv']

function shop(python: string): string {
  const cwd = scratch()
  execFileSync(python, [join(root, 'test/python/shop.py')], { cwd })
  return cwd
}

describe.for([0, 1])('seed %i', (seed) => {
  test('Snips', HOUR, async (context) => {
    needModel(context)
    const { after } = await train(scratch(), 20, seed, ...filesIn(join(needData(context), 'snips')))
    expect(after.strict).toBeGreaterThanOrEqual(0.7)
  })

  test('word problems', HOUR, async (context) => {
    const model = needModel(context, 'HuggingFaceTB/SmolLM2-360M-Instruct')
    const files = filesIn(join(needData(context), 'word-problems'))
    const { before, after } = await train(scratch(), 30, seed, ...files, '--model', model)
    expect(after.strict).toBeGreaterThanOrEqual(Math.max(0.35, before.strict + 0.08))
  })

  test('SQL', HOUR, async (context) => {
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

  test('sums', HOUR, async (context) => {
    needModel(context)
    const { before, after } = await train(shop(needPython(context)), 3, seed, ...SUMS)
    expect(before.strict).toBeGreaterThan(0.6)
    expect(after.strict).toBeGreaterThanOrEqual(before.strict)
  })
})

test('a ruinous rate does no harm', HOUR, async (context) => {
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
