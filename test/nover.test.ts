// NOVER in whole runs, on tiny models.
import { readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { type Entry, mapEpisodes, mean, type PluginContext } from '@rlvr/core'
import { readLoraState } from '@rlvr/core/engines'
import { expect, test } from 'vitest'
import { open } from '../plugins/reward-nover/test/support.js'
import { rlvr } from './support/cli.js'
import { tinyAdapter, tinyModel } from './support/models.js'
import { comparePerplexities } from './support/nover.js'
import { scratch } from './support/scratch.js'
import { outcomeOf, readJson, readLines, tinyRun } from './support/tiny-run.js'
import { shuffleRewards } from './support/toy.js'

const jsonl = (rows: object[]): string => rows.map((row) => `${JSON.stringify(row)}\n`).join('')
const numbers = Array.from({ length: 120 }, (_, at) => at)

function project(more: Entry[] = []): string {
  const cwd = scratch()
  writeFileSync(join(cwd, 'tasks.jsonl'), jsonl(numbers.map((at) => ({ prompt: `Say ${at}.`, reference: 'aa' }))))
  const plugins = [
    'nover',
    { id: 'model', options: { name: tinyModel() } },
    { id: 'engine', options: { rank: 2, threads: 1 } },
    { id: 'data', use: '@rlvr/plugin-data', options: { path: 'tasks.jsonl' } },
    { id: 'template', options: { example: false, instruction: '' } },
    { id: 'optimizer', options: { learningRate: 0.01 } },
    { id: 'eval', options: { tasks: 6, temperature: 1 } },
    { id: 'run', options: { steps: 6, prompts: 3, groupSize: 8, maxTokens: 3, temperature: 1 } },
    ...more,
  ]
  writeFileSync(join(cwd, 'rlvr.config.json'), JSON.stringify({ plugins }))
  return cwd
}

/** A random model never writes the tags, so they are closed for it, and all that it samples is reasoning. */
const closeTags = (ctx: PluginContext): void =>
  ctx.on('rollout', (groups) =>
    mapEpisodes(groups, (one) => ({ ...one, text: `${one.text}</think><answer></answer>` })),
  )

/** A metric's mean over the first five steps and over the last five, and every step's metrics. */
async function trend(name: string, reward: object, extra: Entry[] = []) {
  const cwd = project([{ id: 'reward', options: reward }])
  await tinyRun(cwd, { out: 'run', steps: 30, set: ['loss.kl=0', 'eval.tasks=0'], extra }, closeTags)
  const lines = readLines(cwd, 'run/metrics.jsonl')
  const values = lines.map((line) => line[name])
  return { first: mean(values.slice(0, 5)), last: mean(values.slice(-5)), lines }
}

test('perplexities match transformers and PEFT', (context) =>
  comparePerplexities(
    context,
    (['llama', 'qwen3'] as const).map((name) => ({
      model: tinyModel(name),
      adapter: tinyAdapter(name),
    })),
  ))

test("the rank reward lowers the reference's perplexity, beyond what shuffled ranks do", async () => {
  const reward = { proxy: { every: 0 }, weights: { efficiency: 0 } }
  const ranked = await trend('nover/perplexity', reward)
  const control = await trend('nover/perplexity', reward, [shuffleRewards])
  expect(ranked.last / ranked.first).toBeLessThan(0.85)
  // Noise alone moves it by up to 30% either way, so the fall must also beat the control's.
  expect(ranked.last / control.last).toBeLessThan(0.75)
})

test('steering makes a pattern frequent, unless it is shuffled, and logs its frequency and weight', async () => {
  const steering = { mark: { phrases: [...'!"#$%&()*+,-./'], weight: { 0: 2, 29: 1 } } }
  const reward = { weights: { rank: 0, efficiency: 0 }, steering }
  const { first, last, lines } = await trend('steering/mark', reward)
  const control = await trend('steering/mark', reward, [shuffleRewards])
  expect([lines[0], lines[29]].map((line) => line['steering/mark/weight'])).toEqual([2, 1])
  expect(last - first).toBeGreaterThan(0.4)
  expect(control.last - control.first).toBeLessThan(0.4)
})

test('the proxy is the moving average of the policy, and the KL reference follows it', async () => {
  const cwd = project([{ id: 'reward', options: { proxy: { every: 2, keep: 0.75 } } }])
  await tinyRun(cwd, { out: 'run', steps: 4, set: ['checkpoint.every=1', 'checkpoint.keep=9'] }, closeTags)
  const model = await (await open()).kernel.get('model')
  async function weights(step: number, name: string): Promise<number[]> {
    const folder = join(cwd, `run/checkpoints/step-00000${step}/learner`)
    const { tensors } = (await readLoraState(model, folder)).weights[name]!
    return Object.keys(tensors)
      .sort()
      .flatMap((key) => [...tensors[key]!.data])
  }
  for (const step of [2, 4]) {
    const [old, policy] = [await weights(step - 1, 'proxy'), await weights(step, 'policy')]
    expect(policy).not.toEqual(old)
    expect(await weights(step, 'proxy')).toEqual(old.map((value, at) => Math.fround(0.75 * value + 0.25 * policy[at]!)))
    expect(await weights(step, 'reference')).toEqual(await weights(step, 'proxy'))
  }
  expect(await weights(3, 'proxy')).toEqual(await weights(2, 'proxy'))
})

test('a run resumed between syncs, after a warm-up, matches an unbroken one', async () => {
  const steering = { count: { instruction: 'Count.', weight: { 0: 1, 6: 0 } } }
  const cwd = project([{ id: 'reward', options: { proxy: { every: 2, keep: 0.5 }, steering } }, 'nover#warmUp'])
  const sampled = (ctx: PluginContext) =>
    ctx.on('rollout', (groups, { stage }) =>
      stage === 0 ? groups : mapEpisodes(groups, (one) => ({ ...one, text: `${one.text}</think><answer></answer>` })),
    )
  await tinyRun(cwd, { out: 'whole' }, sampled)
  const broken = await tinyRun(cwd, { out: 'parts' }, (ctx, interrupt) => {
    sampled(ctx)
    ctx.on('commit', (_, { step }) => step === 13 && interrupt())
  })
  expect(broken).toMatchObject({ status: 'interrupted', steps: 13 })
  await tinyRun(cwd, { out: 'parts', resume: true }, sampled)
  expect(outcomeOf(join(cwd, 'parts'))).toEqual(outcomeOf(join(cwd, 'whole')))

  const lines = readLines(cwd, 'whole/metrics.jsonl')
  expect(lines[9]).toMatchObject({ stage: 'warm-up', 'reward/format': 1 })
  expect(lines[9]).not.toHaveProperty('steering/count/weight')
  expect(lines[9].loss).toBeLessThan(lines[0].loss)
  expect(lines[10].kl).toBeCloseTo(0, 9)
})

const small = [
  'run.maxTokens=4',
  'run.prompts=2',
  'run.groupSize=2',
  'engine.threads=1',
  'engine.rank=2',
  'eval.tasks=3',
]
const flags = ['--model', tinyModel(), ...small.flatMap((option) => ['--set', option])]

test.for<[string, (at: number) => object]>([
  ['Alpaca', (at) => ({ instruction: 'Double it.', input: `${at}`, output: `It is ${2 * at}.` })],
  [
    'ShareGPT',
    (at) => ({
      conversations: [
        { from: 'human', value: `Hi ${at}` },
        { from: 'gpt', value: 'Hello.' },
      ],
    }),
  ],
  ['multiple choice', (at) => ({ question: `Is ${at} odd?`, options: ['yes', 'no'], answer: at % 2 ? 'A' : 'B' })],
])('rlvr train nover takes %s rows, and reports measures in place of accuracy', async ([, row]) => {
  const cwd = scratch()
  writeFileSync(join(cwd, 'rows.jsonl'), jsonl(numbers.map(row)))
  const { code, stdout } = await rlvr(
    ['train', 'nover', '--data', 'rows.jsonl', '--steps', '1', '--out', 'run', ...flags],
    { cwd },
  )
  expect(code).toBe(0)
  expect(stdout).toMatch(/\n {2}formatRate +0\.0% .*\n {2}referenceNll +\d\.\d{3} \(/)
  expect(readJson(cwd, 'run/summary.json').eval.after).toMatchObject({
    n: 3,
    strict: null,
    lenient: null,
    metrics: { formatRate: 0, referenceNll: expect.any(Number), referenceNllGainHigh: expect.any(Number) },
  })
})

test('rlvr eval compares measures, which the base model takes whatever the adapter', async () => {
  const cwd = project()
  await tinyRun(cwd, { out: 'run' }, closeTags)
  const saved = readdirSync(join(cwd, 'run/evaluations')).map((name) => join('run/evaluations', name))
  const { metrics } = readJson(cwd, 'run/summary.json').eval.after
  const { measures } = (await rlvr(['eval', ...saved, '--json'], { cwd })).lines().at(-1)
  expect(measures.referenceNll).toMatchObject({
    n: 6,
    value: metrics.referenceNllGain,
    low: metrics.referenceNllGainLow,
  })
  expect(measures.bareNll.high).toBe(metrics.bareNllGainHigh)
  expect(
    (await rlvr(['eval', '--adapter', 'run/adapter', 'rlvr.config.json', '--json'], { cwd })).lines()[0].metrics
      .referenceNll,
  ).toBe(metrics.referenceNll)

  const { task, text, measures: stored } = readJson(cwd, saved[1]!).replies[0]
  const other = await open({ id: 'template', options: { example: false, instruction: '' } })
  const [again] = await (await other.kernel.get('meter')).measure([await other.groupOf([text], task)])
  expect(again!.referenceNll).toBeCloseTo(stored.referenceNll, 5)
})

test('a model that never meets the format is told of the warm-up', async () => {
  const { said } = await tinyRun(project(), { steps: 4, set: ['eval.tasks=0'] })
  expect(said.match(/nover#warmUp/g)).toHaveLength(1)
})

test('rows with no reference are refused with the cure', async () => {
  const cwd = scratch()
  writeFileSync(join(cwd, 'rows.jsonl'), jsonl(numbers.map((at) => ({ prompt: `Write story ${at}.` }))))
  const train = (...args: string[]) =>
    rlvr(['train', ...args, '--data', 'rows.jsonl', '--steps', '1', ...flags], { cwd })
  expect(await train('nover')).toMatchObject({ code: 2, stderr: expect.stringContaining('data.reference') })
  expect((await train('nover#inverse', '--set', 'template.rubric=It is vivid.')).code).toBe(0)
})

test.for(['nover', 'nover#inverse'])('rlvr check does not blame %s for leaving the answer unread', async (preset) => {
  const args = ['check', preset, '--data', 'tasks.jsonl', '--tokens', '64', '--json', ...flags]
  const findings = (await rlvr(args, { cwd: project() })).lines()
  expect(findings.filter(({ check }) => /paid|mismatch/.test(check))).toEqual([])
  expect(findings.find(({ check }) => check === 'rewards').details).toMatchObject({ empty: 0, echo: 0, wrong: 2 })
})

test('rlvr check does not blame it inside a reward of several parts either', async () => {
  const cwd = project()
  const parts = { nover: { type: 'reward', reward: 'reward' } }
  const plugins = ['nover', { use: '@rlvr/plugin-reward', id: 'sum', options: { parts } }]
  writeFileSync(join(cwd, 'sum.json'), JSON.stringify({ plugins }))
  const args = ['check', 'sum.json', '--data', 'tasks.jsonl', '--tokens', '64', '--json', ...flags]
  const findings = (await rlvr(args, { cwd })).lines()
  expect(findings.filter(({ check }) => /paid|mismatch/.test(check))).toEqual([])
  expect(findings.find(({ check }) => check === 'rewards').details).toMatchObject({ right: null, wrong: 2 })
})
