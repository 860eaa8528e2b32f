// NOVER on the real small model. docs/results.md has the figures.
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { root } from '../../../scripts/workspace.js'
import { rlvr } from '../../support/cli.js'
import { lossOf, optimizer } from '../../support/compare.js'
import { needData, needModel } from '../../support/needs.js'
import { comparePerplexities } from '../../support/nover.js'
import { sample, start } from '../../support/parity.js'
import { expectGoalsMet } from '../../support/presets.js'
import { scratch } from '../../support/scratch.js'
import { readJson } from '../../support/tiny-run.js'

test("a real model's perplexities match transformers and PEFT", async (context) => {
  const ours = await start(needModel(context))
  const { model, learner } = ours
  // One update makes the adapter differ from the base.
  const { sequences } = await sample(ours, [model.tokenizer.encode('Why is the sky blue?')], 8, 1)
  const derivatives = sequences.map(({ tokens }) => ({ dLogprobs: tokens.map(() => -1) }))
  await learner.update(sequences, lossOf(derivatives), { optimizer })
  const adapter = scratch()
  await model.writeAdapter(adapter, await learner.getAdapter())
  await comparePerplexities(context, [{ model: model.name, adapter }])
})

test('NOVER answers better than the format reward alone, on two seeds', (context) => expectGoalsMet(context, 'nover'))

test("NOVER raises the held-out format rate, and lowers the reference's NLL more than the format reward alone", async (context) => {
  const cwd = scratch()
  const data = join(needData(context), 'fallacies/argotario_en.jsonl')
  const train = ['train', join(root, 'docs/examples/nover.config.yaml'), '--model', needModel(context), '--data', data]
  const formatOnly = ['reward.weights.rank=0', 'reward.weights.efficiency=0', 'eval.before=false']
  for (const [out, set] of Object.entries({ nover: [], control: formatOnly })) {
    const { code, stderr } = await rlvr([...train, '--out', out, ...set.flatMap((one) => ['--set', one])], { cwd })
    expect(code, stderr).toBe(0)
  }
  const { metrics } = readJson(cwd, 'nover/summary.json').eval.after
  const { measures } = (await rlvr(['eval', 'control', 'nover', '--json'], { cwd })).lines().at(-1)
  await context.annotate(JSON.stringify({ nover: metrics, overControl: measures }))
  expect(measures.referenceNll.n).toBe(73)
  expect(metrics.formatRateGainLow).toBeGreaterThan(0)
  expect(metrics.referenceNllGainHigh).toBeLessThan(0)
  // The control learns the format too, so the format does not explain the difference.
  expect(readJson(cwd, 'control/summary.json').eval.after.metrics.formatRate).toBeGreaterThan(0.9)
  expect(measures.referenceNll.high).toBeLessThan(0)
  expect(measures.bareNll.high).toBeLessThan(0)
})
