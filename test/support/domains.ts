// Made-up rows in the layouts of the medical sets, and the check of a run's figures by domain.
import { readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Evaluation } from '@rlvr/core'
import { expect } from 'vitest'
import { readJson } from './tiny-run.js'

export function writeRows(folder: string, name: string, rows: object[]): string {
  writeFileSync(join(folder, name), rows.map((row) => `${JSON.stringify(row)}\n`).join(''))
  return join(folder, name)
}

/** Writes both files, and returns the settings that name them. */
export function medicalFiles(folder: string): string[] {
  const numbers = Array.from({ length: 60 }, (_, at) => at)
  const options = { A: 'Rest', B: 'Water', C: 'Salt', D: 'Sleep' }
  const exam = numbers.map((at) => {
    const [answer_idx, answer] = Object.entries(options)[at % 4]!
    return { question: `What helps case ${at}?`, options, answer, answer_idx }
  })
  const abstracts = numbers.map((at) => ({
    QUESTION: `Does drug ${at} work?`,
    CONTEXTS: [`We gave drug ${at} to mice.`],
    final_decision: ['yes', 'yes', 'no', 'maybe'][at % 4],
    LONG_ANSWER: 'It is hard to say.',
  }))
  return [
    `medqa.path=${writeRows(folder, 'medqa.jsonl', exam)}`,
    `pubmedqa.path=${writeRows(folder, 'pubmedqa.jsonl', abstracts)}`,
  ]
}

/** A run's tests, with their completions: the one before training, and then one after each stage. */
export const testsOf = (run: string): Evaluation[] =>
  readdirSync(join(run, 'evaluations'))
    .filter((name) => name.endsWith('-test.json'))
    .sort()
    .map((name) => readJson(run, 'evaluations', name))

/** Wilson's 95% interval. */
function interval(share: number, n: number): number[] {
  const z = 1.96
  const spread = z * Math.sqrt((share * (1 - share)) / n + z ** 2 / (4 * n ** 2))
  return [-spread, spread].map((side) => (share + z ** 2 / (2 * n) + side) / (1 + z ** 2 / n))
}

/** Every domain's figures in the summary must be those of its own `n` saved completions. */
export function expectFiguresByDomain(run: string, domains: string[], n: number): void {
  const { before, stages } = readJson(run, 'summary.json').eval
  const tests = testsOf(run)
  for (const [at, summary] of [before, ...stages].entries()) {
    expect(Object.keys(summary.domains)).toEqual(domains)
    for (const domain of domains) {
      const [first, strict] = [tests[0], tests[at]].map(
        ({ replies }) => replies.filter(({ task, strict }) => task.domain === domain && strict).length / n,
      )
      const [strictLow, strictHigh] = interval(strict, n).map((end) => expect.closeTo(end, 3))
      const gain = at > 0 && { strictGain: expect.closeTo(strict - first, 9) }
      expect(summary.domains[domain], `${domain} in test ${at}`).toMatchObject({
        n,
        strict: expect.closeTo(strict, 9),
        metrics: { unscorable: 0, strictLow, strictHigh, ...gain },
      })
    }
  }
}
