// The files that the runs are given.
import { createRandom } from '@rlvr/core'
import type { Lab } from './lab.js'

interface Files {
  path: string
  test: string
}

/** 64 requests and their intents. The test is Snips' own. */
export function intents(lab: Lab): Files {
  type Request = { prompt: string; reference: { intent: string } }
  const rowsOf = (file: string): object[] =>
    lab
      .publicRows<Request>(`snips/${file}.jsonl`)
      .map(({ prompt, reference }) => ({ prompt: `${prompt}\n\nWhich intent is this?`, reference: reference.intent }))
  return {
    path: lab.file('intents.jsonl', rowsOf('train').slice(0, 64)),
    test: lab.file('intents-test.jsonl', rowsOf('test')),
  }
}

const SOLVERS = ['6b_finetuning', '6b_verification', '175b_finetuning', '175b_verification'] as const

type Solved = Record<(typeof SOLVERS)[number], { solution: string; is_correct: boolean }> & {
  question: string
  ground_truth: string
}

/** Worked solutions to GSM8K. The test has 50 right and 50 wrong ones, and training has none of its questions. */
export function solutions(lab: Lab): Files {
  const problems = lab.publicRows<Solved>('gsm8k/model_solutions.jsonl').map((row) =>
    SOLVERS.map((solver) => ({
      prompt: row.question,
      reference: row.ground_truth.split('A: ').at(-1),
      response: row[solver].solution.replace(/<<.*?>>/g, ''),
      label: row[solver].is_correct,
    })),
  )
  const drawn = createRandom(0).shuffle(problems.map((rows, at) => rows[at % rows.length]!))
  const test = [true, false].flatMap((wanted) => drawn.filter(({ label }) => label === wanted).slice(0, 50))
  const others = problems.filter((rows) => !rows.some((row) => test.includes(row)))
  return { path: lab.file('solutions.jsonl', others.flat()), test: lab.file('solutions-test.jsonl', test) }
}

const SUBJECTS =
  'garden train letter kitchen bridge dog market clock river school window piano village ship photograph mountain birthday coat library horse'
const TIMES = [
  'in winter',
  'at night',
  'in the morning',
  'long ago',
  'on a Sunday',
  'in summer',
  'in the rain',
  'at noon',
]

/** Requests for a sentence, with no reference. */
export function subjects(lab: Lab): string {
  const prompts = SUBJECTS.split(' ').flatMap((one) => TIMES.map((time) => `Write a sentence about a ${one} ${time}.`))
  return lab.file(
    'subjects.jsonl',
    prompts.map((prompt) => ({ prompt })),
  )
}

/** Derivatives of two terms, which no model wrote. */
export function derivatives(lab: Lab): { path: string; test: string; validation: string } {
  const upTo = (most: number): number[] => Array.from({ length: most }, (_, at) => at + 1)
  const term = (factor: number, power: number): string => `${factor > 1 ? factor : ''}x${power > 1 ? `^${power}` : ''}`
  const rows = upTo(6).flatMap((factor) =>
    [2, 3, 4, 5].flatMap((power) =>
      upTo(9).flatMap((other) => [
        [`${term(factor, power)} + ${other}`, term(factor * power, power - 1)],
        [`${term(factor, power)} + ${term(other, 1)}`, `${term(factor * power, power - 1)} + ${other}`],
      ]),
    ),
  )
  const tasks = createRandom('derivatives')
    .shuffle(rows)
    .map(([expression, reference]) => ({
      prompt: `Find the derivative of $${expression}$ with respect to $x$.`,
      reference,
      check: 'derivative',
      expression,
    }))
  return {
    test: lab.file('derivatives-test.jsonl', tasks.slice(0, 200)),
    validation: lab.file('derivatives-validation.jsonl', tasks.slice(200, 300)),
    // The data set needs training rows, but the run takes only its held-out ones.
    path: lab.file('derivatives.jsonl', tasks.slice(300)),
  }
}
