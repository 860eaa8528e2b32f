// A trained model is asked as it was in training, and its answers are read as they were, with nothing but its run folder.
import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { type Entry, type Input, type LoadOptions, loadModel, questionOf, type Task, train } from '@rlvr/cli'
import { Run } from '@rlvr/run'
import { describe, expect, test, vi } from 'vitest'
import { rlvr } from './support/cli.js'
import { type TinyModel, tinyModel } from './support/models.js'
import { scratch } from './support/scratch.js'
import { restore, stored } from './support/stored-runs.js'

interface Setup {
  preset?: string
  model?: TinyModel
  row?: (at: number) => object
  entries?: Entry[]
  files?: Record<string, string | Buffer>
}

const sum = (at: number) => ({ prompt: `Add ${at} and 1.`, reference: `${at + 1}` })
const asked = (options: object): Entry[] => [{ id: 'environment', options: { ...options } }]

/** Trains for a step, and then takes away all but the run. */
async function trained({ preset = 'r1-zero', model, row = sum, entries = [], files = {} }: Setup) {
  const cwd = scratch()
  const rows = Array.from({ length: 60 }, (_, at) => `${JSON.stringify(row(at))}\n`).join('')
  const own = { 'tasks.jsonl': rows, ...files }
  for (const [name, text] of Object.entries(own)) writeFileSync(join(cwd, name), text)
  const plugins: Entry[] = [
    preset,
    { id: 'log', remove: true },
    { id: 'model', options: { name: tinyModel(model) } },
    { id: 'engine', options: { threads: 1, adapter: join(tinyModel(model), 'adapter') } },
    { id: 'data', use: '@rlvr/plugin-data', options: { path: 'tasks.jsonl', test: 0.15 } },
    { id: 'eval', options: { tasks: 6, before: false, maxTokens: 10 } },
    { id: 'run', options: { steps: 1, prompts: 2, groupSize: 2, maxTokens: 4 } },
    ...entries,
  ]
  await train({ cwd, config: { plugins }, out: 'run' }, { reporter: { message() {}, progress() {} } })
  for (const name of Object.keys(own)) rmSync(join(cwd, name))
  return new Run(join(cwd, 'run'))
}

async function load(folder: string, options: LoadOptions = {}) {
  const warnings: string[] = []
  const reporter = { message: ({ text }: { text: string }) => warnings.push(text), progress() {} }
  const model = await loadModel(folder, { set: ['engine.threads=1'], ...options }, { reporter })
  return { model, warnings }
}

/** The prompts are as long as training's, and the completions and answers are evaluation's. */
async function agrees(run: Run, inputOf: (task: Task) => Input = questionOf, options?: LoadOptions) {
  const { model, warnings } = await load(run.folder, options)
  const isChosen = ({ task }: { task: Task }) => !options?.domain || task.domain === options.domain
  const replies = run.evaluations('test').at(-1)!.replies.filter(isChosen)
  const ours = await Promise.all(replies.map(({ task }) => model.generate(inputOf(task))))
  expect(ours.length).toBeGreaterThan(1)
  expect(ours).toMatchObject(replies.map(({ text, tokens }) => ({ text, usage: { completionTokens: tokens } })))
  for await (const { task, promptIds } of run.rollouts(run.rolloutSteps().at(-1)!)) {
    if (isChosen({ task })) expect((await model.generate(inputOf(task))).usage.promptTokens).toBe(promptIds.length)
  }
  await model.close()
  return { warnings, usage: model.usage, answers: [ours, replies].map((all) => all.map(({ answer }) => answer)) }
}

const WRAPPER = `import { createDialogue } from 'rlvr'
export default { name: 'mine', kernel: '^1.0.0', provides: ['environment'], requires: ['model'], setup(ctx) {
  const dialogue = createDialogue(ctx.get('model').tokenizer, { chat: false, labels: { user: 'Q:', assistant: 'A:' } })
  const open = (task) => dialogue.open([{ role: 'user', content: \`<<\${task.prompt}>>\` }], 'So')
  ctx.provide('environment', { reset: (task) => ({ ...open(task), step: () => ({ done: true }) }) })
} }`

const setups: Record<string, Setup> = {
  'a prefill': {},
  'a system message, an example and a stop string': {
    entries: asked({ system: 'Be {brief}. {instruction}', examples: [{ prompt: 'One?', reply: '1' }], stop: ['e'] }),
  },
  'no chat template': { model: 'gpt2' },
  "NOVER's example": { preset: 'nover' },
  'a question that the instruction holds too': {
    row: (at) => ({ prompt: 'aeinrstu'[at % 8].repeat(1 + (at >> 3)), reference: '1' }),
  },
  "the rows' own system message": {
    row: (at) => ({
      messages: [
        { role: 'system', content: 'You add.' },
        { role: 'user', content: `${at} + 1` },
      ],
      answer: `${at + 1}`,
    }),
  },
  'a context that all rows share': { row: (at) => ({ ...sum(at), context: 'Base ten.' }) },
  'many small domains': { row: (at) => ({ ...sum(at), context: 'Base ten.', domain: `d${at % 40}` }) },
}

describe('a bare question gets the prompt of training', () => {
  test.for(Object.keys(setups))('with %s', async (name) => {
    const run = await trained(setups[name])
    const { warnings, answers, usage } = await agrees(run)
    expect(warnings).toEqual([])
    if (name !== "NOVER's example") expect(answers[0]).toEqual(answers[1])
    // A run from before prompts were stored gives the same.
    rmSync(join(run.folder, 'prompts'), { recursive: true })
    expect((await agrees(run)).usage.prompt).toEqual(usage.prompt)
  })

  test("with an environment and a verifier of the user's, which are gone", async () => {
    const verifier = `export default { name: 'any', kernel: '^1.0.0', provides: ['verifier'], setup: (ctx) =>
      ctx.provide('verifier', { bounded: true, answerKind: 'reply', verify: () => ({ verdict: 'accepted' }) }) }`
    const entries = [
      { id: 'environment', use: './env.mjs' },
      { id: 'verifier', use: './any.mjs' },
      { id: 'extractor', options: { format: 'whole' } },
    ]
    const { usage, answers } = await agrees(
      await trained({ entries, files: { 'env.mjs': WRAPPER, 'any.mjs': verifier } }),
    )
    expect(usage).toMatchObject({ prompt: { template: '<<{prompt}>>', prefill: 'So' }, answerKind: 'reply' })
    expect(answers[0]).toEqual(answers[1])
  })

  test('with the tables of a database that is gone', async () => {
    const run = await trained({
      files: { 'shop.db': readFileSync(new URL('../plugins/verifier-sql/test/fixtures/logged.db', import.meta.url)) },
      row: (at) => ({ question: `Which are below ${at}?`, query: `SELECT n FROM t WHERE n < ${at + 2}` }),
      entries: [
        { id: 'verifier', use: '@rlvr/plugin-verifier-sql', options: { database: 'shop.db' } },
        ...asked({ system: '{schema}' }),
      ],
    })
    expect((await agrees(run)).usage.prompt?.messages).toEqual([{ role: 'system', content: 't(n)' }])
  })
})

test("a row's own context is no part of the prompt, and goes where it went", async () => {
  const run = await trained({
    row: (at) => ({ ...sum(at), context: `Private ${at}.` }),
    entries: asked({ template: 'Text: {context}\nTask: {prompt}\n{instruction}' }),
  })
  await agrees(run, (task) => ({ prompt: questionOf(task), context: task.context }))
  expect(readFileSync(run.paths.promptsOf('train'), 'utf8')).not.toContain('Private')
})

test('a domain with a prompt of its own is chosen by name', async () => {
  const row = (at: number) => ({ ...sum(at), domain: at % 3 ? 'math' : 'exam' })
  const run = await trained({
    row,
    entries: [
      { id: 'plain', use: '@rlvr/plugin-env-prompt' },
      { id: 'exam', use: '@rlvr/plugin-env-prompt', options: { system: 'An exam.' } },
      {
        id: 'environment',
        use: '@rlvr/plugin-env-prompt#route',
        options: { domains: { exam: 'exam' }, fallback: 'plain' },
      },
      { id: 'eval', options: { tasks: 9 } },
    ],
  })
  const [usual, own] = run.usages('train')!
  expect([usual.domain, own.prompt?.messages.length]).toEqual([undefined, own.domain === 'exam' ? 1 : 0])
  await agrees(run, questionOf, { domain: own.domain })
  const { model, warnings } = await load(run.folder)
  await model.close()
  expect(warnings).toEqual([expect.stringContaining(`--domain chooses: ${own.domain}`)])
  await expect(load(run.folder, { domain: 'exan' })).rejects.toThrow(/"exan" has no prompt of its own/)
})

test("each stage's weights get that stage's prompt", async () => {
  const stage = (name: string): Entry => ({ stage: name, plugins: asked({ system: name }) })
  const run = await trained({
    entries: [stage('first'), stage('second'), { id: 'checkpoint', options: { every: 1, keep: 2 } }],
  })
  for (const [checkpoint, content] of [
    ['first', 'first'],
    ['1', 'first'],
    [undefined, 'second'],
  ]) {
    const { model } = await load(run.folder, { checkpoint })
    await model.close()
    expect(model.usage.prompt?.messages).toEqual([{ role: 'system', content }])
  }
})

test('a secret in the prompt is not stored', async () => {
  vi.stubEnv('SHOP_API_KEY', 'sk-0123456789abcdef')
  const run = await trained({ entries: asked({ system: 'Use sk-0123456789abcdef.' }) })
  vi.unstubAllEnvs()
  expect(run.usages('train')?.[0].prompt?.messages[0].content).toBe('Use [secret].')
})

test('a stored prompt that has lost its place for the question is refused', async () => {
  const run = await trained({})
  const file = run.paths.promptsOf('train')
  writeFileSync(file, readFileSync(file, 'utf8').replace('{prompt}', '{question}'))
  await expect(load(run.folder)).rejects.toThrow(/prompts.train\.json.*damaged/)
})

test('neither a run folder nor an export can choose the code that reads its answers', async () => {
  const run = await trained({})
  const trap = join(run.folder, 'trap.mjs')
  writeFileSync(trap, 'globalThis.isTrapped = true')
  const usages = [{ extractor: { plugin: trap, options: {} } }]
  writeFileSync(run.paths.promptsOf('train'), JSON.stringify({ format: 1, usages }))
  await (await load(run.folder)).model.close()
  const adapter = join(run.folder, 'adapter')
  writeFileSync(join(adapter, 'rlvr.json'), JSON.stringify({ format: 1, kind: 'peft', usages }))
  const { model, warnings } = await load(adapter)
  expect(await model.generate('Hi', { maxTokens: 2 })).toMatchObject({ answer: null })
  await model.close()
  expect(warnings.join()).toMatch(/Every answer will be null/)
  expect(globalThis).not.toHaveProperty('isTrapped')
})

test.for(stored)('the stored run %s answers with its own prompt and extractor', async (name) => {
  const { cwd } = restore(name)
  const run = new Run(join(cwd, 'run'))
  const { value: first } = await run.rollouts(1).next()
  const { code, stderr, lines } = await rlvr(['chat', 'run', first.task.prompt, '--json', '--max-tokens', '40'], {
    cwd,
  })
  expect([code, stderr.replace(/.*length cap.*\n/, '')]).toEqual([0, ''])
  const [{ text, answer }] = lines()
  expect(answer).toBe(/^\s*[a-m]/i.test(text) ? 'a' : /^\s*[n-z]/i.test(text) ? 'n' : null)
})
