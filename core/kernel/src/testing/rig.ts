// What the engine checks work with: an engine at known weights, some inputs, and ways to compare results.

import assert from 'node:assert/strict'
import {
  type Adapter,
  type Completion,
  type Learner,
  type OptimizerSettings,
  type SampleRequest,
  type Sampler,
  type Sequence,
  type SequenceLoss,
  sequenceOf,
  type Tokenizer,
  type TokenScores,
} from '@rlvr/contracts'
import { createRandom } from '../helpers/random.js'

export interface Ports {
  sampler: Sampler
  learner: Learner
  tokenizer: Tokenizer
  close(): Promise<void>
}

export interface Rig extends Ports {
  /** The adapter that the engine starts each check with. Both of its matrices are non-zero. */
  adapter: Adapter
  /** Prompts of different lengths. */
  prompts: [number[], number[], number[]]
  /** Replies of different lengths. The first two share a prompt. */
  sequences: Sequence[]
  /** Another instance of the engine, which the caller closes. */
  open(): Promise<Ports>
  /** Compares logprobs and the like, within the engine's tolerance. */
  near(actual: number[], expected: number[], what: string): void
}

export type Checks = Record<string, (rig: Rig) => Promise<void>>

export const optimizer: OptimizerSettings = {
  learningRate: 0.01,
  beta1: 0.9,
  beta2: 0.999,
  epsilon: 1e-8,
  weightDecay: 0,
  maxGradNorm: 0,
}

/** Puts the engine at the same weights as for every other check. */
export async function prepare(ports: Ports, open: Rig['open'], tolerance: number): Promise<Rig> {
  const { learner, sampler, tokenizer } = ports
  const random = createRandom('engine checks')
  const shape = await learner.getAdapter()
  const adapter = withValues(
    shape,
    valuesOf(shape).map(() => (random.next() - 0.5) * 0.1),
  )
  await learner.setAdapter(adapter)
  await sampler.sync(0)
  const ordinary = Array.from({ length: tokenizer.size }, (_, id) => id).filter((id) => !tokenizer.stopIds.includes(id))
  const ids = (length: number): number[] => Array.from({ length }, () => random.pick(ordinary))
  const prompts: Rig['prompts'] = [ids(5), ids(19), ids(1)]
  const sequences = [
    sequenceOf(prompts[0], ids(7)),
    sequenceOf(prompts[0], ids(3)),
    sequenceOf(prompts[1], ids(11)),
    sequenceOf(prompts[2], ids(1)),
  ]
  const near: Rig['near'] = (actual, expected, what) => {
    assert.equal(actual.length, expected.length, `${what}: the lengths differ`)
    assert(gap(actual, expected) <= tolerance, `${what}: off by ${gap(actual, expected)}`)
  }
  return { ...ports, adapter, prompts, sequences, open, near }
}

export const requestOf = (promptIds: number[], more: Partial<SampleRequest> = {}): SampleRequest => ({
  promptIds,
  seeds: [1, 2, 3],
  temperature: 1,
  maxTokens: 12,
  ignoreStopIds: true,
  ...more,
})

export const draw = async ({ sampler }: Ports, request: SampleRequest): Promise<Completion[]> =>
  (await sampler.sample([request]))[0]!

export const tokensOf = (completions: Completion[]): number[][] => completions.map(({ tokens }) => [...tokens])

export const logprobsOf = (scores: Pick<TokenScores, 'logprobs'>[]): number[] =>
  scores.flatMap(({ logprobs }) => [...logprobs])

export const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0)

export const norm = (values: number[]): number => Math.sqrt(sum(values.map((value) => value ** 2)))

/** The largest difference. It is NaN if any value is. */
export const gap = (a: number[], b: number[]): number =>
  a.reduce((most, value, at) => Math.max(most, Math.abs(value - b[at]!)), 0)

/** Compares gradients or weights by their relative distance. */
export function assertSame(actual: number[], expected: number[], what: string, tolerance = 1e-3): void {
  assert.equal(actual.length, expected.length, `${what}: the sizes differ`)
  const distance = norm(actual.map((value, at) => value - expected[at]!)) / norm(expected)
  assert(distance <= tolerance, `${what}: a relative distance of ${distance}`)
}

export const likelihood: SequenceLoss = ({ logprobs }) => ({ value: -sum(logprobs), dLogprobs: logprobs.map(() => -1) })

export const valueLoss: SequenceLoss = ({ values = [] }) => ({
  value: sum(values.map((value) => (value - 1) ** 2 / 2)),
  dValues: values.map((value) => value - 1),
})

/** Every number of an adapter, in an order that does not depend on the engine. */
export const valuesOf = ({ modules }: Adapter): number[] =>
  Object.keys(modules)
    .sort()
    .flatMap((name) => [...modules[name]!.a.data, ...modules[name]!.b.data])

export function withValues(adapter: Adapter, values: number[]): Adapter {
  const copy = structuredClone(adapter)
  let at = 0
  for (const name of Object.keys(copy.modules).sort()) {
    for (const { data } of [copy.modules[name]!.a, copy.modules[name]!.b]) {
      data.set(values.slice(at, at + data.length))
      at += data.length
    }
  }
  return copy
}
