// Generated tasks, with a scripted model and the real environment, extractor and verifier.
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { type Entry, resolvePlan, withKernel } from '@rlvr/core'
import { byteTokenizer, scriptedSampler } from '@rlvr/core/testing'
import environment from '@rlvr/plugin-env-prompt'
import extract from '@rlvr/plugin-extract'
import generate, { direct, generateTasks } from '@rlvr/plugin-generate'
import reward from '@rlvr/plugin-reward'
import math, { verifyMath } from '@rlvr/plugin-verifier-math'
import text from '@rlvr/plugin-verifier-text'
import { expect, test } from 'vitest'
import { root } from '../scripts/workspace.js'
import { rlvr } from './support/cli.js'
import { scratch } from './support/scratch.js'
import { outcomeOf, readLines, tinyModel, tinyProject, tinyRun } from './support/tiny-run.js'
import { inline } from './support/toy.js'

type Solver = (prompt: string, index: number) => string

/** The model poses `lines` in turn, all in one round. */
function planOf(lines: string[], options: object = {}, more: Entry[] = [], solve: Solver = () => '?') {
  let next = 0
  const sampler = scriptedSampler(({ prompt, index }) =>
    prompt.includes('List many') ? ` ${lines[next++ % lines.length]}\nmore` : solve(prompt, index),
  )
  const model = inline(
    'model',
    (ctx) => {
      ctx.provide('model', { tokenizer: byteTokenizer } as never)
      ctx.provide('sampler', sampler)
    },
    { provides: ['model', 'sampler'] },
  )
  const own = { use: generate, options: { candidates: lines.length, samples: 0, patience: 1, ...options } }
  return resolvePlan({
    plugins: [
      model,
      { use: environment, id: 'environment' },
      { use: extract, id: 'extractor' },
      { use: math, id: 'verifier' },
      reward,
      own,
      more,
    ],
  })
}

/** What becomes of the last line. */
async function fateOf(lines: string[], options: object = {}, more: Entry[] = []): Promise<string> {
  const countsOf = async (some: string[]) =>
    withKernel(await planOf(some, options, more), {}, async (kernel) => {
      const generator = await kernel.get('generator')
      await generator.round()
      return generator.state.counts as Record<string, number>
    })
  const before = lines.length > 1 ? await countsOf(lines.slice(0, -1)) : {}
  return Object.entries(await countsOf(lines)).find(([fate, count]) => count > (before[fate] ?? 0))![0]
}

test.for([
  ['derivative', 'x^3 + 2x', 'kept'],
  ['derivative', '$f(x) = \\ln(x^2 + 1)$', 'kept'],
  ['derivative', 'y = sqrt(x) * cos(x)', 'kept'],
  ['derivative', 'Here are six more examples', 'malformed'],
  ['derivative', 'x + y', 'malformed'],
  ['derivative', 'exp(7)', 'malformed'],
  ['derivative', '', 'malformed'],
  ['derivative', 'x + '.repeat(20), 'malformed'],
  ['derivative', '3x^2 + 5x', 'duplicate'],
  ['derivative', 'x^2 + (', 'uncheckable'],
  ['derivative', 'x/0', 'uncheckable'],
  ['derivative', 'x + 8', 'trivial'],
  ['derivative', '5e^x', 'trivial'],
  ['antiderivative', '7x^6', 'kept'],
  ['factor', 'x^2 - 25', 'kept'],
  ['factor', 'x^2 + 7', 'trivial'],
  ['factor', '\\sin(x) + 1', 'uncheckable'],
  ['simplify', '8x + 3x', 'kept'],
  ['solve', '3x = 21', 'kept'],
  ['solve', 'x = 12', 'trivial'],
  ['solve', 'x^2 = -4', 'trivial'],
  ['solve', '\\cos(x) = x', 'uncheckable'],
  ['solve', '3x + 2', 'malformed'],
])('%s: %j is %s', async ([kind, line, fate]) => {
  expect(await fateOf([line!], { kinds: [kind] })).toBe(fate)
})

test.for([
  ['7x^2 + 1', '7 * x**2+1', 'duplicate'],
  ['7x^2 + \\sin(x)', 'sin(x) + 7x^{2}', 'duplicate'],
  ['7x^2 + 3', '3x^2 + 7', 'kept'],
  ['x^2 - 8x', '8x - x^2', 'kept'],
  ['2 * 3x^5', '23x^5', 'kept'],
])('after %j, %j is %s', async ([first, second, fate]) => {
  expect(await fateOf([first!, second!])).toBe(fate)
})

test('a held-out task is never posed, however it is worded', async () => {
  const task = { id: 'held', prompt: 'Differentiate it.', fields: { check: 'derivative', expression: '4 + x^{7}' } }
  // It comes late in a large file.
  const tasks = [...Array(5000).fill({ id: 'other', prompt: 'Other' }), task]
  const dataset = { size: 1, take: () => [], heldOut: (_: string, limit: number) => tasks.slice(0, limit) }
  const held = inline('held', (ctx) => ctx.provide('dataset', dataset), { provides: ['dataset'] })
  expect(await fateOf(['x^7 + 4'], { heldOut: 'held' }, [held])).toBe('duplicate')
  await withKernel(await planOf(['x'], { heldOut: 'held' }, [held]), {}, async (kernel) => {
    expect(await (await kernel.get('dataset')).heldOut('test', 9)).toEqual(tasks.slice(0, 9))
  })
})

/** Right in n − 2 of its tries at x^n. */
const solver: Solver = (prompt, index) => {
  const n = Number(/x\^(\d)/.exec(prompt)![1])
  return index < n - 2 ? `So it is $${n}x^${n - 1}$.` : '\\boxed{0}'
}

test('only tasks that the policy solves some of the time are kept, with an answer that passed', async () => {
  const lines = ['x^2', 'x^3', 'x^5', 'x^6']
  const { tasks, counts } = await generateTasks(await planOf(lines, { samples: 4 }, [], solver), { count: 2 })
  expect(counts).toMatchObject({ tooHard: 1, tooEasy: 1, kept: 2 })
  expect(tasks).toMatchObject([
    { prompt: 'Find the derivative of $x^3$ with respect to $x$.', reference: '3x^2', fields: { passRate: 0.25 } },
    { reference: '5x^4', domain: 'math', fields: { passRate: 0.75, expression: 'x^5' } },
  ])
  expect(verifyMath('x^2 + 2x^2', tasks[0]!).verdict).toBe('accepted')
  const strictly = await generateTasks(await planOf(lines, { samples: 4, lenient: false }, [], solver), { count: 2 })
  expect(strictly).toMatchObject({ tasks: [], counts: { tooHard: 4 }, fix: expect.stringContaining('minPassRate=0') })
})

test('the filters work as well where the model answers at once', async () => {
  const lines = ['x^2 = -4', 'x = 12', 'x = x', '3x = 21', '2x = 9']
  const parts = { id: 'reward', options: { parts: { accuracy: { type: 'verification' } } } }
  const plan = await planOf(
    lines,
    { kinds: ['solve'], samples: 2 },
    [parts, direct],
    (_, index) => ` x = ${7 + index}\nNext`,
  )
  const { counts } = await generateTasks(plan, { count: 1 })
  expect(counts).toMatchObject({ trivial: 2, uncheckable: 1, kept: 1, tooHard: 1 })
})

test('a recipe of your own works with another verifier', async () => {
  const topic = {
    ask: 'animals',
    examples: ['cat', 'dog'],
    prompt: 'Write a sentence with the word "{text}".',
    fields: { guidelines: { required: ['{text}'], words: { min: 4 } } },
  }
  const plan = await planOf(['Cat', 'owl', '$& mole', 'OWL'], { kinds: ['topic'], recipes: { topic } }, [
    { use: text, id: 'verifier' },
  ])
  const { tasks } = await generateTasks(plan, { count: 9 })
  expect(tasks.map(({ fields }) => fields!.guidelines)).toMatchObject([
    { required: ['owl'] },
    { required: ['$& mole'] },
  ])
})

test('a verifier that cannot check the kind is named before anything is posed', async () => {
  const plan = await planOf(['x^3'], {}, [{ use: text, id: 'verifier' }])
  await expect(generateTasks(plan, { count: 1 })).rejects.toThrow(/cannot check the example .* "derivative"/)
})

const own = (recipe: object) => ({ kinds: ['own'], recipes: { own: { ask: 'a', examples: ['b', 'c'], ...recipe } } })

test.for([
  [{ kinds: ['limit'] }, /no kind "limit"/],
  [{ recipes: { solve: { ask: 'a' } } }, /"solve" is not used/],
  [{ samples: 1 }, /no pass rate over 1 completions/],
  [own({}), /needs "ask", "examples" and "prompt"/],
  [own({ prompt: 'Go.' }), /must hold \{text\}/],
  [own({ prompt: '{text}', reference: '4' }), /gives the verifier nothing/],
  [own({ prompt: '{text}', reference: '{text}', pattern: '(' }), /"pattern" .* is broken/],
] as const)('the options %j are refused', async ([options, message]) => {
  await expect(planOf(['x'], options)).rejects.toThrow(message)
})

test('training repeats earlier tasks when no new ones come, and stops if there are none', async () => {
  const said: string[] = []
  const reporter = { message: ({ text }: { text: string }) => said.push(text), progress() {} }
  await withKernel(await planOf(['x^3', 'x^5']), { reporter }, async (kernel) => {
    const dataset = await kernel.get('dataset')
    const tasks = [...(await dataset.take(3)), ...(await dataset.take(3))]
    expect([tasks.length, new Set(tasks.map(({ id }) => id)).size]).toEqual([6, 2])
    expect(kernel.reported).toMatchObject({ 'generate/posed': 6, 'generate/kept': 2, 'generate/repeated': 3 })
  })
  expect(said).toEqual([expect.stringMatching(/reused.*temperature/)])
  const barren = withKernel(await planOf(['what']), {}, async (kernel) => (await kernel.get('dataset')).take(1))
  await expect(barren).rejects.toThrow(/no usable task.* 1 malformed/)
})

const poser = { use: `${join(root, 'test/fixtures/poser.mjs')}#poser`, id: 'poser' }
const posed = (options: object): Entry[] => [
  poser,
  { use: '@rlvr/plugin-generate', id: 'data', options: { poser: { model: 'poser', engine: 'poser' }, ...options } },
]

test('a second model poses tasks while a real one trains, and a resumed run poses the same', async () => {
  const say = { ask: 'numbers', examples: ['1', '2'], prompt: 'Say {text}.', reference: 'a', fields: { n: '{text}' } }
  const held = { use: '@rlvr/plugin-data', id: 'held', options: { path: 'tasks.jsonl', test: 0.02, validation: 0 } }
  const options = { kinds: ['say'], recipes: { say }, candidates: 8, samples: 6, heldOut: 'held' }
  const cwd = tinyProject(scratch(), [held, posed(options)])
  expect(await tinyRun(cwd, { out: 'whole', steps: 4 })).toMatchObject({ status: 'finished' })
  await tinyRun(cwd, { out: 'parts', steps: 4 }, (ctx, interrupt) =>
    ctx.on('commit', (_, { step }) => void (step === 2 && interrupt())),
  )
  await tinyRun(cwd, { out: 'parts', steps: 4, resume: true })
  expect(outcomeOf(join(cwd, 'parts'))).toEqual(outcomeOf(join(cwd, 'whole')))
  const tasks = [1, 2, 3, 4].flatMap((step) =>
    readLines(cwd, `whole/rollouts/step-00000${step}.jsonl`).map(({ task }) => task.id),
  )
  expect(new Set(tasks).size).toBe(12)
})

test('rlvr generate writes a file that --data reads, and overwrites nothing', async () => {
  const cwd = scratch()
  writeFileSync(join(cwd, 'rlvr.config.json'), JSON.stringify({ plugins: ['r1-zero', posed({ samples: 0 })] }))
  const args = ['generate', '--model', tinyModel, '--out', 'made/tasks.jsonl', '--count', '12', '--json']
  const made = await rlvr([...args, '--kinds', 'derivative,antiderivative', '--set', 'data.candidates=8'], { cwd })
  expect(made.lines(), made.stderr).toMatchObject([{ type: 'generated', tasks: 12, posed: 16 }])
  const shown = await rlvr(['data', 'show', 'made/tasks.jsonl', '--json'], { cwd })
  expect(new Set(shown.lines().map(({ fields }) => fields.check)), shown.stderr).toEqual(
    new Set(['derivative', 'antiderivative']),
  )
  const before = readFileSync(join(cwd, 'made/tasks.jsonl'), 'utf8')
  expect(await rlvr(args, { cwd })).toMatchObject({ code: 2, stderr: expect.stringContaining('another --out') })
  expect(readFileSync(join(cwd, 'made/tasks.jsonl'), 'utf8')).toBe(before)
})

test('a real model that poses nothing usable gets a cause and a fix, and leaves no file', async () => {
  const cwd = scratch()
  const { code, stderr } = await rlvr(
    ['generate', '--model', tinyModel, '--out', 'tasks.jsonl', '--set', 'data.patience=1'],
    { cwd },
  )
  expect([code, existsSync(join(cwd, 'tasks.jsonl'))]).toEqual([2, false])
  expect(stderr).toMatch(/Of 32 generated: 32 malformed.*stronger model/)
})
