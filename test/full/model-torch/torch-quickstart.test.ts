// The real model learns on the PyTorch engine. These runs give the figures of docs/results.md.
import { join } from 'node:path'
import { mean } from '@rlvr/core'
import { expect, type TestContext, test } from 'vitest'
import { root } from '../../../scripts/workspace.js'
import { rlvr } from '../../support/cli.js'
import { needModel } from '../../support/needs.js'
import { scratch } from '../../support/scratch.js'
import { readJson, readLines } from '../../support/tiny-run.js'
import { torchFlags } from '../../support/torch.js'

async function train(context: TestContext, config: string) {
  needModel(context)
  const out = join(scratch(), 'run')
  const flags = [...torchFlags(context), '--out', out, '--set', 'eval.stop=null']
  const { code, stderr } = await rlvr(['train', config, ...flags], { cwd: root })
  expect(code, stderr).toBe(0)
  const [summary, steps] = [readJson(out, 'summary.json'), readLines(out, 'metrics.jsonl')]
  console.log(JSON.stringify({ config, peakBytes: steps.at(-1).memoryPeak, ...summary }))
  return { gains: summary.eval.after.metrics, steps }
}

test('GRPO gains in skill as well as format', async (context) => {
  const { gains } = await train(context, 'quickstart')
  expect(gains.strictGain).toBeGreaterThanOrEqual(0.25)
  expect(gains.lenientGain).toBeGreaterThanOrEqual(0.1)
})

test('PPO gains too', async (context) => {
  const { gains, steps } = await train(context, 'docs/examples/ppo.config.yaml')
  const explained = steps.flatMap(({ explainedVariance }) => explainedVariance ?? [])
  console.log(`Explained variance: ${explained.map((value) => value.toFixed(2)).join(' ')}; mean ${mean(explained)}`)
  expect(gains.strictGain).toBeGreaterThanOrEqual(0.15)
})
