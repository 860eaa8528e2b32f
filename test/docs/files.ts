// The files that the samples take for granted.
const many = <Row>(row: (n: number) => Row): Row[] => Array.from({ length: 60 }, (_, n) => row(n))
const jsonl = (row: (n: number) => object): string => many((n) => `${JSON.stringify(row(n))}\n`).join('')
const csv = (header: string, row: (n: number) => string): string => `${[header, ...many(row)].join('\n')}\n`

const sum = (n: number) => ({ prompt: `What is ${n} + 1?`, reference: `${n + 1}` })
const sums = jsonl(sum)
const otherSums = jsonl((n) => sum(n + 100))
const exam = jsonl((n) => ({
  question: `Which is ${n}?`,
  options: { A: `${n}`, B: 'none' },
  answer: `${n}`,
  answer_idx: 'A',
}))

export const files: Record<string, string> = {
  'fixed.config.ts': "export default { plugins: ['quickstart'] }\n",
  'tasks.jsonl': sums,
  'problems.jsonl': sums,
  'answers.jsonl': sums,
  'prompts.jsonl': sums,
  'examples.jsonl': sums,
  'train.jsonl': sums,
  'gsm8k/train.jsonl': sums,
  'argotario_en.jsonl': sums,
  'test.jsonl': otherSums,
  'held-out.jsonl': otherSums,
  'other-tasks.jsonl': otherSums,
  'tasks.csv': csv('question,answer', (n) => `What is ${n} + 1?,${n + 1}`),
  'orders.csv': csv('question,answer', (n) => `${n} teas,"{""count"": ${n}}"`),
  'sums.csv': csv('left,right,total', (n) => `${n},1,${n + 1}`),
  'rows.jsonl': jsonl((n) => ({ ...sum(n), response: 'The answer is 7.' })),
  'mbpp.jsonl': jsonl((n) => ({
    text: `Return ${n}.`,
    code: `def f(): return ${n}`,
    test_list: [`assert f() == ${n}`],
  })),
  'medqa.jsonl': exam,
  'exam.jsonl': exam,
  'ori_pqal.json': jsonl((n) => ({
    question: `Is it ${n}?`,
    contexts: [`It is ${n}.`],
    long_answer: 'It is.',
    final_decision: 'yes',
  })),
  'folio/train.jsonl': jsonl((n) => ({ story_id: n, premises: [`P${n}`], conclusion: `P${n}`, label: 'True' })),
  'scenes.jsonl': jsonl((n) => ({ prompt: `Task ${n}.`, scene: { red: 'table' }, goal: { on: { red: 'tray' } } })),
}
