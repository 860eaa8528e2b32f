import { verifyMath } from '@rlvr/plugin-verifier-math'
import { expect, test } from 'vitest'
import { rlvr } from '../../support/cli.js'
import { needModel } from '../../support/needs.js'
import { expectGoalsMet } from '../../support/presets.js'
import { scratch } from '../../support/scratch.js'
import { readLines } from '../../support/tiny-run.js'

test('several domains, and then a new one, end clear of their best constant answers', (context) =>
  expectGoalsMet(context, 'multi-domain', 'adapt'))

test('a judge learns from labelled rows', (context) => expectGoalsMet(context, 'judge'))

test('generated tasks help', (context) => expectGoalsMet(context, 'generate'))

test('the model poses functions to differentiate, which it solves some of the time', async (context) => {
  const cwd = scratch()
  const args = ['generate', '--model', needModel(context), '--count', '20', '--out', 'posed.jsonl']
  const { code, stderr } = await rlvr(args, { cwd })
  expect(code, stderr).toBe(0)
  const rows = readLines(cwd, 'posed.jsonl')
  expect(new Set(rows.map(({ expression }) => expression)).size).toBe(20)
  for (const { reference, passRate, ...fields } of rows) {
    expect(verifyMath(reference, { fields }).verdict).toBe('accepted')
    expect(passRate * (1 - passRate)).toBeGreaterThan(0)
  }
})
