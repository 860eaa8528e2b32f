import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { resolvePlan, withKernel } from '@rlvr/core'
import { expect, test } from 'vitest'
import { needData } from '../../../test/support/needs.js'
import { reader } from '../src/index.js'
import { jsonl, read, readRows, sums, write } from './support.js'

const user = { role: 'user', content: 'Q' }
const system = { role: 'system', content: 'S' }
const assistant = { role: 'assistant', content: 'R' }
const choices = 'Q\n\nA. 4\nB. 0\nC. 1'

test.each<[string, object, object]>([
  [
    'prompt/reference',
    { prompt: 'Q', reference: 'a\n#### 1', answer: 'x' },
    { prompt: 'Q', reference: 'a\n#### 1', fields: { answer: 'x' } },
  ],
  [
    'Countdown',
    { nums: [1, 2], target: 3 },
    { prompt: expect.stringMatching(/equals 3.*1, 2/), fields: { nums: [1, 2], target: 3 } },
  ],
  [
    'SQuAD',
    { question: 'Q', context: 'C', answers: { text: ['a', 'b'] } },
    { context: 'C', reference: 'a', fields: { answers: ['a', 'b'] } },
  ],
  ['question/answers', { question: 'Q', answers: [2, -2] }, { reference: '[2, -2]', fields: { answers: [2, -2] } }],
  ['TRL', { prompt: 'Q', tests: [{ input: 1, output: 2 }] }, { prompt: 'Q' }],
  ['question/answer', { question: 'Q', answer: 0 }, { prompt: 'Q', reference: '0' }],
  [
    'GSM8K',
    { question: 'Q', answer: 'So.\n#### 1,200\n' },
    { reference: '1,200', fields: { completion: 'So.\n#### 1,200\n' } },
  ],
  ['problem/solution', { problem: 'Q', solution: 'So \\boxed{\\frac{1}{2}}.' }, { reference: '\\frac{1}{2}' }],
  [
    'problem/solution',
    { problem: 'Q', solution: '\\boxed{1} or \\boxed{2}' },
    { reference: '\\boxed{1} or \\boxed{2}' },
  ],
  [
    'problem/answer',
    { problem: 'Q', solution: 'Long.', answer: '2' },
    { reference: '2', fields: { completion: 'Long.' } },
  ],
  [
    'verl',
    { data_source: 'sums', prompt: [user], reward_model: { ground_truth: ['7'] } },
    { prompt: [user], reference: '7', domain: 'sums' },
  ],
  [
    'TRL',
    { prompt: [system, user], completion: [assistant] },
    { prompt: [system, user], reference: 'R', fields: { completion: 'R' } },
  ],
  ['TRL', { prompt: 'Q', chosen: 'R', rejected: 'W' }, { prompt: 'Q', reference: 'R' }],
  ['TRL', { prompt: 'Q', limit: 3 }, { prompt: 'Q', fields: { limit: 3 } }],
  [
    'messages',
    { messages: [system, user, assistant, user, assistant] },
    { prompt: [system, user, assistant, user], reference: 'R' },
  ],
  [
    'messages',
    { messages: [{ role: 'user', content: [{ type: 'text', text: 'Q' }] }], answer: '3' },
    { prompt: [user], reference: '3' },
  ],
  ['messages', { messages: JSON.stringify([user, assistant]) }, { prompt: [user], reference: 'R' }],
  [
    'ShareGPT',
    {
      system: 'S',
      conversations: [
        { from: 'human', value: 'Q' },
        { from: 'gpt', value: 'R' },
      ],
    },
    { prompt: [system, user], reference: 'R' },
  ],
  [
    'Alpaca',
    { instruction: 'Q', input: 'I', output: 'a\n#### Heading' },
    { prompt: 'Q\n\nI', reference: 'a\n#### Heading' },
  ],
  [
    'Alpaca',
    { instruction: 'Q', input: '', output: 'R', history: [['Q', 'R']] },
    { prompt: [user, assistant, user], fields: { completion: 'R' } },
  ],
  ['Alpaca', { instruction: 'Q', context: 'C', response: 'R' }, { prompt: 'Q', context: 'C', reference: 'R' }],
  ['multiple choice', { question: 'Q', choices: ['4', '0', '1'], answer: 1 }, { prompt: choices, reference: 'B' }],
  ['multiple choice', { question: 'Q', options: [4, 0, 1], answer: 1 }, { prompt: choices, reference: 'C' }],
  [
    'multiple choice',
    { question: 'Q', choices: { label: [...'ABC'], text: [...'401'] }, answerKey: 'A' },
    { prompt: choices, reference: 'A' },
  ],
  [
    'multiple choice',
    { question: 'Q', a: 4, b: 0, c: 1, answer: 'B' },
    { prompt: choices, fields: { options: { A: 4, B: 0, C: 1 } } },
  ],
  [
    'question/answer',
    { question: 'Q', a: 4, b: 1, answer: 5 },
    { prompt: 'Q', reference: '5', fields: { a: 4, b: 1 } },
  ],
  [
    'HumanEval',
    { prompt: 'def f():\n', canonical_solution: '  pass', test: 'T' },
    { prompt: 'def f():\n', reference: '  pass', fields: { test: 'T' } },
  ],
  [
    'MBPP',
    { text: 'Q', code: 'C', test_list: ['assert f()'] },
    { prompt: expect.stringMatching(/^Q[\s\S]*assert f\(\)$/), reference: 'C' },
  ],
  [
    'FOLIO',
    { premises: ['P1', 'P2'], conclusion: 'C', label: 'True' },
    { prompt: expect.stringMatching(/P1\nP2\n\nConclusion: C/), reference: 'True' },
  ],
  [
    'PubMedQA',
    { QUESTION: 'Q', CONTEXTS: ['a', 'b'], final_decision: 'no' },
    { prompt: 'Q', context: 'a\n\nb', reference: 'no' },
  ],
])('%s is recognised (%#)', async (name, row, task) => {
  const { tasks, notes } = await readRows([row])
  expect(tasks).toMatchObject([task])
  expect(notes).toContain(`read as ${name}`)
})

test.each<[object, RegExp]>([
  [{ foo: 'a', bar: 'b' }, /no column is known to hold the prompt. Its columns are "foo", "bar".*data.prompt=/],
  [{ question: 'a', value: 'b' }, /no column is known to hold the reference. Its columns are "question", "value"/],
  [{ question: 'a', problem: 'b', answer: 'c' }, /any of "question", "problem" could be the prompt/],
  [{ question: 'a', answer: 'b', ground_truth: 'c' }, /any of "answer", "ground_truth" could be the reference/],
])('%j is ambiguous, and its columns are listed', async (row, message) => {
  await expect(readRows([row])).rejects.toThrow(message)
})

test('a table with one name twice is ambiguous', async () => {
  await expect(read(write('a.csv', 'question,answer,Answer\na,1,2\n'))).rejects.toThrow(/could be the reference/)
})

test('a mapping names columns, paths and templates, and LaTeX in a template stays', async () => {
  const rows = [{ Left: 2, right: 1.5, gold: { values: ['x', 'y'] }, answer: 'leak', kind: 'sums' }]
  const prompt = '{left} + {{ right }}? Use \\boxed{answer}, \\frac{a}{b}, x^{2}, \\sqrt{{{left}}} or {}.'
  expect((await readRows(rows, { prompt, reference: 'gold.values[-1]', domain: 'kind' })).tasks).toMatchObject([
    { prompt: '2 + 1.5? Use \\boxed{answer}, \\frac{a}{b}, x^{2}, \\sqrt{2} or {}.', reference: 'y', domain: 'sums' },
  ])
  const [task] = (await readRows(rows, { prompt: 'kind', reference: false, domain: 'math' })).tasks
  expect([task.reference, task.domain]).toEqual([undefined, 'math'])
  await expect(readRows(rows, { prompt: 'Add {rihgt}' })).rejects.toThrow(/no column "rihgt".*Did you mean "right"/)
})

test('a mapping finds its header below a title', async () => {
  const path = write('a.csv', 'Klasse 5;Mai\nFrage;Antwort\nEins?;1,5\n')
  const { pairs, warnings } = await read(path, { prompt: 'frage', reference: 'antwort' })
  expect(pairs).toEqual([['Eins?', '1.5']])
  expect(warnings).toMatch(/above the header, from line 1/)
})

test('bad rows are named by line, with LaTeX that escapes have broken', async () => {
  const bad = [
    '{"prompt": "a", "reference": "\\frac{1}{2}"}',
    '{"prompt": "\\sqrt{2}"}',
    '',
    '{"prompt": "b"}',
    '{"reference": 1}',
    '7',
  ]
  const path = write('a.jsonl', `${jsonl(sums(50))}${bad.join('\n')}\n{"prompt": "cut`)
  const { tasks, warnings } = await read(path)
  expect(tasks).toHaveLength(50)
  expect(warnings.split('\n')).toEqual(
    [
      /Skipped 6 bad rows of 56/,
      /line 51: its LaTeX "\\frac"/,
      /line 52: .*backslash twice/,
      /line 54: it has no reference/,
      /line 55: it has no prompt/,
      /line 56: it is not an object/,
      /line 57: it is not valid JSON/,
    ].map((pattern) => expect.stringMatching(pattern)),
  )
  await expect(read(path, { maxBadRows: 0 })).rejects.toThrow(/6 of 56 rows cannot be used:\n.*line 51/)
})

test("a table's bad rows are named by line, counting lines inside cells", async () => {
  const text = 'question,answer\n"a\nb",1\n\nc,1,200\nd,#DIV/0!\n"e,1\nf "g" h,2\ni,2-Jan\nTotal,9\n'
  const { pairs, warnings } = await read(write('a.csv', text), { maxBadRows: 1 })
  expect(pairs).toEqual([
    ['a\nb', '1'],
    ['i', '2-Jan'],
  ])
  expect(warnings).toMatch(
    /line 9 has the reference 2-Jan[\s\S]*line 5: it has 3 cells.*\n.*line 6: .*#DIV.*\n.*line 7: a stray quote.*\n.*line 10: .*totals/,
  )
})

test('the reader gives every row, and leaves the response alone', async () => {
  const rows = [
    { reference: 1, response: 'a' },
    { prompt: 'Q', response: '' },
    { question: 'Q', answer: '#### 2', response: 'c' },
  ]
  const path = write('a.jsonl', `\n${jsonl(rows)}{oops`)
  const seen: object[] = []
  const reading = withKernel(await resolvePlan({ plugins: [{ use: reader, id: 'reader' }] }), {}, async (kernel) => {
    for await (const { line, task } of (await kernel.get('reader')).read(path))
      seen.push([line, task.prompt, task.reference, task.fields?.response])
  })
  await expect(reading).rejects.toThrow(/line 5: it is not valid JSON/)
  expect(seen).toEqual([
    [2, '', '1', 'a'],
    [3, 'Q', undefined, ''],
    [4, 'Q', '2', 'c'],
  ])
})

test('every public file of tasks is read whole, with no mapping and no warning', async (context) => {
  const folder = needData(context)
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.jsonl'))
  const counts = files.map(
    (name) => [name, readFileSync(join(folder, name), 'utf8').trim().split('\n').length] as const,
  )
  const binary = {
    'formats/hf-dataset': 373,
    'formats/verl/gsm8k_train.parquet': 7473,
    'formats/verl/countdown_test.parquet': 1024,
  }
  expect(files.length).toBeGreaterThan(10)
  for (const [name, count] of [...counts, ...Object.entries(binary)]) {
    const { tasks, warnings } = await read(join(folder, name))
    const whole = tasks.filter(({ prompt, reference }) => prompt.length > 0 && typeof reference === 'string')
    expect([name, whole.length, warnings]).toEqual([name, count, ''])
  }
})
