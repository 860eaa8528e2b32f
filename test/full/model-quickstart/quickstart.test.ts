// The real model learns. These runs give the figures of docs/results.md.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { root } from '../../../scripts/workspace.js'
import { rlvr } from '../../support/cli.js'
import { needModel } from '../../support/needs.js'
import { scratch } from '../../support/scratch.js'
import { readLines } from '../../support/tiny-run.js'

async function train(config: string, seed: number) {
  const out = join(scratch(), 'run')
  // With no time budget, the result does not depend on the machine's speed.
  const flags = ['--seed', String(seed), '--out', out, '--set', 'eval.stop=null', '--json']
  const { code, stderr, lines } = await rlvr(['train', config, ...flags], { cwd: root })
  expect(code, stderr).toBe(0)
  const { seconds, eval: scores } = JSON.parse(readFileSync(join(out, 'summary.json'), 'utf8'))
  const { constant } = lines().find(({ type }) => type === 'evaluation')
  const steps = readLines(out, 'metrics.jsonl')
  const peakBytes = steps.at(-1).memoryPeak
  console.log(JSON.stringify({ config, seed, seconds, peakBytes, constant, ...scores }))
  expect(scores.after.n).toBeGreaterThanOrEqual(200)
  expect(scores.before.metrics.cutOff).toBeLessThan(0.05)
  expect(peakBytes).toBeLessThan(6e9)
  return { ...scores, gains: scores.after.metrics, constant }
}

test.for([0, 1, 2])('GRPO gains in skill as well as format, on seed %i', async (seed, context) => {
  needModel(context)
  const { after, gains, constant } = await train('quickstart', seed)
  expect(gains.strictGain).toBeGreaterThanOrEqual(0.25)
  expect(gains.lenientGain).toBeGreaterThanOrEqual(0.1)
  expect(after.metrics.lenientLow).toBeGreaterThan(constant.score + 0.25)
})

test('shuffled rewards bring no such gain', async (context) => {
  needModel(context)
  const { gains } = await train('docs/examples/shuffled.config.ts', 0)
  expect(gains.strictGain).toBeLessThan(0.1)
  expect(gains.lenientGain).toBeLessThan(0.1)
})
