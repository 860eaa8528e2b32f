// A run with nothing to learn from stops early, with its cause and a fix. Other runs go on.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { accepted, configure, defineVerifier, type Entry, rejected, remove, stage, unscorable, use } from '@rlvr/core'
import { describe, expect, test } from 'vitest'
import { rlvr } from './support/cli.js'
import { type Problem, pupil } from './support/pupil.js'
import { scratch } from './support/scratch.js'
import { readLines, tinyModel, tinyProject, tinyRun } from './support/tiny-run.js'
import { inline } from './support/toy.js'

type Write = (problem: Problem) => string

const tagged = (answer: unknown) => `Hm.</think><answer>${answer}</answer>`
const right: Write = ({ a, b }) => tagged(a + b)
/** Never right, with a format bonus that varies. */
const wrong: Write = ({ random }) => (random.next() < 0.8 ? tagged(-random.int(1, 2)) : 'Hm.</think>')

function project(reference: (at: number) => unknown = (at) => at + 1) {
  const cwd = scratch()
  const rows = Array.from({ length: 200 }, (_, at) => ({ prompt: `What is ${at} + 1?`, reference: reference(at) }))
  writeFileSync(join(cwd, 'my sums.jsonl'), rows.map((row) => JSON.stringify(row)).join('\n'))
  return cwd
}

async function run(write: Write, { cwd = project(), entries = [] as Entry[], ...request } = {}) {
  const plugins = [
    'r1-zero',
    pupil({ logits: [[0]], write: (_, problem) => write(problem) }),
    configure('reward', { workers: 0 }),
    configure('eval', { tasks: 4 }),
    configure('store', { klShare: 0 }),
    configure('run', { steps: 12, maxTokens: 64 }),
    entries,
  ]
  let [made, evaluations] = [0, 0]
  const outcome = await tinyRun(cwd, { config: { plugins }, data: 'my sums.jsonl', out: 'run', ...request }, (ctx) => {
    ctx.on('stepEnd', ({ step }) => (made = step))
    ctx.on('evaluation', () => evaluations++)
  })
  return { ...outcome, made, evaluations, cwd }
}

const verifier = (verify) =>
  use(defineVerifier({ name: 'own', answerKind: 'math', bounded: true, verify }), { id: 'verifier' })
const json = (at: number) => ({ intent: 'Add', count: at })

describe('a run stops', () => {
  test.each<[string, Write, RegExp]>([
    ['wrong', wrong, /the verifier rejects them/],
    ['cut off', () => 'So '.repeat(99), /64 of 64 completions were truncated/],
    [
      'not in the format',
      ({ a, b }) => `</think>It is ${a + b}.`,
      /never wrote .*<answer>.* 64 of those had the correct/,
    ],
  ])('after three steps whose completions are %s', async (_, write, cause) => {
    const { status, made, reason } = await run(write)
    expect([status, made]).toEqual(['thrown', 3])
    expect(reason).toContain('0 of 192 completions in 3 steps were correct')
    expect(reason).toMatch(cause)
    expect(reason).toContain("\n  rlvr train --data 'my sums.jsonl'\n")
  })

  test.each([
    [200, 3],
    [70, 9],
  ])('though one completion in %i is right by luck', async (period, steps) => {
    let drawn = 0
    const lucky: Write = (problem) => (++drawn % period === 20 ? right : wrong)(problem)
    expect(await run(lucky)).toMatchObject({
      status: 'thrown',
      made: steps,
      reason: expect.stringMatching(/: [1-9] of/),
    })
  })

  test.each([
    ['are JSON', json, 'the references are JSON'],
    ['are JSON with words', () => ({ intent: 'Add', unit: 'none' }), 'the references are JSON'],
    ['cannot be read', () => '\\frac{1}{', 'cannot score'],
  ])('before its first evaluation, where the references of a math verifier %s', async (_, reference, cause) => {
    const { status, made, evaluations, reason } = await run(right, { cwd: project(reference) })
    expect([status, made, evaluations]).toEqual(['thrown', 0, 0])
    expect(reason).toContain(cause)
  })

  test('before its first evaluation, and without blaming the references, where the verifier cannot run', async () => {
    const details = { failure: 'unavailable', problem: 'Install the checker.' }
    const { made, evaluations, reason } = await run(right, {
      entries: [verifier(() => unscorable('down', { details }))],
    })
    expect([made, evaluations]).toEqual([0, 0])
    expect(reason).toMatch(/The verifier cannot run: down: Install the checker.\nFix: Install or start/)
  })

  test('and names a verifier that rejects even the references', async () => {
    const { made, reason } = await run(right, { entries: [verifier(() => rejected('never'))] })
    expect(made).toBe(3)
    expect(reason).toMatch(/rejects the reference of each.*add --verifier/s)
  })

  test("under another plugin's reward, if that ranks nothing", async () => {
    const flat = inline(
      'flat',
      (ctx) =>
        ctx.provide('reward', {
          score: ({ episodes }) => episodes.map(() => ({ total: 0, parts: {}, confidence: 1 })),
        }),
      { provides: ['reward'] },
    )
    const { made, reason } = await run(wrong, { entries: [{ id: 'reward', use: flat as never }] })
    expect([made, reason]).toEqual([3, expect.stringContaining('--set grader.patience=0')])
  })

  test('at the same step after a resume, and goes on once it is told to', async () => {
    const { cwd, status } = await run(wrong, { steps: 2 })
    expect(status).toBe('finished')
    expect(await run(wrong, { cwd, resume: true })).toMatchObject({ status: 'thrown', made: 3 })
    const told = await run(wrong, { cwd, resume: true, set: ['reward.patience=0'] })
    expect([told.status, told.made, told.said]).toEqual([
      'finished',
      12,
      expect.stringContaining('checkpoint of step 3'),
    ])
  })

  test('only its stage, where an earlier one has trained', async () => {
    const entries = [stage('first', [configure('run', { steps: 2 })]), stage('second', [])]
    const { status, made, reason, said, cwd } = await run(wrong, { entries })
    expect([status, made, reason]).toEqual(['finished', 5, 'too few completions were correct to learn from'])
    expect(said).toContain('rlvr train --data')
    expect(await run(wrong, { cwd, entries, resume: true, set: ['reward.patience=0'] })).toMatchObject({ made: 14 })
  })

  test('without advising a recipe to a run that is one', async () => {
    const entries = [{ preset: 'recipe', plugins: [configure('run', { maxTokens: 8 })] }]
    const { reason } = await run(right, { entries })
    expect(reason).toContain('--set run.maxTokens=32')
    expect(reason).not.toContain('rlvr train --data')
  })

  test('with flags that work, where the tasks come from no file', async () => {
    const tasks = Array.from({ length: 8 }, (_, at) => ({
      id: `${at}`,
      prompt: `What is ${at} + 1?`,
      reference: `${at + 1}`,
    }))
    const own = inline('own', (ctx) => ctx.provide('dataset', { take: () => tasks, heldOut: () => [] }), {
      provides: ['dataset'],
    })
    const setUp = { entries: [{ id: 'data', use: own as never }], data: undefined }
    const write: Write = ({ a, b }) => `Answer: ${a + b}`
    const { reason } = await run(write, setUp)
    const set = [...reason!.split('To train anyway')[0].matchAll(/--set (\S+)/g)].map(([, one]) => one)
    const { cwd } = await run(write, { ...setUp, set })
    expect(readLines(cwd, 'run/metrics.jsonl').at(-1)).toMatchObject({ step: 12, accuracy: 1, 'reward/format': 1 })
  })

  test('the command exits with 2, and its fix keeps the model and the mapping and leaves the config behind', async () => {
    const cwd = project(json)
    writeFileSync(join(cwd, 'rlvr.config.json'), '{ "plugins": ["r1-zero"] }')
    const flags = ['--model', tinyModel, '--set', 'data.prompt=Q: {prompt}']
    const { code, stderr } = await rlvr(['train', '--data', 'my sums.jsonl', ...flags], { cwd })
    expect(code).toBe(2)
    expect(stderr).toMatch(
      /cd recipe && rlvr train --data '..\/my sums.jsonl' --set 'data.prompt=Q: \{prompt\}' --model \S+llama\n/,
    )
  })
})

describe('a run goes on', () => {
  const partly = verifier(({ answer }) => rejected('close', { score: answer === '-1' ? 0.5 : 0 }))
  const puzzles = verifier(({ answer, task }) =>
    Number(answer) === JSON.parse(task.reference).count + 1 ? accepted() : rejected('no'),
  )
  const ownReward = configure('reward', { parts: { accuracy: null, near: ({ answer }) => Number(answer === '-1') } })

  test.each<[string, Write, object]>([
    ['with 5% correct', (problem) => (problem.random.next() < 0.05 ? right : wrong)(problem), {}],
    ['where partial credit differs', wrong, { entries: [partly] }],
    ['where the references are puzzles', right, { entries: [puzzles], cwd: json }],
    ['where a function is the reward', wrong, { entries: [ownReward] }],
    [
      'without a verifier',
      wrong,
      { entries: [remove('verifier'), configure('reward', { parts: { accuracy: null } })] },
    ],
    ['when it is told to', wrong, { set: ['reward.patience=0'], cwd: json }],
  ])('%s', async (_, write, { cwd: reference, ...setUp }: { cwd?: typeof json }) => {
    expect(await run(write, { ...setUp, cwd: project(reference) })).toMatchObject({ status: 'finished', made: 12 })
  })

  test('while it is supervised, whatever the verifier makes of the references', async () => {
    const plugins = [
      'r1-zero',
      '@rlvr/plugin-sft',
      configure('eval', { tasks: 0 }),
      configure('run', { steps: 7, prompts: 20 }),
      configure('extractor', { instruction: '' }),
    ]
    const request = { config: { plugins }, model: tinyModel, data: 'my sums.jsonl' }
    expect(await tinyRun(project(json), request)).toMatchObject({ status: 'finished', steps: 7 })
  })

  test('to the end of a short trial, which gets a warning and figures that show the bonus', async () => {
    const { status, made, said, cwd } = await run(wrong, { steps: 6 })
    expect([status, made]).toEqual(['finished', 6])
    expect(said).toContain('0 of 384 completions in 6 steps were correct')
    const [{ usefulGroups, signalGroups }] = readLines(cwd, 'run/metrics.jsonl')
    expect([usefulGroups > 0.5, signalGroups]).toEqual([true, 0])
  })
})

test('a verifier that always throws ends the command with its message and no stack', async () => {
  const cwd = tinyProject(scratch(), [
    { id: 'verifier', use: './broken.mjs' },
    { id: 'eval', remove: true },
    { id: 'run', options: { prompts: 8, retrySeconds: 0 } },
  ])
  const verify = `verify() { throw new Error('out of order') }`
  const code = `import { defineVerifier } from 'rlvr'\nexport default defineVerifier({ name: 'broken', bounded: true, ${verify} })`
  writeFileSync(join(cwd, 'broken.mjs'), code)
  const run = await rlvr(['train'], { cwd })
  expect([run.code, run.stderr]).toEqual([1, expect.stringMatching(/^Error: .*out of order/m)])
  expect(run.stderr).not.toMatch(/^\s+at /m)
})
