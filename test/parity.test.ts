// The engine against transformers and PEFT. `--reporter=verbose` prints the measured errors.
import type { TokenScores } from '@rlvr/core'
import { describe, expect, test } from 'vitest'
import { byPeftName, largestGap, lossOf, optimizer } from './support/compare.js'
import { golden, tinyAdapter, tinyModel, tinyModels, tinyVariants } from './support/models.js'
import { needModel, needPython } from './support/needs.js'
import { compareRealModel, type Engine, errors, sample, start } from './support/parity.js'
import { askPython } from './support/reference.js'
import { scratch } from './support/scratch.js'

describe('golden values', () => {
  test.for([...tinyModels, ...tinyVariants])('%s', async (name, context) => {
    const { sequences, base, cases } = golden(name)
    const found = errors(context)
    const [whole, split] = await Promise.all([start(tinyModel(name)), start(tinyModel(name), { memory: 0.01 })])
    const { model, learner } = whole
    found.scores(await learner.score(sequences), base)

    for (const side of [whole, split]) await side.learner.setAdapter(await model.readAdapter(tinyAdapter(name)))
    for (const { temperature, derivatives, scores, gradient } of cases) {
      found.scores(await learner.score(sequences, { temperature }), scores)
      const gradientOn = async ({ learner }: Engine) =>
        byPeftName(await learner.gradient(sequences, lossOf(derivatives), { temperature }))
      const ours = await gradientOn(whole)
      found.tensors('gradient', ours, await model.readTensors(gradient))
      found.tensors('split', await gradientOn(split), ours)
    }

    const prompts = [...new Set(sequences.map(({ promptIds }) => String(promptIds)))].map((ids) =>
      ids.split(',').map(Number),
    )
    for (const temperature of [0, 0.7, 2]) {
      const { sequences, gap } = await sample(whole, prompts, 80, temperature)
      found.check('sampler', gap)
      expect(Math.max(...sequences.flatMap(({ tokens }) => tokens))).toBeLessThan(model.tokenizer.size)
    }
    await found.report()
  })
})

test('PEFT loads an adapter that each family has trained, and agrees', async (context) => {
  const python = needPython(context)
  const found = errors(context)
  const [calls, ours] = [[], []] as [{ call: string; [argument: string]: unknown }[], TokenScores[][]]
  for (const name of tinyModels) {
    const { model, learner } = await start(tinyModel(name))
    const { sequences, base, cases } = golden(name)
    await learner.update(sequences, lossOf(cases[0]!.derivatives), { optimizer: { ...optimizer, learningRate: 0.01 } })
    const adapter = scratch()
    await model.writeAdapter(adapter, await learner.getAdapter())
    const scores = await learner.score(sequences)
    // PEFT only warns about missing keys, so the adapter must matter.
    expect(largestGap([scores[1]!.logprobs], [base[1]!.logprobs])).toBeGreaterThan(0.1)
    ours.push(scores)
    calls.push({ call: 'score', model: model.name, adapter, sequences })
  }
  for (const [i, theirs] of (await askPython(python, calls)).entries()) found.scores(ours[i]!, theirs)
  await found.report()
})

test('SmolLM2, from messages to gradients', (context) => compareRealModel(context, needModel(context)))
