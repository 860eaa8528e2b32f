// What a run's checkpoints take, in multiples of its adapter, and that a resume still has all that it needs.
import { cpSync, existsSync, readdirSync, statSync, truncateSync } from 'node:fs'
import { join } from 'node:path'
import { findWeights } from '@rlvr/run'
import { expect, test } from 'vitest'
import { filesBelow } from '../scripts/workspace.js'
import { scratch } from './support/scratch.js'
import { outcomeOf, readJson, tinyProject, tinyRun } from './support/tiny-run.js'

const bytesIn = (folder: string): number =>
  filesBelow(folder).reduce((sum, file) => sum + (file.endsWith('.json') ? 0 : statSync(join(folder, file)).size), 0)

const steps = (count: number) => ({ id: 'run', options: { steps: count } })
const often = { id: 'checkpoint', options: { every: 1 } }
/** So that the files' headers count for little. */
const wide = { id: 'engine', options: { rank: 16 } }
const keepBest = { id: 'eval', options: { every: 1, keepBest: true } }
const maxKl = { id: 'optimizer', options: { maxKl: 0.01 } }
/** Validation scores fall from step 1 on. The run's own `eval` and `checkpoint` both go by these. */
const peaksEarly = (ctx) => {
  const grader = ctx.get('grader')
  const { grade } = grader
  let isEvaluating = true
  for (const hook of ['tasks', 'stepEnd']) {
    ctx.on(hook, () => {
      isEvaluating = hook === 'stepEnd'
    })
  }
  grader.grade = async (...args) => {
    const verdict = { verdict: ctx.position.stageStep === 1 ? 'accepted' : 'rejected', score: 0 }
    return { ...(await grade.apply(grader, args)), ...(isEvaluating && { verdict }) }
  }
}
const rigged = { name: 'peaks-early', kernel: '^1.0.0', requires: ['grader'], setup: peaksEarly }

test.each([
  ['GRPO with a KL term and a KL limit', [steps(4), maxKl, { id: 'loss', options: { kl: 0.05 } }], [], 6, 3],
  ['PPO', [steps(4), 'ppo#algorithm'], [], 12, 6],
  ['the best weights, from an early step', [steps(4), keepBest], [rigged], 9, 5],
  [
    'a second stage with both',
    [keepBest, { stage: 'first', plugins: [steps(1)] }, { stage: 'second', plugins: [steps(4), maxKl] }],
    [rigged],
    11,
    6,
  ],
])('%s', async (_, entries, extra, during, after) => {
  const cwd = tinyProject(scratch(), [often, wide, ...entries])
  const sizes: number[] = []
  const measure = () => bytesIn(join(cwd, 'run/checkpoints'))
  const { steps: last } = await tinyRun(cwd, { out: 'run', extra }, (ctx) =>
    ctx.on('commit', (_, { stageStep }) => {
      sizes.push(measure())
      // What a kill would leave.
      const filter = (path: string) => !path.includes('.lock')
      if (stageStep === 3) cpSync(join(cwd, 'run'), join(cwd, 'killed'), { recursive: true, filter })
    }),
  )
  const inAdapters = (bytes: number) => Math.round(bytes / bytesIn(join(cwd, 'run/adapter')))
  expect([Math.max(...sizes), measure()].map(inAdapters)).toEqual([during, after])

  truncateSync(join(cwd, `killed/checkpoints/step-00000${last! - 1}/adapter/adapter_model.safetensors`), 99)
  const { said } = await tinyRun(cwd, { out: 'killed', resume: true, extra })
  expect(said).toContain(`Falling back to the checkpoint of step ${last! - 2}`)
  expect(outcomeOf(join(cwd, 'killed'))).toEqual(outcomeOf(join(cwd, 'run')))
})

test('an older best checkpoint keeps its weights alone, and a resume passes it by', async () => {
  const cwd = tinyProject(scratch(), [steps(3), keepBest])
  const run = join(cwd, 'run')
  await tinyRun(cwd, { out: 'run', extra: [rigged] })
  const { path } = findWeights(run, 'best')
  expect(path).toBe(join(run, 'checkpoints/step-000001/adapter'))
  expect(existsSync(join(path, '../learner'))).toBe(false)

  expect(await tinyRun(cwd, { out: 'run', resume: true, steps: 4, extra: [rigged] })).toMatchObject({ steps: 4 })
  expect(readdirSync(join(run, 'checkpoints'))).toEqual(['best.json', 'step-000001', 'step-000004'])
  expect(readJson(run, 'summary.json').eval.after.kept).toMatchObject({ step: 1 })

  truncateSync(join(run, 'checkpoints/step-000004/state.json'), 9)
  const { reason } = await tinyRun(cwd, { out: 'run', resume: true, steps: 5, extra: [rigged] })
  expect(reason).toMatch(/no checkpoint is intact\. \S+step-000004 is damaged.*add --from /)
  expect(reason).not.toContain('step-000001')
})
