import assert from 'node:assert/strict'
import type { LossTerm, Sequence, SequenceLoss } from '@rlvr/contracts'
import {
  assertSame,
  type Checks,
  likelihood,
  logprobsOf,
  norm,
  optimizer,
  sum,
  valueLoss,
  valuesOf,
  withValues,
} from './rig.js'

/** Weighs each sequence and each token differently, so that a mix-up shows. */
const uneven: SequenceLoss = ({ logprobs, entropy }, index) => {
  const dLogprobs = logprobs.map((_, at) => Math.sin(1 + at + 5 * index))
  const dEntropy = logprobs.map((_, at) => 2 * Math.cos(at + index))
  const value = sum(logprobs.map((logprob, at) => dLogprobs[at]! * logprob + dEntropy[at]! * entropy[at]!))
  return { value, dLogprobs, dEntropy, metrics: { tokens: logprobs.length } }
}

export const learnerChecks: Checks = {
  async 'a score is the same alone or in a batch'({ learner, sequences, near }) {
    const scores = await learner.score(sequences)
    for (const [at, sequence] of sequences.entries()) {
      assert.equal(scores[at]!.logprobs.length, sequence.tokens.length)
      near(logprobsOf(await learner.score([sequence])), scores[at]!.logprobs, 'logprobs alone and in a batch')
    }
    assert.deepEqual(await learner.score([]), [])
  },

  async 'only tokens inside spans are scored and trained on'({ learner, sequences, near }) {
    const whole = sequences[2]!
    const spans = [
      { start: 0, end: 3, version: 0 },
      { start: 6, end: 9, version: 0 },
    ]
    const turns: Sequence = { ...whole, spans }
    const inside = (at: number): boolean => spans.some(({ start, end }) => at >= start && at < end)
    const expected = logprobsOf(await learner.score([whole])).filter((_, at) => inside(at))
    near(logprobsOf(await learner.score([turns])), expected, 'logprobs inside the spans')
    const masked: SequenceLoss = ({ logprobs }) => ({
      value: 0,
      dLogprobs: logprobs.map((_, at) => (inside(at) ? -1 : 0)),
    })
    const gradient = valuesOf(await learner.gradient([turns], likelihood))
    assertSame(gradient, valuesOf(await learner.gradient([whole], masked)), 'the gradient with spans')
  },

  async 'the gradient matches finite differences, and taking it changes nothing'({ learner, sequences, adapter }) {
    const options = { temperature: 0.8 }
    const gradient = valuesOf(await learner.gradient(sequences, uneven, options))
    const [start, length, step] = [valuesOf(adapter), norm(gradient), 0.003]
    assert.deepEqual(valuesOf(await learner.getAdapter()), start)
    const lossAt = async (distance: number): Promise<number> => {
      await learner.setAdapter(
        withValues(
          adapter,
          start.map((value, at) => value + (distance * gradient[at]!) / length),
        ),
      )
      return sum((await learner.score(sequences, options)).map((scores, index) => uneven(scores, index).value))
    }
    const slope = ((await lossAt(step)) - (await lossAt(-step))) / (2 * step)
    assertSame([slope], [length], 'the slope along the gradient', 0.01)
  },

  async "a batch's gradient is the sum of its sequences'"({ learner, sequences }) {
    const parts: number[][] = []
    for (const [index, sequence] of sequences.entries()) {
      parts.push(valuesOf(await learner.gradient([sequence], (scores) => uneven(scores, index))))
    }
    const total = parts[0]!.map((_, at) => sum(parts.map((part) => part[at]!)))
    assertSame(valuesOf(await learner.gradient(sequences, uneven)), total, 'the gradient of the batch')
  },

  async 'an update reports its loss, and is one clipped AdamW step'({ learner, sequences, adapter }) {
    // A large epsilon keeps the step smooth in the gradient, and makes it show the clipping.
    const settings = { ...optimizer, epsilon: 1e-3, weightDecay: 0.1, maxGradNorm: 0.5 }
    const { learningRate, beta1, beta2, epsilon, weightDecay, maxGradNorm } = settings
    let weights = valuesOf(adapter)
    const [mean, variance] = [weights.map(() => 0), weights.map(() => 0)]
    for (const [at, loss] of [uneven, likelihood].entries()) {
      const gradient = valuesOf(await learner.gradient(sequences, loss))
      const terms = (await learner.score(sequences)).map(loss)
      const update = await learner.update(sequences, loss, { optimizer: settings })
      assert(update.applied)
      assertSame([update.loss], [sum(terms.map(({ value }) => value))], 'the loss')
      assertSame([update.gradNorm], [norm(gradient)], 'the norm before clipping')
      if (loss === uneven) assert.equal(update.metrics.tokens, sum(sequences.map(({ tokens }) => tokens.length)))
      const scale = Math.min(1, maxGradNorm / norm(gradient))
      const expected = weights.map((weight, i) => {
        mean[i] = beta1 * mean[i]! + (1 - beta1) * gradient[i]! * scale
        variance[i] = beta2 * variance[i]! + (1 - beta2) * (gradient[i]! * scale) ** 2
        const [m, v] = [mean[i] / (1 - beta1 ** (at + 1)), variance[i] / (1 - beta2 ** (at + 1))]
        return -learningRate * (m / (Math.sqrt(v) + epsilon) + weightDecay * weight)
      })
      const next = valuesOf(await learner.getAdapter())
      assertSame(
        next.map((value, i) => value - weights[i]!),
        expected,
        `step ${at + 1}`,
      )
      weights = next
    }
  },

  async 'an update that is not finite, or whose loss throws, leaves no trace'({ learner, sequences, adapter }) {
    await learner.update(sequences, likelihood, { optimizer })
    const expected = valuesOf(await learner.getAdapter())
    await learner.setAdapter(adapter)
    const spoilers: ((term: LossTerm) => LossTerm)[] = [
      (term) => ({ ...term, value: Number.NaN }),
      (term) => ({ ...term, dLogprobs: term.dLogprobs!.with(0, Number.NaN) }),
      (term) => ({ ...term, dLogprobs: term.dLogprobs!.with(0, Number.POSITIVE_INFINITY) }),
      (term) => ({ ...term, dLogprobs: term.dLogprobs!.with(0, 1e39) }),
    ]
    const spoiled =
      (spoil: (term: LossTerm) => LossTerm): SequenceLoss =>
      (scores, index) =>
        index === 2 ? spoil(likelihood(scores, index)) : likelihood(scores, index)
    for (const spoil of spoilers)
      assert.equal((await learner.update(sequences, spoiled(spoil), { optimizer })).applied, false)
    await assert.rejects(
      learner.update(
        sequences,
        spoiled(() => assert.fail('a broken loss')),
        { optimizer },
      ),
      /a broken loss/,
    )
    await learner.update(sequences, likelihood, { optimizer })
    assertSame(valuesOf(await learner.getAdapter()), expected, 'the next good update', 1e-6)
  },

  async 'the critic learns values, each from what precedes its token, and leaves the policy alone'(rig) {
    const { learner, sequences, adapter, near } = rig
    const options = { weights: 'critic', optimizer: { ...optimizer, learningRate: 0.001 } }
    const valuesFor = async (sequence: Sequence): Promise<number[]> =>
      (await learner.score([sequence], options))[0]!.values ?? []
    const losses: number[] = []
    for (let step = 0; step < 5; step++) losses.push((await learner.update(sequences, valueLoss, options)).loss)
    assert(losses.at(-1)! < losses[0]!, `the value loss did not fall: ${losses}`)
    assert.deepEqual(valuesOf(await learner.getAdapter()), valuesOf(adapter), "the critic's update moved the policy")

    const sequence = sequences[2]!
    const values = await valuesFor(sequence)
    const changed = await valuesFor({ ...sequence, tokens: sequence.tokens.with(4, sequence.tokens[4]! ^ 1) })
    assert.equal(values.length, sequence.tokens.length)
    assertSame(changed.slice(0, 5), values.slice(0, 5), 'values up to a changed token', 1e-4)
    assert.notEqual(changed[5], values[5], 'the value after a changed token')

    await learner.update(sequences, likelihood, { optimizer })
    near(await valuesFor(sequence), values, "values after the policy's update")
    const afterCritic = valuesOf(await learner.getAdapter())
    await learner.setAdapter(adapter)
    await learner.update(sequences, likelihood, { optimizer })
    assertSame(afterCritic, valuesOf(await learner.getAdapter()), "the policy's first step, after the critic's", 1e-6)
  },
}
