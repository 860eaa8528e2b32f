// Inputs for an engine, and distances between what two engines give. The GPU kit uses these too, so no vitest here.
import assert from 'node:assert/strict'
import { type Adapter, createRandom, type Sequence, type SequenceLoss, type Tensor, type TokenScores } from '@rlvr/core'
import type { GoldenCase } from './models.js'

export const optimizer = { learningRate: 1e-3, beta1: 0.9, beta2: 0.999, epsilon: 1e-8, weightDecay: 0, maxGradNorm: 1 }

/** A large epsilon keeps a step smooth in the gradient, so that two engines take the same one. */
export const smoothAdam = { ...optimizer, learningRate: 0.01, epsilon: 1e-2, weightDecay: 0.1 }

/** Groups that share a system prompt, with repeated replies, shared openings and a span that skips tokens. */
export function unevenBatch(groups = 4, longest = 60): Sequence[] {
  const random = createRandom('uneven batch')
  const ids = (least: number, most: number) => Array.from({ length: random.int(least, most) }, () => random.int(3, 300))
  const system = ids(20, 20)
  return Array.from({ length: groups }, () => [...system, ...ids(1, 30)]).flatMap((promptIds) => {
    const [one, two] = [ids(6, longest), ids(6, longest)]
    return [one, one, [...one.slice(0, 5), ...two], two].map((tokens, at) => {
      const spans = [
        { start: 0, end: 2, version: 0 },
        { start: at === 3 ? 4 : 2, end: tokens.length, version: 0 },
      ]
      return { promptIds, tokens, spans }
    })
  })
}

export const unevenLoss: SequenceLoss = ({ logprobs, values }, index) => {
  const waves = (phase: number) => (values ?? logprobs).map((_, at) => Math.sin(phase + 3 * index + at))
  return values ? { value: 1, dValues: waves(0) } : { value: 1, dLogprobs: waves(0), dEntropy: waves(1) }
}

export function largestGap(ours: number[][], theirs: number[][]): number {
  assert.deepEqual(
    ours.map(({ length }) => length),
    theirs.map(({ length }) => length),
  )
  const flat = theirs.flat()
  return Math.max(...ours.flat().map((value, i) => Math.abs(value - flat[i]!)))
}

export function relativeL2(ours: Tensor, theirs: Tensor): number {
  assert.deepEqual(ours.shape, theirs.shape)
  const norm = (values: Float32Array) => Math.sqrt(values.reduce((sum, value) => sum + value * value, 0))
  const distance = norm(ours.data.map((value, i) => value - theirs.data[i]!))
  return distance === 0 ? 0 : distance / norm(theirs.data)
}

/** The largest relative L2 distance between tensors of one name. */
export function worstDistance(ours: Record<string, Tensor>, theirs: Record<string, Tensor>): number {
  assert.deepEqual(Object.keys(ours).sort(), Object.keys(theirs).sort())
  return Math.max(...Object.entries(theirs).map(([name, tensor]) => relativeL2(ours[name]!, tensor)))
}

export const byPeftName = ({ modules }: Adapter): Record<string, Tensor> =>
  Object.fromEntries(
    Object.entries(modules).flatMap(([module, { a, b }]) => [
      [`base_model.model.${module}.lora_A.weight`, a],
      [`base_model.model.${module}.lora_B.weight`, b],
    ]),
  )

export const lossOf = (derivatives: GoldenCase['derivatives']) => (_: TokenScores, i: number) => ({
  value: 0,
  ...derivatives[i],
})
