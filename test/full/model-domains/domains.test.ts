// The runs behind the figures in docs/domains.md and docs/generate.md. Set RLVR_RUNS to keep their folders.
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { verifyMath } from '@rlvr/plugin-verifier-math'
import { afterAll, expect, test } from 'vitest'
import { rlvr } from '../../support/cli.js'
import { expectFiguresByDomain } from '../../support/domains.js'
import { needData, needModel } from '../../support/needs.js'
import { readJson, readLines } from '../../support/tiny-run.js'

const cwd = process.env.RLVR_RUNS ?? mkdtempSync(join(tmpdir(), 'rlvr-domains-'))
mkdirSync(cwd, { recursive: true })
afterAll(() => void (process.env.RLVR_RUNS ?? rmSync(cwd, { recursive: true })))

async function run(args: string[], set: string[] = []): Promise<void> {
  const { code, stdout, stderr } = await rlvr([...args, ...set.flatMap((one) => ['--set', one])], { cwd })
  console.log(stderr, stdout)
  expect(code).toBe(0)
}

test('five domains are trained together and reported apart', async (context) => {
  const data = needData(context)
  await run(
    ['train', 'multi-domain', '--model', needModel(context), '--out', 'multi'],
    [
      `medqa.path=${join(data, 'medqa/test.jsonl')}`,
      'medqa.test=0.3',
      'medqa.maxPromptTokens=185',
      `pubmedqa.path=${join(data, 'pubmedqa/pqal.jsonl')}`,
      'pubmedqa.test=0.3',
      'pubmedqa.maxPromptTokens=265',
    ],
  )
  expectFiguresByDomain(join(cwd, 'multi'), ['math', 'medqa', 'pubmedqa', 'robot', 'writing'], 24)
  const { before, stages } = readJson(cwd, 'multi/summary.json').eval
  const [sft, rl] = stages
  expect([before.strict, sft.stage, rl.stage]).toEqual([0, 'sft', 'rl'])
  // Each bound lies just under the 95% interval in the manual. The best constant answer scores 0.11, and 0.04 in writing.
  expect(sft.strict).toBeGreaterThan(0.25)
  expect(rl.strict).toBeGreaterThan(0.35)
  expect(rl.domains.math.strict).toBeGreaterThan(0.4)
  expect(rl.domains.writing.strict).toBeGreaterThan(0.45)
  expect(rl.metrics.strictGainLow).toBeGreaterThan(0)
})

test('the result adapts to fallacies from 32 examples', async (context) => {
  const rows = readFileSync(join(needData(context), 'fallacies/argotario_en.jsonl'), 'utf8').split(/(?<=\n)/)
  writeFileSync(join(cwd, 'examples.jsonl'), rows.slice(0, 32).join(''))
  writeFileSync(join(cwd, 'held-out.jsonl'), rows.slice(32, 432).join(''))
  await run(
    ['train', 'multi-domain#adapt', '--model', needModel(context), '--data', 'examples.jsonl', '--out', 'adapted'],
    ['engine.adapter=multi/adapter', 'data.test=held-out.jsonl', 'mix.domains.data=fallacies'],
  )
  expectFiguresByDomain(join(cwd, 'adapted'), ['fallacies', 'math', 'robot', 'writing'], 48)
  const { domains } = readJson(cwd, 'adapted/summary.json').eval.after
  // It learns to give a label, though only the commonest, and keeps its math.
  expect(domains.fallacies.metrics.strictGain).toBeGreaterThan(0.2)
  expect(domains.math.metrics.strictGain).toBeGreaterThan(-0.15)
})

test('the model poses functions to differentiate, which it solves some of the time', async (context) => {
  await run(['generate', '--model', needModel(context), '--count', '20', '--out', 'posed.jsonl'])
  const rows = readLines(cwd, 'posed.jsonl')
  expect(new Set(rows.map(({ expression }) => expression)).size).toBe(rows.length)
  for (const { reference, passRate, ...fields } of rows) {
    expect(verifyMath(reference, { fields }).verdict).toBe('accepted')
    expect(passRate * (1 - passRate)).toBeGreaterThan(0)
  }
})
