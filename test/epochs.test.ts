import { join } from 'node:path'
import { countSteps, type Entry, loadPlan } from '@rlvr/cli'
import { Run } from '@rlvr/run'
import { expect, test } from 'vitest'
import { rlvr } from './support/cli.js'
import { scratch } from './support/scratch.js'
import { readJson, tinyProject } from './support/tiny-run.js'

const inEpochs = (epochs: number): Entry => ({ id: 'run', options: { epochs, prompts: 50, groupSize: 2 } })

test('an epoch draws every training task, and a resume may add another', async () => {
  const cwd = tinyProject(scratch(), [inEpochs(1), { id: 'eval', options: { tasks: 0 } }])
  const first = await rlvr(['train', '--out', 'run'], { cwd })
  expect(first.code, first.stderr).toBe(0)
  const size = Number(/(\d+) tasks to train on/.exec(first.stderr)![1])
  const run = new Run(join(cwd, 'run'))
  const drawn = new Set<string>()
  for (const step of run.rolloutSteps()) for await (const { task } of run.rollouts(step)) drawn.add(task.id)
  expect([drawn.size, run.summary()!.steps]).toEqual([size, Math.ceil(size / 50)])

  const again = await rlvr(['train', '--resume', '--out', 'run', '--epochs', '1.5'], { cwd })
  expect(again.code, again.stderr).toBe(0)
  expect(readJson(cwd, 'run/summary.json').steps).toBe(Math.ceil((1.5 * size) / 50))
})

test('whichever of steps and epochs is set later counts, so a stage keeps its own steps', async () => {
  const stages = [
    { stage: 'a', plugins: [{ id: 'run', options: { steps: 3 } }] },
    { stage: 'b', plugins: [] },
  ]
  const cwd = tinyProject(scratch(), [inEpochs(0.01), stages])
  const stepsWith = async (flags: object) =>
    (await countSteps(await loadPlan({ cwd, ...flags }))).stages.map(({ settings }) => settings.steps)
  expect(await stepsWith({})).toEqual([3, 1])
  expect(await stepsWith({ steps: 9 })).toEqual([9, 9])
  expect(await stepsWith({ epochs: 0.1 })).toEqual([1, 1])
})

test('a fraction of an epoch gains no step by rounding', async () => {
  const cwd = tinyProject(scratch(), [{ id: 'data', options: { test: 0, validation: 0 } }])
  const plan = await loadPlan({ cwd, epochs: 0.275, set: ['run.prompts=10'] })
  expect((await countSteps(plan)).stages[0]!.settings.steps).toBe(11)
})

test.for([
  ['quickstart --epochs 1', 'needs a dataset of a fixed size'],
  ['quickstart --epochs 1 --steps 2', 'not both'],
  ['quickstart --epochs 0', 'must be > 0'],
])('%s is refused', async ([line, message]) => {
  const { code, stderr } = await rlvr(['config', ...line.split(' ')], { cwd: scratch() })
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)])
})
