// Answer formats and the SQL verifier, through presets and the command.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { loadPlan } from '@rlvr/cli'
import { Kernel, type Task, textEpisode, withKernel } from '@rlvr/core'
import { expect, onTestFinished, test } from 'vitest'
import { createDatabase, folder as cwd, shop } from '../plugins/verifier-sql/test/support.js'
import { rlvr } from './support/cli.js'
import { tinyModel } from './support/tiny-run.js'

const task: Task = { id: 'sum', prompt: '2+2?', reference: '4' }
const sql = { use: '@rlvr/plugin-verifier-sql', id: 'verifier', options: { database: 'shop.db' } }

async function open(plugins: unknown[], set: string[] = []) {
  const config = { plugins: [...plugins, { id: 'model', options: { name: tinyModel } }] }
  const kernel = new Kernel(await loadPlan({ cwd, config, set: [...set, 'reward.workers=0'] }))
  onTestFinished(() => kernel.close())
  return {
    async promptOf(on = task) {
      const { promptIds, prefill } = await (await kernel.get('environment')).reset(on, { seed: 0 })
      return { text: (await kernel.get('model')).tokenizer.decode(promptIds), prefill }
    },
    async partsOf(text: string) {
      const episode = textEpisode(task, text)
      const graded = { ...episode, ...(await (await kernel.get('grader')).grade(task, episode)) }
      const [reward] = await (await kernel.get('reward')).score({ task, episodes: [graded] }, kernel.position)
      return reward!.parts
    },
  }
}

test('r1-zero asks for its tags, opens the first, and rewards them', async () => {
  const { promptOf, partsOf } = await open(['r1-zero'])
  expect(await promptOf()).toEqual({
    text: expect.stringContaining('2+2?\n\nReason between <think>'),
    prefill: '<think>',
  })
  expect(await partsOf('<think>Hm.</think><answer>4</answer>')).toEqual({ accuracy: 1, format: 1 })
  expect((await partsOf('<answer>4</answer>')).format).toBeCloseTo(1 / 3)
  const withPattern = await open(['r1-zero'], ['reward.parts.format.rubric.pattern=>4<'])
  expect((await withPattern.partsOf('<answer>4</answer>')).format).toBe(2 / 4)
})

test.each([
  ['line', 'Answer: 4'],
  ['boxed', '\\boxed{4}'],
  ['json', '4'],
  ['block', '```\n4\n```'],
])('the format %s brings its own request, prefill and format reward', async (format, completion) => {
  const { promptOf, partsOf } = await open(['r1-zero'], [`extractor.format=${format}`])
  expect(await promptOf()).toEqual({ text: expect.not.stringMatching(/<think>|<answer>/), prefill: '' })
  expect(await partsOf(completion)).toEqual({ accuracy: 1, format: 1 })
  expect(await partsOf('<think>Hm.</think><answer>4</answer>')).toEqual({ accuracy: 0, format: 0 })
})

test.each<[string, string[], string, string]>([
  ['r1-zero', ['environment.prefill='], 'Reason between', ''],
  ['r1-zero', ['environment.prefill=null'], 'Reason between', ''],
  [
    'r1-zero',
    ['extractor.format=line', 'extractor.instruction=Be quick.', 'environment.prefill=<think>'],
    'Be quick.',
    '<think>',
  ],
  ['quickstart', [], 'Write the calculation', ''],
  ['quickstart', ['extractor.format=boxed'], 'in \\boxed{}', ''],
  ['quickstart', ['extractor.instruction=Be quick.'], 'Be quick.', ''],
])('%s with %j asks "%s" and prefills "%s"', async (preset, set, request, prefill) => {
  expect(await (await open([preset], set)).promptOf()).toEqual({ text: expect.stringContaining(request), prefill })
})

test("{schema} shows each row's own database, also through a wrapper", async () => {
  const database = createDatabase('pets.db', 'CREATE TABLE pets (name, kind)')
  const router = {
    use: '@rlvr/plugin-reward#route',
    id: 'router',
    options: { domains: { shop: 'verifier' }, fallback: 'verifier' },
  }
  const inSystem = await open(['r1-zero', sql], ['environment.system=Tables: {schema}'])
  expect((await inSystem.promptOf()).text).toContain('Tables: people(id, name, city, age)\norders(')
  const inTemplate = await open(['r1-zero', sql, router], ['environment.template=Use {schema}: {prompt}'])
  const own = { ...task, prompt: 'Is {schema} kept?', fields: { database } }
  expect((await inTemplate.promptOf(own)).text).toContain('Use pets(name, kind): Is {schema} kept?')
  const without = await open(['r1-zero'], ['environment.system=Use {schema}'])
  await expect(without.promptOf()).rejects.toThrow(/no verifier gives one/)
})

test('rlvr verify sql grades rows with a query and rows with expected rows', async () => {
  const [question, response] = ['Who is oldest?', 'SELECT name FROM people ORDER BY age DESC LIMIT 1']
  const rows = [
    { question, query: 'SELECT name FROM people WHERE age = (SELECT max(age) FROM people)', response },
    { prompt: question, reference: [['Ann']], response: `\`\`\`sql\n${response}\n\`\`\`` },
    { question, query: null, expected: [['Ann']], response },
    { question: 'Who is over 90?', answer: [], response: 'SELECT name FROM people WHERE age > 90' },
    { question, rows: [['Ann']], response: "SELECT 'Ann'" },
    { question, query: 'SELECT gone FROM people', response },
  ]
  writeFileSync(join(cwd, 'rows.jsonl'), rows.map((row) => JSON.stringify(row)).join('\n'))
  const verify = (database: string) =>
    rlvr(['verify', 'sql', 'rows.jsonl', '--json', '--set', `verifier.database=${database}`], { cwd })
  const reasons = (await verify(shop)).lines().map(({ reason }) => reason)
  expect(reasons).toEqual(['match', 'match', 'match', 'match', 'constant', 'bad-reference'])
  expect(await verify('gone.db')).toMatchObject({ code: 2, stderr: expect.stringMatching(/no file .*gone.db/) })
})

test.for([
  ['tags', '<think>30 + 25 = 55</think>\n<answer>55</answer>'],
  ['line', '\n30 + 25 = 55\nAnswer: 55'],
])("the example of r1-zero's own tasks follows the format %s", async ([format, reply]) => {
  const plan = await loadPlan({ config: 'r1-zero', model: tinyModel, set: [`extractor.format=${format}`] })
  const prompt = await withKernel(plan, {}, async (kernel) => {
    const { promptIds } = await (await kernel.get('environment')).reset({ id: '', prompt: 'Hi' }, { seed: 0 })
    return (await kernel.get('model')).tokenizer.decode(promptIds)
  })
  expect(prompt).toContain(reply)
})
