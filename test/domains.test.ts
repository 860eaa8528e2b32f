// The multi-domain preset, on a tiny model and made-up rows.
import { join } from 'node:path'
import { loadPlan } from '@rlvr/cli'
import { episodesOf, type PluginContext, rollOut, type Task, withKernel } from '@rlvr/core'
import { scriptedSampler } from '@rlvr/core/testing'
import { checkPlan } from '@rlvr/plugin-check'
import { expect, test } from 'vitest'
import { rlvr } from './support/cli.js'
import { expectFiguresByDomain, medicalFiles, testsOf, writeRows } from './support/domains.js'
import { scratch } from './support/scratch.js'
import { outcomeOf, readJson, readLines, tinyModel, tinyRun } from './support/tiny-run.js'
import { inline } from './support/toy.js'

const DOMAINS = ['math', 'medqa', 'pubmedqa', 'robot', 'writing']
const tiny = [`model.name=${tinyModel}`, 'engine.rank=2', 'engine.threads=1']
const short = [...tiny, 'run.groupSize=2', 'run.maxTokens=48', 'eval.tasks=10']
const flags = (set: string[]): string[] => set.flatMap((one) => ['--set', one])

test('without its files, it says which it needs and how to give them', async () => {
  const { code, stderr } = await rlvr(['train', 'multi-domain'], { cwd: scratch() })
  expect(code).toBe(2)
  expect(stderr).toMatch(
    /needs MedQA.*--set medqa\.path=.*needs PubMedQA.*--set pubmedqa\.path=.*multi-domain#builtIn/s,
  )
})

test.for<[string, string[]]>([
  ['multi-domain', ['data']],
  ['multi-domain#builtIn', ['data']],
  ['multi-domain#adapt', ['math', 'robot', 'writing', 'mix', 'data']],
])('with --data, %s has the data sets %j', async ([config, ids]) => {
  const { stages } = await loadPlan({ config, data: 'rows.jsonl' })
  const datasets = stages.map(({ instances }) => instances.filter(({ plugin }) => plugin.provides?.includes('dataset')))
  expect(datasets.map((some) => some.map(({ id }) => id))).toEqual([ids, ids])
})

test("a mix's domain for a source that it lacks is refused", async () => {
  await expect(loadPlan({ config: 'multi-domain#builtIn', set: ['mix.domains.maths=math'] })).rejects.toThrow(
    /"maths".*Did you mean "math"/,
  )
})

test('each domain meets its own environment and verifier', async () => {
  const cwd = scratch()
  const plan = await loadPlan({ cwd, config: 'multi-domain', set: [...tiny, ...medicalFiles(cwd)] })
  await withKernel(plan, {}, async (kernel) => {
    const tasks = await (await kernel.get('dataset')).take(16)
    expect(DOMAINS.map((name) => tasks.filter(({ domain }) => domain === name).length)).toEqual([2, 1, 8, 3, 2])
    const [environment, grader, { tokenizer }] = [
      await kernel.get('environment'),
      await kernel.get('grader'),
      await kernel.get('model'),
    ]
    async function play(domain: string, reply?: (task: Task) => string) {
      const task = tasks.find((one) => one.domain === domain)!
      const sampler = scriptedSampler([reply?.(task) ?? ''], { tokenizer })
      const options = { groupSize: 1, seed: 0, temperature: 1, maxTokens: 300, demonstrate: !reply }
      const episode = episodesOf(await rollOut([task], { environment, sampler, tokenizer }, options))[0]!
      return { prompt: tokenizer.decode(episode.promptIds), ...(await grader.grade(task, episode)).verdict! }
    }
    const right = { verdict: 'accepted' }
    const asked = (text: string) => expect.stringContaining(text)
    expect(await Promise.all(DOMAINS.map((domain) => play(domain)))).toMatchObject([
      { ...right, prompt: asked('<answer>'), details: { stage: 'exact' } },
      { ...right, prompt: asked('D. Sleep\n\nAnswer with one letter.'), details: { mode: 'choice' } },
      { ...right, prompt: asked('work? Answer yes, no or maybe.'), details: { mode: 'yes-no' } },
      { ...right, prompt: asked('Scene:'), reason: 'goal-met' },
      { ...right, prompt: asked('Include "'), details: { mode: 'guidelines' } },
    ])
    // Only the math verifier reads a fraction, and only the choice verifier an option's text.
    expect(await play('math', ({ reference }) => `<answer>${reference}.0</answer>`)).toMatchObject(right)
    expect(await play('medqa', ({ fields }) => `<answer>${fields!.completion}</answer>`)).toMatchObject(right)
    for (const domain of DOMAINS)
      expect(await play(domain, () => '<answer>Done</answer>')).toMatchObject({ verdict: 'rejected' })
  })
})

test('a medical prompt is measured with the request that its environment adds', async () => {
  const cwd = scratch()
  const set = [...tiny, ...medicalFiles(cwd)]
  const lengthOf = async (more: string[]) =>
    withKernel(await loadPlan({ cwd, config: 'multi-domain', set: [...set, ...more] }), {}, async (kernel) => {
      const tasks = (await (await kernel.get('dataset')).take(480)).filter(({ domain }) => domain === 'medqa')
      const environment = await kernel.get('environment')
      const attempts = await Promise.all(tasks.map((task) => environment.reset(task, { seed: 0 })))
      return Math.max(...attempts.map(({ promptIds }) => promptIds.length))
    })
  const limit = (await lengthOf([])) - 1
  expect(await lengthOf([`medqa.maxPromptTokens=${limit}`])).toBe(limit)
})

test('a run reports every domain before and after each stage, and adapts to a new one', async () => {
  const cwd = scratch()
  const run = await rlvr(
    ['train', 'multi-domain', '--steps', '1', '--out', 'run', ...flags([...short, ...medicalFiles(cwd)])],
    { cwd },
  )
  expect(run.code, run.stderr).toBe(0)
  expect(run.stdout).toMatch(/tasks +before +after sft +after rl +paired gain +best constant/)
  for (const domain of DOMAINS)
    expect(run.stdout).toMatch(new RegExp(`${domain} +2( +[\\d.]+% \\([\\d.]+ to [\\d.]+\\)){3} +[+-]`))
  expect(readJson(cwd, 'run/summary.json').eval.after.domains.pubmedqa.constant.score).toBeGreaterThanOrEqual(0.5)
  const [taught, trained] = readLines(cwd, 'run/metrics.jsonl')
  expect(taught).toMatchObject(Object.fromEntries(DOMAINS.map((domain) => [`domain/${domain}/accuracy`, 1])))
  expect(trained).toMatchObject({ stage: 'rl', unscorable: 0, 'domain/math/episodes': 4, 'domain/medqa/spread': 0.1 })

  const rows = (from: number, length: number) =>
    Array.from({ length }, (_, at) => ({ question: `Colour ${from + at}?`, answer: 'red' }))
  const files = [`data.test=${writeRows(cwd, 'test.jsonl', rows(100, 5))}`, 'engine.adapter=run/adapter']
  const request = { config: 'multi-domain#adapt', data: writeRows(cwd, 'new.jsonl', rows(0, 32)), steps: 1, out: 'new' }
  const adapted = await tinyRun(cwd, { ...request, set: [...short, ...files] })
  expect(adapted).toMatchObject({ status: 'finished', said: expect.stringContaining('32 tasks to train on') })
  expect(Object.keys(readJson(cwd, 'new/summary.json').eval.after.domains)).toEqual(['math', 'new', 'robot', 'writing'])
  expect(readLines(cwd, 'new/metrics.jsonl')[0]).toMatchObject({ 'domain/new/episodes': 20, 'domain/new/accuracy': 1 })
  // It starts where the first run ended.
  const first = (file: string) =>
    readJson(cwd, file).replies.find(({ task }: { task: Task }) => task.domain === 'math').text
  const replies = [
    'new/evaluations/step-000000-stage1-before-test.json',
    'run/evaluations/step-000002-stage2-after-test.json',
  ]
  expect(first(replies[0]!)).toBe(first(replies[1]!))
})

test("each domain's figures are those of its own tasks", async () => {
  const cwd = scratch()
  // It answers "A" until it is trained, and then "yes". Each is right for some tasks of one domain.
  const script = ({ version }: { version: number }) => `<answer>${version === 0 ? 'A' : 'yes'}</answer>`
  const provide = (ctx: PluginContext) => ctx.provide('sampler', scriptedSampler(script, ctx.get('model')))
  const requires = ['model', { kind: 'sampler', id: 'engine' }]
  const extra = [inline('scripted', provide, { provides: ['sampler'], requires, lifetime: 'run' })]
  const set = [...short, ...medicalFiles(cwd), 'medqa.test=0.5', 'pubmedqa.test=0.5', 'eval.tasks=60']
  const run = await tinyRun(cwd, { config: 'multi-domain', steps: 1, out: 'run', set, extra })
  expect(run, run.reason).toMatchObject({ status: 'finished' })
  expectFiguresByDomain(join(cwd, 'run'), DOMAINS, 12)

  const [before, , after] = testsOf(join(cwd, 'run'))
  const share = (answer: string) => before.replies.filter(({ task }) => task.reference === answer).length / 12
  expect(share('A') * share('yes')).toBeGreaterThan(0)
  expect([before, after].map(({ domains }) => DOMAINS.map((name) => domains![name].strict))).toEqual([
    [0, share('A'), 0, 0, 0],
    [0, 0, share('yes'), 0, 0],
  ])
})

test('a run that is stopped in the RL stage resumes to the same bytes', async () => {
  const cwd = scratch()
  // A random model is never right, so the rewards that are to be normalised come from elsewhere.
  const set = [
    ...short,
    ...medicalFiles(cwd),
    'eval.tasks=5',
    'reward.parts.varied.type=diversity',
    'reward.parts.varied.ngram=1',
    'normalize.minSpread=0.001',
  ]
  const request = { config: 'multi-domain', steps: 2, set }
  expect(await tinyRun(cwd, { ...request, out: 'whole' })).toMatchObject({ steps: 4 })
  await tinyRun(cwd, { ...request, out: 'parts' }, (ctx, interrupt) =>
    ctx.on('commit', (_, { step }) => void (step === 3 && interrupt())),
  )
  await tinyRun(cwd, { ...request, out: 'parts', resume: true })
  expect(readLines(cwd, 'whole/metrics.jsonl')[3].updates).toBe(1)
  expect(outcomeOf(join(cwd, 'parts'))).toEqual(outcomeOf(join(cwd, 'whole')))
})

test('check finds no fault in the prompts, references or rewards', async () => {
  const cwd = scratch()
  const plan = await loadPlan({
    cwd,
    config: 'multi-domain',
    set: [...short, ...medicalFiles(cwd)],
  })
  const findings = await checkPlan(plan, { tokens: 1024, seconds: 20 })
  // A random model solves nothing, and rambles.
  const faults = findings.filter(
    ({ severity, check }) => severity !== 'info' && !['too-hard', 'length-cap'].includes(check),
  )
  expect(faults).toEqual([])
  expect(findings.map(({ check }) => check)).toContain('rewards')
})
