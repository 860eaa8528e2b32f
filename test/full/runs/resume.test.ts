import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { createRandom } from '@rlvr/core'
import { expect, test } from 'vitest'
import { rlvr } from '../../support/cli.js'
import { afterStep, cutShort, whileLoading, whileSaving } from '../../support/kills.js'
import { scratch } from '../../support/scratch.js'
import { outcomeOf, readLines, tinyProject, tinyRun } from '../../support/tiny-run.js'

const settings = (steps: number, learningRate: number) => [
  { id: 'run', options: { steps } },
  { id: 'eval', options: { every: 5 } },
  { id: 'loss', options: { kl: 0.05 } },
  { id: 'optimizer', options: { learningRate, schedule: 'cosine' } },
  { id: 'checkpoint', options: { every: 3 } },
]

test('a run killed at 20 random moments ends as an unbroken one does', async () => {
  const cwd = tinyProject(scratch(), settings(120, 0.0003))
  expect((await rlvr(['train', '--out', 'whole'], { cwd })).code).toBe(0)

  const random = createRandom('kills')
  let inSaves = 0
  for (let kill = 0; kill < 20; kill++) {
    const step = (kill - 2) * 6
    const isSave = kill === 2 || kill % 3 === 0
    const [moment, delay] =
      kill < 2
        ? [whileLoading, random.int(0, 300)]
        : isSave
          ? [whileSaving(step), 0]
          : [afterStep(step), random.int(0, 60)]
    const { signal, stderr } = await cutShort(cwd, 'cut', moment, delay)
    expect(signal, stderr).toBe('SIGKILL')
    if (whileSaving(step)(join(cwd, 'cut'))) inSaves++
  }
  expect(inSaves).toBeGreaterThan(0)

  const { code, stderr } = await rlvr(['train', '--resume', '--out', 'cut'], { cwd })
  expect(code, stderr).toBe(0)
  const cut = outcomeOf(join(cwd, 'cut'))
  expect(cut).toEqual(outcomeOf(join(cwd, 'whole')))
  expect(cut.metrics.map(({ step }) => step)).toEqual(Array.from({ length: 120 }, (_, at) => at + 1))
  expect(cut.metrics.filter(({ usefulGroups }) => usefulGroups > 0).length).toBeGreaterThan(100)
  expect(readdirSync(join(cwd, 'cut'), { recursive: true }).filter((name) => /\.partial|\.lock/.test(name))).toEqual([])
})

test('memory stays flat over 500 steps', async () => {
  const cwd = tinyProject(scratch(), settings(500, 0.003))
  expect((await rlvr(['train', '--out', 'run', '--set', 'run.maxTokens=16'], { cwd })).code).toBe(0)
  const metrics = readLines(cwd, 'run/metrics.jsonl')
  const megabytes = [0, 100, 200, 300, 400].map(
    (from) =>
      metrics
        .slice(from, from + 100)
        .map(({ memory }) => memory / 1e6)
        .sort((a, b) => a - b)[50],
  )
  console.log(`Median MB in each hundred steps: ${megabytes.map(Math.round).join(', ')}`)
  expect(metrics.at(-1).version).toBe(500)
  // The first hundred steps warm up the heaps.
  expect(megabytes[4]).toBeLessThan(megabytes[1] * 1.05)
})

const supervisedFirst = [
  { stage: 'sft', plugins: ['@rlvr/plugin-sft', { id: 'run', options: { steps: 3 } }] },
  { stage: 'rl', plugins: [{ id: 'run', options: { steps: 5 } }] },
]

test.each([
  ['PPO', 'ppo', []],
  ['DAPO with a curriculum', 'dapo', [{ id: 'data', options: { curriculum: true } }]],
  ['a reference that resets', 'r1-zero', [{ id: 'loss', options: { kl: 0.1, resetReferenceEvery: 3 } }]],
  ['a supervised stage, then GRPO', 'r1-zero', supervisedFirst],
])('%s, stopped after every step, ends as an unbroken run does', async (_, preset, more) => {
  const cwd = tinyProject(scratch(), [{ id: 'eval', options: { every: 2 } }, ...more], preset)
  const whole = await tinyRun(cwd, { out: 'whole' })
  expect(whole, whole.reason).toMatchObject({ status: 'finished' })
  for (let steps = 1; steps <= whole.steps; steps++) {
    const cut = await tinyRun(cwd, { out: 'cut', resume: true }, (ctx, interrupt) => ctx.on('stepEnd', interrupt))
    expect(cut).toMatchObject({ status: 'interrupted', steps })
  }
  await tinyRun(cwd, { out: 'cut', resume: true })
  const unbroken = outcomeOf(join(cwd, 'whole'))
  expect(unbroken.metrics.at(-1)?.gradNorm).toBeGreaterThan(0)
  expect(outcomeOf(join(cwd, 'cut'))).toEqual(unbroken)
})
