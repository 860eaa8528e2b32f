// Whole runs in int8. The engine's own tests have its arithmetic.
import { join } from 'node:path'
import { type Entry, loadModel, loadPlan, questionOf } from '@rlvr/cli'
import { configure } from '@rlvr/core'
import buffer from '@rlvr/plugin-buffer'
import { exportModel } from '@rlvr/plugin-export'
import { algorithm as ppo } from '@rlvr/preset-ppo'
import { Run } from '@rlvr/run'
import { expect, test } from 'vitest'
import { rlvr } from './support/cli.js'
import { scratch } from './support/scratch.js'
import { useEngine } from './support/shared-engine.js'
import { outcomeOf, readJson, readLines, tinyProject, tinyRun } from './support/tiny-run.js'
import { finalAccuracy, trainToy } from './support/toy.js'

const engine = useEngine({ rank: 8, precision: 'int8' })
const int8: Entry = { id: 'engine', options: { precision: 'int8' } }
const twice: Entry = { use: buffer, options: { epochs: 2, minibatches: 2 } }

test.for<[string, Entry]>([
  ['GRPO', configure('loss', { kl: 0.02 })],
  ['GSPO, whose ratios may move by only 0.0003', [configure('loss', { method: 'gspo' }), twice]],
  ['PPO', [ppo, configure('loss', { entropy: 0.001 })]],
])('%s learns the toy task', async ([, algorithm]) => {
  expect(finalAccuracy(await trainToy([engine(), algorithm, configure('run', { steps: 60 })]))).toBeGreaterThan(0.8)
})

test('a run that is stopped resumes byte for byte, and only in the precision that it had', async () => {
  const cwd = tinyProject(scratch(), [{ id: 'optimizer', options: { maxKl: 0.01 } }])
  const set = ['engine.precision=int8']
  await tinyRun(cwd, { out: 'whole', set })
  await tinyRun(cwd, { out: 'exact' })
  await tinyRun(cwd, { out: 'broken', set }, (ctx, interrupt) =>
    ctx.on('stepEnd', (_, { step }) => step === 3 && interrupt()),
  )
  expect((await tinyRun(cwd, { out: 'broken', resume: true })).reason).toMatch(/engine.precision/)
  expect(await tinyRun(cwd, { out: 'broken', resume: true, set })).toMatchObject({ status: 'finished' })
  const [whole, broken, exact] = ['whole', 'broken', 'exact'].map((run) => outcomeOf(join(cwd, run)))
  expect(broken).toEqual(whole)
  expect(whole.adapter).not.toEqual(exact.adapter)
})

test('the gap is 0 with the tape. Without it, it is logged, and the loss corrects for it', async () => {
  const cwd = tinyProject(scratch(), [int8, { id: 'run', options: { steps: 2 } }])
  async function first(out: string, ...set: string[]) {
    await tinyRun(cwd, { out, set })
    return readLines(cwd, out, 'metrics.jsonl')[0]
  }
  expect((await first('taped')).samplerGap).toBeLessThan(1e-5)
  // The learner's attention adds up in another order, which long rows show.
  const small = ['engine.memory=0.2', 'run.maxTokens=60']
  const [capped, plain] = [await first('capped', ...small), await first('plain', ...small, 'loss.importanceCap=0')]
  expect(capped.samplerGap).toBeGreaterThan(1e-5)
  expect(capped.gradNorm).not.toBe(plain.gradNorm)
})

test('what a run hands over is evaluated, used and exported in fp32, unless int8 is asked for', async () => {
  const cwd = tinyProject(scratch(), [int8, { id: 'eval', options: { temperature: 0, maxTokens: 12 } }])
  await rlvr(['train', '--out', 'run', '--set', 'run.maxTokens=12'], { cwd })
  const run = new Run(join(cwd, 'run'))
  const { replies } = run.evaluations('test').at(-1)!
  const textsOf = (answers: { text: string }[]) => answers.map(({ text }) => text)
  async function generated(...set: string[]) {
    const extractor = { extract: () => ({ answer: null }) }
    const model = await loadModel(run.folder, { set: ['engine.threads=1', ...set], extractor })
    const answers = await Promise.all(replies.map(({ task }) => model.generate(questionOf(task))))
    await model.close()
    return textsOf(answers)
  }
  async function evaluated(out: string, ...flags: string[]) {
    const { code, stderr } = await rlvr(['eval', 'run', '--out', out, ...flags], { cwd })
    expect([code, stderr.match(/^Warning.*precision.*/m)], stderr).toEqual([0, null])
    return textsOf(readJson(cwd, out).replies)
  }
  const [exact, rounded] = [await generated(), await generated('engine.precision=int8')]
  expect([await evaluated('exact.json'), rounded]).toEqual([exact, textsOf(replies)])
  expect(await evaluated('rounded.json', '--set', 'engine.precision=int8')).toEqual(rounded)
  expect(exact).not.toEqual(rounded)

  const out = join(cwd, 'merged')
  const { error } = await exportModel(await loadPlan({ cwd }), {
    adapter: join(run.folder, 'adapter'),
    out,
    merged: true,
  })
  expect([error < 1e-3, readJson(out, 'config.json').model_type]).toEqual([true, 'llama'])
})
