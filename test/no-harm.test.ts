// What keeps training from making a model worse, and what a run says when it has.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { type Entry, episodesOf, mapEpisodes, mean, type PluginContext, sum } from '@rlvr/core'
import { adaptiveSampling } from '@rlvr/plugin-grpo'
import { expect, test } from 'vitest'
import { rlvr } from './support/cli.js'
import { scratch } from './support/scratch.js'
import { outcomeOf, readJson, tinyProject, tinyRun } from './support/tiny-run.js'
import { inline, trainToy } from './support/toy.js'

const weightsAt = (...path: string[]) => readFileSync(join(...path, 'adapter/adapter_model.safetensors'))

/** A good stage, and then one that learns to be wrong. */
const spoiling = (more: Entry[] = []): Entry[] => [
  { id: 'eval', options: { tasks: 40, validationTasks: 20 } },
  { id: 'run', options: { steps: 8, prompts: 4, groupSize: 12 } },
  ...more,
  { stage: 'good', plugins: [] },
  {
    stage: 'bad',
    plugins: [
      { id: 'reward', options: { parts: { accuracy: { weight: -1 }, format: { weight: -1 } } } },
      { id: 'optimizer', options: { learningRate: 0.02 } },
    ],
  },
]

test('a stage that makes things worse is named, and the weights from before it are kept', async () => {
  const cwd = tinyProject(scratch(), spoiling())
  const { code, stdout, stderr } = await rlvr(['train', '--out', 'run'], { cwd })
  expect(code, stderr).toBe(0)
  const [good, bad] = readJson(cwd, 'run/summary.json').eval.stages
  expect(bad.strict).toBeLessThan(good.strict - 0.15)
  expect(bad.stageChange).toMatchObject({ first: good.strict, second: bad.strict })
  expect(stdout).toContain('The stage "bad" made the model worse on the test')
  expect(stdout).not.toContain('The stage "good" made')
  expect(stderr).not.toContain('The audit has no findings')
  const again = await rlvr(['eval', 'run', '--checkpoint', 'good', '--json'], { cwd })
  expect(again.lines()).toMatchObject([{ strict: good.strict }])
})

test('keepBest hands over the starting weights of such a stage, also across a resume', async () => {
  const cwd = tinyProject(scratch(), spoiling([{ id: 'eval', options: { every: 8, keepBest: true } }]))
  const { folder, eval: tests } = await tinyRun(cwd, { out: 'run' })
  expect(folder).toBe(join(cwd, 'run'))
  expect(tests.after).toMatchObject({ strict: tests.stages[0].strict, kept: { step: 8, isStart: true } })
  expect(tests.after.strict).toBeGreaterThan(tests.before.strict)
  expect(weightsAt(folder).equals(weightsAt(folder, 'stages/good'))).toBe(true)

  await tinyRun(cwd, { out: 'broken' }, (ctx, interrupt) =>
    ctx.on('commit', (_, { step }) => step === 11 && interrupt()),
  )
  await tinyRun(cwd, { out: 'broken', resume: true })
  expect(outcomeOf(join(cwd, 'broken'))).toEqual(outcomeOf(folder))
})

test('a change of stage leaves nothing behind but the weights', async () => {
  // Both second stages draw the same tasks and seeds. One follows supervised steps, and one only loads their result.
  const stages = (steps: number): Entry[] => [
    { stage: 'warm-up', plugins: ['@rlvr/plugin-sft', { id: 'run', options: { steps } }] },
    { stage: 'rl', plugins: [{ id: 'run', options: { steps: 3 } }] },
  ]
  const first = await tinyRun(tinyProject(scratch(), stages(3)), { out: 'run' })
  const loading = { id: 'engine', options: { adapter: join(first.folder, 'stages/warm-up/adapter') } }
  const second = await tinyRun(tinyProject(scratch(), [loading, ...stages(0)]), { out: 'run' })
  expect(weightsAt(second.folder).equals(weightsAt(first.folder))).toBe(true)
  expect(weightsAt(first.folder).equals(weightsAt(first.folder, 'stages/warm-up'))).toBe(false)
})

/** KL per completion over all that each step sampled, measured apart from the optimiser. */
async function klOfSteps(options: object): Promise<number[]> {
  const kls: number[] = []
  const measure = (ctx: PluginContext) =>
    ctx.on('stepEnd', async ({ groups }) => {
      const episodes = episodesOf(groups)
      const scores = await ctx.get('learner').score(episodes)
      const ratios = episodes.map(({ logprobs }, at) => logprobs.map((old, t) => scores[at]!.logprobs[t]! - old))
      kls.push(mean(ratios.map((one) => sum(one.map((ratio) => Math.expm1(ratio) - ratio)))))
    })
  await trainToy([{ id: 'optimizer', options }, inline('measure', measure, { requires: ['learner'] })])
  return kls
}

test('maxKl holds a step near its limit at any rate, and leaves a small step alone', async () => {
  expect(Math.max(...(await klOfSteps({ learningRate: 0.05 })))).toBeGreaterThan(1)
  for (const learningRate of [0.05, 5]) {
    const kls = await klOfSteps({ learningRate, maxKl: 0.01 })
    expect(Math.max(...kls)).toBeLessThan(0.05)
    expect(Math.min(...kls)).toBeGreaterThan(0.001)
  }
  expect(await klOfSteps({ learningRate: 1e-5, maxKl: 0.01 })).toEqual(await klOfSteps({ learningRate: 1e-5 }))
})

test('adaptive sampling returns only to unsolved tasks, and takes the baseline over all their samples', async () => {
  let round = 0
  // "odd" is solved at once. "even" is solved once, in its third round.
  const script = (ctx: PluginContext) =>
    ctx.on('verification', (groups) => {
      round++
      return mapEpisodes(groups, (episode) => {
        const score = Number(episode.index === 0 && (episode.taskId === 'odd' || round === 3))
        return { ...episode, verdict: { verdict: score ? 'accepted' : 'rejected', score, confidence: 1, reason: '' } }
      })
    })
  const { reports } = await trainToy([
    { use: adaptiveSampling, options: { maxRounds: 5 } },
    inline('script', script),
    { id: 'advantage', options: { method: 'maxrl' } },
    { id: 'run', options: { steps: 1, prompts: 2, groupSize: 4 } },
  ])
  const [{ groups, batch }] = reports
  expect(groups.map(({ task }) => task.id)).toEqual(['odd', 'even', 'even', 'even'])
  expect(batch.map(({ episodes }) => episodes.map(({ advantage }) => Math.round(advantage as number)))).toEqual([
    [3, -1, -1, -1],
    [-1, -1, -1, -1, -1, -1, -1, -1, 11, -1, -1, -1],
  ])
})
