// Training all weights: against plain autograd, across ranks, and through the commands.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { learnerFile, readLearnerIndex } from '@rlvr/core/engines'
import { expect, test } from 'vitest'
import { rlvr } from '../../support/cli.js'
import { smoothAdam, unevenBatch, unevenLoss, worstDistance } from '../../support/compare.js'
import { tinyModel } from '../../support/models.js'
import { needPython } from '../../support/needs.js'
import { errors, sample } from '../../support/parity.js'
import { askPython } from '../../support/reference.js'
import { scratch } from '../../support/scratch.js'
import { readJson, readLines, tinyProject } from '../../support/tiny-run.js'
import { type Opened, openTorch, repliesOf, torchFlags } from '../../support/torch.js'

const batch = unevenBatch()

/** With no momentum and no clipping, Adam's saved mean is the last gradient. */
async function gradientOf({ learner, model }: Opened, sequences = batch, weights = 'policy') {
  const folder = scratch()
  await learner.update(sequences, unevenLoss, { weights, optimizer: { ...smoothAdam, beta1: 0, maxGradNorm: 0 } })
  await learner.save(folder)
  const at = (await readLearnerIndex(folder)).weights.findIndex(({ name }) => name === weights)
  return model.readTensors(learnerFile(folder, at, 'mean'))
}

async function resultsOf(engine: Opened) {
  const { learner } = engine
  const gradients = [await gradientOf(engine), await gradientOf(engine, batch.slice(0, 1))]
  // The critic's head starts at zero, so only its second step reaches the layers.
  await gradientOf(engine, batch, 'critic')
  gradients.push(await gradientOf(engine, batch, 'critic'))
  await learner.score(batch, { weights: 'reference' })
  await learner.blend('reference', 0.5)
  const [state, exported] = [scratch(), scratch()]
  await learner.save(state)
  await learner.writeModel!(exported)
  await learner.update(batch, unevenLoss, { optimizer: smoothAdam })
  await learner.score(batch)
  await learner.load(state)
  const scores = []
  for (const weights of ['policy', 'reference', 'base']) scores.push(await learner.score(batch, { weights }))
  return { gradients, scores, exported, replies: await repliesOf(engine) }
}

test('one process agrees with autograd, and DDP and FSDP with one process', async (context) => {
  const found = errors(context)
  const alone = await openTorch(context, { weights: 'all' })
  expect(alone.learner.trainsAllWeights).toBe(true)
  await expect(alone.learner.getAdapter()).rejects.toThrow(/trains all weights/)
  const expected = await resultsOf(alone)
  const base = expected.scores[2]!
  const derivatives = base.map(unevenLoss).map(({ dLogprobs, dEntropy }) => ({ dLogprobs, dEntropy }))
  const gradient = join(scratch(), 'gradient')
  const exports = [expected.exported]

  for (const parallel of ['ddp', 'fsdp']) {
    const pair = await openTorch(context, { weights: 'all', processes: 2, parallel, memory: 0.5 })
    const { gradients, scores, replies, exported } = await resultsOf(pair)
    await pair.close()
    const distances = gradients.map((one, at) => worstDistance(one, expected.gradients[at]!))
    await context.annotate(`${parallel}: ${distances.map((one) => one.toExponential(1))}`)
    expect(Math.max(...distances)).toBeLessThan(1e-4)
    for (const [at, one] of scores.entries()) found.scores(one, expected.scores[at]!)
    expect(replies).toEqual(expected.replies)
    exports.push(exported)
  }

  const [theirs, ...reloaded] = await askPython(needPython(context), [
    { call: 'score', model: tinyModel(), sequences: batch, derivatives, gradient },
    ...exports.map((model) => ({ call: 'score', model, sequences: batch })),
  ])
  found.scores(base, theirs)
  found.tensors('gradient', expected.gradients[0]!, await alone.model.readTensors(gradient))
  for (const scores of reloaded) found.scores(expected.scores[0]!, scores)
  await found.report()
})

test('in bf16, FSDP samples from its cache and differentiates as one process does', async (context) => {
  const options = { weights: 'all', dtype: 'bfloat16' }
  const expected = await gradientOf(await openTorch(context, options))
  const pair = await openTorch(context, { ...options, processes: 2, parallel: 'fsdp' })
  const [found, { gap }] = [await gradientOf(pair), await sample(pair, [[5, 6, 7], [9]], 20, 0.8)]
  await context.annotate(`gradient ${worstDistance(found, expected)}, logprobs ${gap}`)
  // bf16 keeps 8 bits, and this model's weights are large.
  expect(worstDistance(found, expected)).toBeLessThan(0.1)
  expect(gap).toBeLessThan(0.1)
})

test('a run resumes exactly, and is evaluated and exported from its model/', async (context) => {
  const cwd = tinyProject(scratch(), [{ id: 'loss', options: { kl: 0.01 } }])
  async function succeed(...args: string[]) {
    const result = await rlvr([...args, '--json'], { cwd, env: { RLVR_PYTHON: needPython(context) } })
    expect(result.code, result.stderr).toBe(0)
    return result.lines()
  }
  const flags = [...torchFlags(context), '--set=engine.weights=all']
  await succeed('train', ...flags, '--out=whole')
  await succeed('train', ...flags, '--out=parts', '--steps=3')
  await succeed('train', '--out=parts', '--resume', '--steps=6', '--set=checkpoint.keep=2')
  const figures = (run: string) => readLines(cwd, run, 'metrics.jsonl').map(({ loss, gradNorm }) => [loss, gradNorm])
  expect(figures('parts')).toEqual(figures('whole'))
  expect(existsSync(join(cwd, 'whole/adapter'))).toBe(false)

  const [{ file, strict }] = await succeed('eval', 'whole')
  expect(readJson(file).model).toMatch(/whole.model$/)
  expect(strict).toBe(readJson(cwd, 'whole/summary.json').eval.after.strict)
  await succeed('export', 'parts', '--checkpoint=3', '--out=exported')
  await succeed('train', '--model=exported', '--steps=1', '--out=on-onnx')

  const moved = await rlvr(['train', '--out=parts', '--resume', '--steps=7'].concat('rlvr.config.json'), { cwd })
  expect([moved.code, moved.stderr]).toEqual([2, expect.stringContaining('engine.weights was "all"')])
})
