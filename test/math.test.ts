import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { fuzz, grade, readRows } from './support/math.js'
import { needData } from './support/needs.js'

type Row = [reference: string, reply: string, correct: boolean]

const fixture = (name: string) => new URL(`fixtures/math/${name}`, import.meta.url)
const errorsIn = (rows: Row[]) =>
  rows.filter(([reference, reply, correct]) => grade(reply, reference) !== (correct ? 'accepted' : 'rejected'))

test('awkward answers get their labels', () => {
  expect(errorsIn(readRows(fixture('awkward.jsonl')).map((row) => [row.reference, row.response, row.correct]))).toEqual(
    [],
  )
})

test('replies in many wordings get their labels', () => {
  const lines = readFileSync(fixture('replies.txt'), 'utf8').trim().split(/\r?\n/).slice(1)
  const rows = lines.map((line): Row => {
    const [reference, reply] = line.slice(2).split(' ‖ ')
    return [reference, reply.replaceAll('⏎', '\n'), line.startsWith('+')]
  })
  expect(errorsIn(rows)).toEqual([])
})

test("GSM8K's model solutions get their labels", (context) => {
  const rows = readRows(join(needData(context), 'gsm8k/model_solutions.jsonl')).flatMap(
    ({ question: _, ground_truth, ...models }) =>
      Object.values(models).map(({ solution, is_correct }): Row => [ground_truth, solution, is_correct]),
  )
  expect(rows.length).toBeGreaterThan(0)
  expect(errorsIn(rows)).toEqual([])
})

test("a MATH solution matches its own answer, and its neighbour's only if they are the same", (context) => {
  const rows = readRows(join(needData(context), 'math500/test.jsonl')).flatMap(
    ({ answer, solution }, at, all): Row[] => {
      const other = all[(at + 1) % all.length].answer
      return [
        [answer, solution, true],
        [solution, solution, true],
        [other, solution, other === answer],
      ]
    },
  )
  expect(errorsIn(rows)).toEqual([])
})

test("model replies to MATH get their grader's labels, but for its one mistake", (context) => {
  const rows = readRows(join(needData(context), 'math-generations/qwen_math_cot.jsonl')).flatMap(
    ({ answer, response, score }) => response.map((reply: string, at: number): Row => [answer, reply, score[at]]),
  )
  expect(errorsIn(rows)).toEqual([['10{,}000', expect.stringContaining('\\boxed{10000}'), false]])
})

test('fuzzing finds no crash', () => expect(fuzz(1500)).toEqual([]))
