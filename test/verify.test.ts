import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { loadPlan } from '@rlvr/cli'
import { verifyEntries, verifyRows } from '@rlvr/plugin-reward'
import { describe, expect, test } from 'vitest'
import { root } from '../scripts/workspace.js'
import { rlvr } from './support/cli.js'
import { needData } from './support/needs.js'
import { scratch } from './support/scratch.js'

const jsonl = (rows: unknown[]) => rows.map((row) => (typeof row === 'string' ? row : JSON.stringify(row))).join('\n')

function folderWith(files: Record<string, string>) {
  const cwd = scratch()
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text)
  return cwd
}

async function verdictsOf(verifier: string, rows: unknown[]) {
  const cwd = folderWith({ 'rows.jsonl': jsonl(rows) })
  const plan = await loadPlan({ cwd, config: { plugins: verifyEntries(verifier) } })
  const verdicts = []
  for await (const row of verifyRows(plan, 'rows.jsonl')) verdicts.push(row)
  return verdicts
}

const rows = jsonl([
  { prompt: 'a', reference: '42', response: 'So \\boxed{42}' },
  { prompt: 'b', reference: '42', response: 'It comes to 42.' },
  '',
  { prompt: 'c', reference: '42', response: '\u001b[2J\\boxed{\u009b41}' },
  { prompt: 'd', reference: '42', response: '' },
  { prompt: 'e', response: '\\boxed{42}' },
])

describe('rlvr verify', () => {
  test('gives a line per row in order, leniently unless a format is named, and exits with 0', async () => {
    const cwd = folderWith({ 'rows.jsonl': rows })
    const run = await rlvr(['verify', 'math', 'rows.jsonl', '--json'], { cwd })
    expect(run.code).toBe(0)
    expect(run.lines().map(({ line, verdict, score, reason }) => [line, verdict, score, typeof reason])).toEqual([
      [1, 'accepted', 1, 'string'],
      [2, 'accepted', 1, 'string'],
      [4, 'rejected', 0, 'string'],
      [5, 'rejected', 0, 'string'],
      [6, 'unscorable', null, 'string'],
    ])
    const strict = await rlvr(['verify', 'math', 'rows.jsonl', '--format', 'boxed'], { cwd })
    expect(strict.stdout).toMatch(/^ +1 +accepted.*\n +2 +rejected/)
    expect(strict.stdout).not.toMatch(/[^\P{Cc}\n]/u)
    expect(strict.stderr).toContain('1 accepted, 3 rejected, 1 unscorable')
  })

  test('runs a TypeScript file, which gets numbers as typed and the other columns', async () => {
    const cwd = folderWith({
      'echo.ts': `import { accepted, defineVerifier } from 'rlvr'
        export default defineVerifier({ name: 'echo', answerKind: 'text', async verify({ answer, task }) {
          console.log('noise' as string)
          await new Promise((done) => setTimeout(done, Number(task.fields.wait)))
          return accepted(answer, { details: { reference: task.reference, columns: Object.keys(task.fields) } })
        } })`,
      'rows.jsonl': jsonl([
        '{"prompt": "a", "reference": 1.50, "wait": 200, "response": 2.50}',
        '{"prompt": "b", "reference": 9007199254740993, "wait": 0, "response": [{"role": "assistant", "content": "x"}]}',
      ]),
    })
    const run = await rlvr(['verify', 'echo.ts', 'rows.jsonl', '--json'], { cwd })
    expect(run.lines()).toMatchObject([
      { reason: '2.50', details: { reference: '1.50', columns: ['wait'] } },
      { reason: 'x', details: { reference: '9007199254740993' } },
    ])
  })

  test("runs a config's verifiers, routed by domain", async () => {
    const cwd = folderWith({
      'rlvr.config.yaml': `plugins:
        - r1-zero
        - { use: '@rlvr/plugin-verifier-text', id: text }
        - { use: '@rlvr/plugin-reward#route', id: router, options: { domains: { math: verifier, quiz: text } } }`,
      'rows.jsonl': jsonl([
        { prompt: 'a', domain: 'math', reference: '1/2', response: 'It is 0.5' },
        { prompt: 'b', domain: 'quiz', reference: 'Paris', response: 'paris' },
      ]),
    })
    const run = await rlvr(['verify', 'rlvr.config.yaml', 'rows.jsonl', '--json'], { cwd })
    expect(run.lines().map(({ verdict }) => verdict)).toEqual(['accepted', 'accepted'])
  })

  test.each([
    ['{"prompt": "b", ', /line 2/],
    ['{"prompt": "b", "reference": "1"}', /line 2.*no "response"/],
    ['{"prompt": "b", "reference": "1", "response": ["1", "2"]}', /line 2.*a list of 2/],
  ])('names the line of the malformed row %s, after the rows before it', async (bad, message) => {
    const cwd = folderWith({ 'rows.jsonl': jsonl([{ prompt: 'a', reference: '1', response: '1' }, bad, rows]) })
    const run = await rlvr(['verify', 'math', 'rows.jsonl', '--json'], { cwd })
    expect([run.code, run.lines().length]).toEqual([2, 1])
    expect(run.stderr).toMatch(message)
    expect(run.stderr).not.toMatch(/^\s+at /m)
  })

  test.each([
    [['mth', 'rows.jsonl'], /Did you mean "math"/],
    [['plain.js', 'rows.jsonl'], /not a verifier.*defineVerifier/],
    [['@rlvr/plugin-create', 'rows.jsonl'], /not a verifier/],
    [['rows.jsonl', 'math'], /verifier comes first/],
    [['math', 'missing.jsonl'], /missing\.jsonl/],
  ])('refuses %j', async (args, message) => {
    const cwd = folderWith({ 'rows.jsonl': rows, 'plain.js': 'export default () => true' })
    const run = await rlvr(['verify', ...args], { cwd })
    expect([run.code, run.stdout]).toEqual([2, ''])
    expect(run.stderr).toMatch(message)
  })
})

describe('rows of public sets, with a response added', () => {
  test.for<[string, string, (row) => string, (row) => string]>([
    ['math', 'gsm8k/test', (row) => row.answer, (row) => `${row.answer}1`],
    ['math', 'math500/test', (row) => `\\boxed{${row.answer}}`, () => '\\boxed{-98765}'],
    ['math', 'math-generations/qwen_math_cot', (row) => `\\boxed{${row.gt}}`, () => '\\boxed{-98765}'],
    ['text', 'medqa/test', (row) => `The answer is ${row.answer_idx}.`, (row) => (row.answer_idx === 'A' ? 'B' : 'A')],
    ['text', 'medqa/test', (row) => row.answer, (row) => Object.values(row.options).join('\n')],
    ['text', 'pubmedqa/pqal', (row) => `${row.final_decision}.`, (row) => (row.final_decision === 'no' ? 'yes' : 'no')],
  ])('%s on %s', async ([verifier, file, right, wrong], context) => {
    const lines = readFileSync(join(needData(context), `${file}.jsonl`), 'utf8')
      .trim()
      .split('\n')
    const given = lines.map((line) => JSON.parse(line))
    const verdicts = await verdictsOf(
      verifier,
      given.flatMap((row) => [right, wrong].map((reply) => ({ ...row, response: reply(row) }))),
    )
    expect(verdicts).toHaveLength(2 * given.length)
    expect(verdicts.filter(({ verdict }, at) => verdict !== (at % 2 ? 'rejected' : 'accepted'))).toEqual([])
  })

  test("verl's layout", async () => {
    const prompt = [{ role: 'user', content: 'Six times seven?' }]
    const row = { data_source: 'gsm8k', prompt, ability: 'math', reward_model: { style: 'rule', ground_truth: '42' } }
    const verdicts = await verdictsOf(
      'math',
      ['#### 42', '#### 41'].map((response) => ({ ...row, response })),
    )
    expect(verdicts.map(({ verdict }) => verdict)).toEqual(['accepted', 'rejected'])
  })
})

test('training stops with the cause when a reward part keeps failing', async () => {
  const cwd = folderWith({
    'rlvr.config.js': `const broken = () => { throw new Error('no such table') }
      export default { plugins: ['r1-zero', { id: 'eval', remove: true }, { id: 'reward', options: { parts: { broken } } }],
        prompts: 4, groupSize: 2, maxTokens: 4 }`,
  })
  const run = await rlvr(['train', '--model', join(root, 'test/fixtures/models/llama'), '--steps', '5'], { cwd })
  expect(run.code).toBe(1)
  expect(run.stderr).toMatch(/8 of the last 8 episodes.*part broken: no such table/)
})
