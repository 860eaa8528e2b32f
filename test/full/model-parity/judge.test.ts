import { createRandom, type Entry, mean, type Task, type Verdict } from '@rlvr/core'
import { describe, expect, type TestContext, test } from 'vitest'
import { endpointAt, localJudge, openJudge } from '../../support/judge.js'
import { writeGguf } from '../../support/llama-cpp.js'
import { serveGguf } from '../../support/llama-server.js'
import { needData, needLlamaServer, needModel } from '../../support/needs.js'
import { scratch } from '../../support/scratch.js'
import { readLines } from '../../support/tiny-run.js'

interface Labelled {
  task: Partial<Task>
  answer: string
  label: boolean
}

const judgeModel = (context: TestContext): string => process.env.RLVR_JUDGE ?? needModel(context)

const soft = { judge: 'judge', score: 'soft' }

const backends: Record<string, (context: TestContext) => Promise<Entry>> = {
  engine: async (context) => localJudge(judgeModel(context)),
  async 'llama.cpp'(context) {
    needLlamaServer(context)
    const gguf = await writeGguf(judgeModel(context), scratch())
    const server = await serveGguf(context, gguf, '--ctx-size', '2048', '--parallel', '1')
    const [url, headers] = [`${server.url}/v1`, { authorization: `Bearer ${server.key}` }]
    // Left free, a tiny model seldom starts with a verdict. The local judge is held to the same six words.
    const body = { grammar: 'root ::= "YES" | "Yes" | "yes" | "NO" | "No" | "no"', top_logprobs: 100 }
    return [endpointAt(url, { concurrency: 1, normalize: true, body, headers }), endpointAt(url, { headers }, 'writer')]
  },
}

/** 50 of each label, so that a judge that ignores the text agrees on half. */
function balanced(rows: Labelled[]): Labelled[] {
  const shuffled = createRandom(0).shuffle(rows)
  return [true, false].flatMap((wanted) => shuffled.filter(({ label }) => label === wanted).slice(0, 50))
}

const SOLVERS = ['6b_finetuning', '6b_verification', '175b_finetuning', '175b_verification']

const sets: Record<string, (data: string) => Labelled[]> = {
  reference: (data) =>
    balanced(
      readLines(data, 'gsm8k/model_solutions.jsonl').map((row, at) => {
        const { solution, is_correct: label } = row[SOLVERS[at % SOLVERS.length]]
        const task = { prompt: row.question, reference: row.ground_truth.split('A: ').at(-1) }
        return { task, answer: solution.replace(/<<.*?>>/g, ''), label }
      }),
    ),
  fallacies: (data) =>
    balanced(
      readLines(data, 'fallacies/argotario_en.jsonl')
        .filter((row) => row['Voted Fallacy'] !== '-')
        .map((row) => ({
          task: { prompt: row.Topic },
          answer: row.Text,
          label: row['Voted Fallacy'] === 'No Fallacy',
        })),
    ),
}

function figuresOf(rows: Labelled[], verdicts: Verdict[]) {
  const count = (test: (verdict: Verdict, label: boolean) => boolean) =>
    verdicts.filter((verdict, at) => test(verdict, rows[at].label)).length
  const [good, bad] = [true, false].map((label) =>
    verdicts.flatMap(({ score }, at) => (score !== null && rows[at].label === label ? score : [])),
  )
  return {
    agrees: count(({ verdict }, label) => verdict === (label ? 'accepted' : 'rejected')),
    accepted: count(({ verdict }) => verdict === 'accepted'),
    auc: mean(good.flatMap((one) => bad.map((other) => (Math.sign(one - other) + 1) / 2))).toFixed(3),
  }
}

describe.for(Object.keys(backends))('%s', (backend) => {
  test.for(Object.keys(sets))('agreement on %s', async (mode, context) => {
    const rows = sets[mode](needData(context))
    expect(rows).toHaveLength(100)
    const { verify } = await openJudge(await backends[backend](context), { ...soft, mode })
    const start = performance.now()
    const verdicts = await Promise.all(rows.map(({ answer, task }) => verify(answer, task)))
    const seconds = Math.round((performance.now() - start) / 1000)
    console.log(JSON.stringify({ model: judgeModel(context), backend, mode, ...figuresOf(rows, verdicts), seconds }))
    expect(verdicts.filter(({ score, reason }) => score === null || reason.startsWith('judge-'))).toEqual([])
    expect(new Set(verdicts.map(({ score }) => score)).size).toBeGreaterThan(10)
  })
})

test('the two backends give the same probabilities, write rubrics, and refuse what does not fit', async (context) => {
  const rows = sets.fallacies(needData(context)).filter((_, at) => at % 10 === 0)
  const scores: (number | null)[][] = []
  for (const [backend, open] of Object.entries(backends)) {
    const judge = await open(context)
    const { verify } = await openJudge(judge, { ...soft, mode: 'fallacies', maxLength: 20_000 })
    scores.push((await Promise.all(rows.map(({ answer, task }) => verify(answer, task)))).map(({ score }) => score))
    expect(await verify('7'.repeat(9000))).toMatchObject({ verdict: 'rejected', reason: 'judge-refused' })

    const task = { prompt: 'Explain why the sky is blue.', reference: undefined }
    const writer = backend === 'engine' ? 'judge' : 'writer'
    const rubric = await openJudge(judge, { ...soft, mode: 'rubric', maxCriteria: 2, writer })
    const verdict = await rubric.verify('Air scatters blue light more than red.', task)
    console.log(JSON.stringify(verdict))
    expect(verdict.reason).toMatch(/^(criteria-|no-rubric)/)
  }
  // The server takes the likeliest token. Where the other verdict's spellings together outweigh it, it scores 0.5.
  const gaps = scores[1].flatMap((score, at) => (score === 0.5 ? [] : Math.abs(score! - scores[0][at]!)))
  console.log(JSON.stringify({ compared: gaps.length, largestGap: Math.max(...gaps) }))
  expect(gaps.length).toBeGreaterThanOrEqual(5)
  expect(Math.max(...gaps)).toBeLessThan(0.05)
})
