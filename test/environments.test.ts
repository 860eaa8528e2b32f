// Episodes of several turns through whole runs of a tiny model.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { loadPlan } from '@rlvr/cli'
import { accepted, configure, type Entry, rejected } from '@rlvr/core'
import { checkPlan } from '@rlvr/plugin-check'
import { expect, test } from 'vitest'
import { root } from '../scripts/workspace.js'
import { rlvr } from './support/cli.js'
import { scratch } from './support/scratch.js'
import { outcomeOf, readLines, tinyModel, tinyRun } from './support/tiny-run.js'
import { finalAccuracy, inline, trainToy } from './support/toy.js'

const tiny: Entry[] = [
  { id: 'model', options: { name: tinyModel } },
  { id: 'engine', options: { rank: 2, threads: 1 } },
  { id: 'eval', options: { tasks: 3 } },
]

/** Two turns. Between them the environment draws a bit, which the second turn's first token must match in parity. */
const parity: Entry[] = [
  {
    id: 'environment',
    use: inline(
      'parity',
      (ctx) =>
        ctx.provide('environment', {
          reset(_, { seed }) {
            let asked = false
            return {
              promptIds: [40],
              // Every token ends a turn.
              stop: [''],
              step({ tokens }) {
                if (asked) return { done: true, outcome: { right: tokens[0]! % 2 === seed % 2 } }
                asked = true
                return { done: false, observation: { ids: [50, 60 + (seed % 2)], text: `${seed % 2}` } }
              },
            }
          },
        }),
      { provides: ['environment'] },
    ) as never,
  },
  inline(
    'verifier',
    (ctx) =>
      ctx.provide('verifier', {
        answerKind: 'outcome',
        bounded: true,
        verify: ({ episode }) => (episode!.outcome!.right ? accepted() : rejected('other')),
      }),
    { provides: ['verifier'] },
  ),
  configure('run', { maxTokens: 4, prompts: 8, groupSize: 8 }),
]

test('a model learns to act on what only an observation tells it', async () => {
  // One that ignores the observation is right half of the time.
  expect(finalAccuracy(await trainToy([parity, configure('run', { steps: 100 })]))).toBeGreaterThan(0.8)
})

test("the learner scores the policy's tokens alone, as the sampler did", async () => {
  const seen: [sampled: number[], scored: number[]][] = []
  const spy = inline(
    'spy',
    (ctx) =>
      ctx.provide('loss', {
        prepare:
          () =>
          (sample, { logprobs }) => {
            seen.push([sample.logprobs, logprobs])
            return { value: 0, dLogprobs: logprobs.map(() => 0) }
          },
      }),
    { provides: ['loss'] },
  )
  await trainToy([parity, { id: 'loss', use: spy as never }, configure('run', { steps: 1 })])
  expect(seen).toHaveLength(64)
  for (const [sampled, scored] of seen) expect([...scored]).toEqual([0, 1].map((at) => expect.closeTo(sampled[at], 4)))
})

function project(...plugins: Entry[]): string {
  const folder = scratch()
  writeFileSync(join(folder, 'rlvr.config.json'), JSON.stringify({ plugins }))
  return folder
}

const short = ['run.prompts=2', 'run.groupSize=2', 'run.maxTokens=100']

test('the robot preset warms up, trains and resumes to the same bytes', async () => {
  const cwd = project('robot', tiny)
  const request = { steps: 2, set: short }
  expect(await tinyRun(cwd, { ...request, out: 'whole' })).toMatchObject({ steps: 4 })
  const [taught] = readLines(cwd, 'whole/rollouts/step-000001.jsonl')
  expect(taught).toMatchObject({ verdict: { verdict: 'accepted' }, outcome: { turns: 2, errors: 0 } })
  await tinyRun(cwd, { ...request, out: 'parts' }, (ctx, interrupt) =>
    ctx.on('commit', (_, { step }) => void (step === 3 && interrupt())),
  )
  await tinyRun(cwd, { ...request, out: 'parts', resume: true })
  expect(outcomeOf(join(cwd, 'parts'))).toEqual(outcomeOf(join(cwd, 'whole')))
})

test("check finds no fault in the robot's prompt or rewards", async () => {
  const plan = await loadPlan({ cwd: project('robot', tiny), set: short })
  const findings = await checkPlan(plan, { tokens: 3200, seconds: 600 })
  expect(findings.find(({ check }) => check === 'demonstration')!.message).toMatch(/pick \w+.*» holding/s)
  // A random model solves nothing, and rambles.
  const faults = findings.filter(
    ({ severity, check }) => severity !== 'info' && !['too-hard', 'length-cap'].includes(check),
  )
  expect(faults).toEqual([])
})

test("the tools preset's warm-up teaches a call and its answer", async () => {
  const cwd = project('tools', 'tools#warmUp', tiny, { id: 'eval', options: { tasks: 0 } })
  expect(await tinyRun(cwd, { steps: 1, out: 'run', set: short })).toMatchObject({ steps: 2 })
  const [{ turns, task, verdict }] = readLines(cwd, 'run/rollouts/step-000001.jsonl')
  expect([turns[0].observation, verdict.verdict]).toEqual([`<result>${task.reference}</result>`, 'accepted'])
  expect(readLines(cwd, 'run/metrics.jsonl')[0]).toMatchObject({ toolCalls: 1, toolErrors: 0 })
})

test("the guide's game trains, and its expert always wins", async () => {
  const cwd = scratch()
  const flags = [
    '--model',
    tinyModel,
    '--steps',
    '1',
    '--out',
    'run',
    '--set',
    'eval.tasks=2',
    '--set',
    'run.groupSize=2',
  ]
  const { code, stderr } = await rlvr(['train', join(root, 'docs/examples/guess.config.ts'), ...flags], { cwd })
  expect(code, stderr).toBe(0)
  expect(readLines(cwd, 'run/metrics.jsonl')[0].accuracy).toBe(1)
})
