import { readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { loadPlan } from '@rlvr/cli'
import {
  accepted,
  configure,
  definePlugin,
  defineVerifier,
  type Entry,
  mapEpisodes,
  rejected,
  stage,
  unscorable,
  use,
} from '@rlvr/core'
import { byteTokenizer, type Script, scriptedSampler } from '@rlvr/core/testing'
import { checkPlan, type Finding } from '@rlvr/plugin-check'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { root } from '../scripts/workspace.js'
import { rlvr } from './support/cli.js'
import { scratch } from './support/scratch.js'
import { tinyProject } from './support/tiny-run.js'
import { inline } from './support/toy.js'
import { useServers, vllmEntry } from './support/vllm-run.js'

const sums = (change = (row, _at) => row) =>
  Array.from({ length: 200 }, (_, at) => change({ question: `What is ${at} + 1000?`, answer: String(at + 1000) }, at))

function save(rows: object[], folder = scratch()) {
  writeFileSync(join(folder, 'tasks.jsonl'), rows.map((row) => JSON.stringify(row)).join('\n'))
  return join(folder, 'tasks.jsonl')
}

/** Is right on a share of its tries, in the format of r1-zero unless told otherwise. */
const pupil =
  (
    skill = 0.5,
    write = (answer: number) => `I add the two numbers, digit by digit.</think><answer>${answer}</answer>`,
  ): Script =>
  ({ prompt, seed }) =>
    write(Number(/What is (\d+)/.exec(prompt)![1]) + ((seed % 1000) / 1000 < skill ? 1000 : 7))

async function check({
  script = pupil(),
  rows = sums(),
  entries = [] as Entry[],
  set = [] as string[],
  tokens = 12_288,
  seconds = undefined as number | undefined,
} = {}) {
  const sampler = scriptedSampler(script)
  const model = definePlugin({
    name: 'scripted',
    kernel: '*',
    lifetime: 'run',
    provides: ['model', 'sampler'],
    setup(ctx) {
      ctx.provide('model', { tokenizer: byteTokenizer } as never)
      ctx.provide('sampler', sampler)
    },
  })
  const removed = ['log', 'store', 'engine', 'loss', 'eval', 'checkpoint'].map((id) => ({ id, remove: true as const }))
  const plugins = ['r1-zero', removed, use(model, { id: 'model' }), configure('reward', { workers: 0 }), entries]
  const findings = await checkPlan(await loadPlan({ config: { plugins }, data: save(rows), set }), {
    tokens,
    seconds,
  })
  const faults = findings.filter(({ severity }) => severity !== 'info')
  expect(faults.filter(({ cure }) => !cure)).toEqual([])
  const named = Object.fromEntries(findings.map((finding) => [finding.check, finding])) as Record<string, Finding>
  return { ...named, faults: faults.map(({ check, severity }) => `${severity} ${check}`), sampler }
}

const format = (name: string) => [
  configure('extractor', { format: name, instruction: null }),
  configure('environment', { prefill: '' }),
  configure('reward', { parts: { format: { rubric: null } } }),
]
const part = (score: object) => [configure('reward', { parts: { bonus: score } })]

describe('a sound set-up raises no alarm', () => {
  test('and its measurements are reported', async () => {
    const found = await check()
    expect(found.faults).toEqual([])
    expect(found.prompt.message).toMatch(/What is \d+ \+ 1000\?\n\nReason between <think>/)
    expect(found.references.details).toEqual({ checked: 200, unreadable: 0, complete: true })
    expect(found.rewards.details).toMatchObject({ right: 2, wrong: 1, empty: 0 })
    expect(found.sample.details).toMatchObject({
      cutOff: 0,
      mixedRewards: expect.closeTo(1, 0.5),
      strict: expect.closeTo(0.5, 0.5),
    })
    expect(found.cost.details?.secondsPerStep).toBeGreaterThan(0)
  })

  test.each<[string, (answer: number) => string]>([
    ['boxed', (answer) => `So \\boxed{${answer}}.`],
    ['hashes', (answer) => `So.\n#### ${answer}`],
    ['line', (answer) => `So.\nAnswer: ${answer}`],
    ['number', (answer) => `So ${answer}.`],
  ])('in the format %s', async (name, write) => {
    expect((await check({ script: pupil(0.5, write), entries: format(name) })).faults).toEqual([])
  })

  test('with hard tasks, a few of which mention another format', async () => {
    const rows = sums((row, at) => (at % 20 ? row : { ...row, question: `${row.question} Is \\boxed{1} a box?` }))
    expect((await check({ script: pupil(0.15), rows })).faults).toEqual([])
  })

  test('with multiple choice, and with gated and diversity rewards', async () => {
    const rows = sums(({ question }, at) => ({
      question,
      options: { A: 'red', B: 'green', C: 'blue' },
      answer: 'ABC'[at % 3],
    }))
    const script: Script = ({ seed }) => `Hm.</think><answer>${'ABC'[seed % 3]}</answer>`
    const entries = [{ use: '@rlvr/plugin-verifier-text', id: 'verifier' }, part({ type: 'efficiency', weight: 0.2 })]
    expect((await check({ script, rows, entries })).faults).toEqual([])
  })
})

test('a length cap too short is caught, with a cap that cures it', async () => {
  const found = await check({ set: ['run.maxTokens=20'] })
  expect(found.faults).toEqual(['error length-cap'])
  const cure = /run.maxTokens=\d+/.exec(found['length-cap'].cure!)![0]
  expect((await check({ set: [cure] })).faults).toEqual([])
})

test.each<[string, object, RegExp]>([
  [
    'the instruction asks for the old format',
    { set: ['extractor.format=boxed', 'extractor.instruction=Close with </think>, and use <answer> tags.'] },
    /extractor.format=tags/,
  ],
  [
    'the instruction was changed alone',
    { set: ['extractor.instruction=Think, close with </think>, and use \\boxed{}.'] },
    /extractor.format=boxed/,
  ],
  [
    'the tasks ask for their own',
    { rows: sums((row) => ({ ...row, question: `${row.question} Answer after "####".` })) },
    /extractor.format=hashes/,
  ],
  ['the template drops the request', { set: ['environment.template={prompt}'] }, /environment.template/],
  ['the thinking is never closed', { set: ['extractor.instruction=Use <answer> tags.'] }, /environment.prefill/],
])('a prompt and an extractor disagree when %s', async (_, setUp, cure) => {
  expect((await check(setUp))['format-mismatch'].cure).toMatch(cure)
})

test("a cure names no option that the run's plugins lack", async () => {
  const entries = [{ use: '@rlvr/plugin-verifier-code#extractor', id: 'extractor' }]
  const found = await check({ entries, script: pupil(0.5, (answer) => `Hm.</think> It is ${answer}.`) })
  expect(found['format-ignored'].cure).toMatch(/^Show the format in environment.examples. With no config/)
})

test('a model that ignores the format is told from a task that is too hard', async () => {
  expect((await check({ script: pupil(0.5, (answer) => `Hm.</think> It is ${answer}.`) })).faults).toEqual([
    'warning format-ignored',
  ])
})

test.each<[string, (answer: number) => string]>([
  ['number', (answer) => `It is ${answer}.`],
  ['boxed', (answer) => `So \\boxed{${answer}}, in 2 steps.`],
  ['line', (answer) => `So.\nAnswer: ${answer}`],
])('the fix for an ignored format, to %s, leads to a sound config', async (name, write) => {
  const script = pupil(0.5, (answer) => `Hm.</think>\n${write(answer)}`)
  const set = [...(await check({ script }))['format-ignored'].cure!.matchAll(/--set (\S+)/g)].map(([, one]) => one)
  expect(set).toContain(`extractor.format=${name}`)
  const fixed = await check({ script: pupil(0.5, write), set })
  expect([fixed.faults, fixed.sample.details?.strict]).toEqual([[], expect.closeTo(0.5, 0.5)])
})

test.each<[string, Script, string]>([
  ['rambles past the cap', ['Let me think. '.repeat(400)], 'error length-cap'],
  ['never writes the format', ['No idea.'], 'warning format-ignored'],
])('the tasks are not blamed where the model %s', async (_, script, fault) => {
  const found = await check({ script, tokens: 30_000 })
  expect(found.faults.toSorted()).toEqual([fault, 'error prompt-not-followed'].sort())
  expect(found['prompt-not-followed'].cure).toMatch(/rlvr train --data \S+tasks.jsonl/)
})

test('the math verifier on JSON is blamed, and not the tasks', async () => {
  const rows = sums(({ question }) => ({ prompt: question, reference: { intent: 'Add', unit: 'none' } }))
  const found = await check({ rows })
  expect(found.faults).toEqual(['error json-as-text'])
  expect(found['json-as-text'].cure).toContain('rlvr train --data')
})

test('partial credit is not counted as being right, and is something to learn from', async () => {
  const close = defineVerifier({
    name: 'close',
    verify: ({ answer, task }) =>
      answer === task.reference ? accepted() : rejected('mismatch', { score: answer === '-1' ? 0.5 : 0 }),
  })
  const script: Script = ({ seed }) => `Hm.</think><answer>-${1 + (seed % 2)}</answer>`
  const found = await check({ script, entries: [use(close, { id: 'verifier' })] })
  expect(found.sample.details).toMatchObject({ strict: 0, mixedVerdicts: 0, mixedScores: expect.closeTo(1, 0.5) })
  expect(found.sample.message).toMatch(/and 0% both correct and incorrect.*\nWith partial credit/)
  expect(found.faults).toEqual([])
})

test('a slow machine finds the same, or under --seconds says that it could not tell', async () => {
  const quick = await check({ script: pupil(0) })
  let now = 0
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now)
  onTestFinished(() => clock.mockRestore())
  const script: Script = (turn) => {
    now += 5000
    return (pupil(0) as (given: typeof turn) => string)(turn)
  }
  const slow = await check({ script })
  expect([slow.faults, slow.sample]).toEqual([['error too-hard'], quick.sample])
  expect(slow['too-hard'].details).toEqual(quick['too-hard'].details)
  expect((await check({ script, seconds: 60 })).faults).toEqual(['warning incomplete'])
})

test.each([
  '\\frac{1}{',
  'N/A',
  '???',
  'The student should add the two numbers and then explain each of the steps to the class.',
])('the unreadable reference %s is caught, even in one row', async (answer) => {
  const found = await check({ rows: sums((row, at) => (at === 150 ? { ...row, answer } : row)) })
  expect(found.faults).toEqual(['warning unreadable-references'])
  expect(found['unreadable-references']).toMatchObject({
    message: expect.stringContaining('What is 150 +'),
    cure: expect.stringContaining('data.reference'),
  })
})

test('references that are all missing are an error, and bad rows a warning', async () => {
  expect((await check({ rows: sums(({ question }) => ({ prompt: question })) })).faults).toContain(
    'error unreadable-references',
  )
  const found = await check({ rows: sums((row, at) => (at === 4 ? { ...row, answer: '' } : row)) })
  expect([found.faults, found.data.message]).toEqual([['warning data'], expect.stringContaining('line 5')])
})

test('tasks far too hard or too easy are caught, though the format reward varies', async () => {
  const sloppy: Script = (turn) => (turn.seed % 2 ? pupil(0)(turn) : 'No idea.')
  expect((await check({ script: sloppy })).faults).toEqual(['error too-hard'])
  expect((await check({ script: pupil(1) })).faults).toEqual(['warning too-easy'])
})

test('groups of copies are caught', async () => {
  const stubborn: Script = (turn) => pupil()({ ...turn, seed: Number(/\d+/.exec(turn.prompt)![0]) % 2 ? 0 : 999 })
  expect((await check({ script: stubborn })).faults).toEqual(['warning tied-groups'])
})

const substring = defineVerifier({
  name: 'substring',
  verify: ({ answer, task }) => (answer.includes(task.reference!) ? accepted() : rejected('mismatch')),
})

test.each<[string, Entry[], string, RegExp]>([
  [
    'a part that pays emptiness',
    part({ score: ({ episode }) => (episode.text.trim() === '' ? 3 : 0) }),
    'error empty-paid',
    /reward.parts.bonus/,
  ],
  ['a part that pays anything', part({ score: () => 1 }), 'warning empty-paid', /reward.parts.bonus/],
  [
    'a length bonus with no gate',
    part({ score: ({ episode }) => 20 / episode.tokens.length }),
    'error empty-paid',
    /bonus.gate=accuracy/,
  ],
  ['an offset', [configure('reward', { parts: { format: { offset: 1 } } })], 'warning empty-paid', /parts.format/],
  ['a verifier of substrings', [use(substring, { id: 'verifier' })], 'error every-option-paid', /"verifier"/],
  [
    'a verifier that takes anything',
    [use(defineVerifier({ name: 'any', verify: () => accepted() }), { id: 'verifier' })],
    'error wrong-paid',
    /"verifier"/,
  ],
  [
    'no pay for accuracy',
    [configure('reward', { parts: { accuracy: { weight: 0 } } })],
    'error wrong-paid',
    /parts.accuracy/,
  ],
])('%s is caught', async (_, entries, fault, cure) => {
  const found = await check({ entries })
  expect(found.faults).toContain(fault)
  expect(found[fault.split(' ')[1]].cure).toMatch(cure)
})

describe('a plugin that only taps a hook counts, as it does in training', () => {
  const paying = (total: (episode) => number, manifest = {}) =>
    inline(
      'shaper',
      (ctx) =>
        ctx.on('reward', (groups) =>
          mapEpisodes(groups, (one) => ({ ...one, reward: one.reward && { ...one.reward, total: total(one) } })),
        ),
      manifest,
    )

  test.each([{}, { lifetime: 'run' }, { requires: ['model'] }])('in the rewards, with %j', async (manifest) => {
    const found = await check({ entries: [paying(({ reward }) => 5 - reward.total, manifest)] })
    expect(found.rewards.details).toMatchObject({ right: 3, wrong: 4, empty: 5 })
    expect(found.faults).toEqual(expect.arrayContaining(['error wrong-paid', 'error empty-paid']))
  })

  test('in the sample', async () => {
    const found = await check({ entries: [paying(() => 0)] })
    expect(found.sample.details).toMatchObject({ mixedRewards: 0 })
    expect(found.faults).toContain('warning tied-groups')
  })

  test('in the verdicts', async () => {
    const lax = inline('lax', (ctx) =>
      ctx.on('verification', (groups) => mapEpisodes(groups, (one) => ({ ...one, verdict: accepted() }))),
    )
    expect((await check({ entries: [lax] })).faults).toContain('error wrong-paid')
  })

  test('even if it reorders or drops episodes', async () => {
    const keeping = (keep: (episodes: never[]) => never[]) =>
      inline('picky', (ctx) =>
        ctx.on('reward', (groups) => groups.map(({ task, episodes }) => ({ task, episodes: keep(episodes) }))),
      )
    const found = await check({ entries: [keeping((episodes) => episodes.slice(1).reverse())] })
    expect([found.faults, found.rewards.details]).toMatchObject([[], { right: 2, wrong: 1 }])
    await expect(check({ entries: [keeping(() => [])] })).rejects.toThrow(/drops every completion/)
  })
})

test('a verifier that cannot run is blamed, and not the rows', async () => {
  const details = { failure: 'unavailable', problem: 'Install the checker.' }
  const down = defineVerifier({ name: 'down', verify: () => unscorable('no-checker', { details }) })
  expect((await check({ entries: [use(down, { id: 'verifier' })] }))['unreadable-references']).toMatchObject({
    message: expect.stringContaining('no-checker: Install the checker.'),
    cure: expect.stringContaining('The verifier cannot run'),
  })
})

test("a verifier that takes the question's own expression, or ignores a sign, is caught", async () => {
  const total = (text: string) => (text.match(/\d+/g) ?? []).reduce((sum, part) => sum + Number(part), 0)
  const verify = ({ answer, task }) =>
    /^[-\d +]+$/.test(answer) && total(answer) === total(task.reference) ? accepted() : rejected('mismatch')
  const { faults } = await check({ entries: [use(defineVerifier({ name: 'adding', verify }), { id: 'verifier' })] })
  expect(faults).toEqual(['error expression-paid', 'error negation-paid'])
})

test('the sample keeps to its budget of tokens, whatever the cap', async () => {
  const found = await check({ script: ['x'.repeat(5000)], set: ['run.maxTokens=3000'], tokens: 2000 })
  expect(
    found.sampler.requests.reduce((sum, { seeds, maxTokens }) => sum + seeds.length * maxTokens, 0),
  ).toBeLessThanOrEqual(2000)
  expect(found['length-cap']).toMatchObject({ severity: 'warning', cure: expect.stringContaining('--tokens') })
})

test('each stage is checked, and a supervised one shows what it teaches', async () => {
  const found = await check({ script: pupil(0), entries: [stage('warm-up', ['@rlvr/plugin-sft']), stage('rl', [])] })
  expect(found.demonstration).toMatchObject({
    stage: 'warm-up',
    message: expect.stringMatching(/<answer>\d+<\/answer>/),
  })
  expect(found.sample).toMatchObject({ stage: 'rl', message: expect.stringContaining('before its supervised warm-up') })
  expect(found.faults).toEqual([])
  const unwarmed = await check({ script: pupil(0), entries: [stage('first', []), stage('rl', [])] })
  expect(unwarmed['too-hard']).toMatchObject({ stage: 'rl', severity: 'warning' })
})

describe("training's own handlers of those hooks do not stop it", () => {
  const serve = useServers()
  const checksOf = async (cwd: string) =>
    (await checkPlan(await loadPlan({ cwd }), { tokens: 200 })).map(({ check }) => check)

  test("such as vLLM's guard against stale weights", async () => {
    const cwd = tinyProject(scratch(), [vllmEntry([await serve()], { folder: scratch() })])
    expect(await checksOf(cwd)).toEqual(expect.arrayContaining(['rewards', 'sample']))
  })

  test("such as PPO's KL penalty", async () => {
    expect(await checksOf(tinyProject(scratch(), [], 'ppo'))).toEqual(expect.arrayContaining(['rewards', 'sample']))
  })
})

test('the command checks a real model, writes nothing, and fails only under --strict', async () => {
  const cwd = scratch()
  const args = [
    'check',
    'r1-zero',
    '--model',
    join(root, 'test/fixtures/models/llama'),
    '--data',
    save(sums(), cwd),
    '--tokens',
    '1200',
    '--set',
    'run.maxTokens=4',
    '--set',
    'trackers.tensorboard=true',
  ]
  const [plain, strict] = await Promise.all([rlvr([...args, '--json'], { cwd }), rlvr([...args, '--strict'], { cwd })])
  expect([plain.code, strict.code]).toEqual([0, 1])
  expect(plain.lines().map(({ check }) => check)).toEqual(
    expect.arrayContaining(['prompt', 'cost', 'length-cap', 'prompt-not-followed']),
  )
  expect(plain.lines().find(({ check }) => check === 'cost').details.memoryBytes).toBeGreaterThan(5e7)
  expect(strict.stdout).toMatch(/ERROR: length-cap\n.*\n {2}Fix: Set run.maxTokens=/)
  expect(readdirSync(cwd)).toEqual(['tasks.jsonl'])
})

test('an environment that throws is named, and not taken for a wrong format', async () => {
  const reset = () => ({ promptIds: [1], step: () => Promise.reject(new Error('no such room')) })
  const broken = inline('broken', (ctx) => ctx.provide('environment', { reset }), { provides: ['environment'] })
  const found = await check({
    script: ['a'],
    entries: [{ id: 'environment', use: broken as never }],
    set: ['run.retrySeconds=0'],
  })
  expect(found.faults).toContain('error environment-failing')
  expect(found.faults.join()).not.toMatch(/format-ignored|too-hard/)
  expect(found['environment-failing'].message).toContain('no such room')
})
