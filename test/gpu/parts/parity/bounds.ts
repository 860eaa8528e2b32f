import { createRandom, type Learner, type TokenScores } from '@rlvr/core'
import { largestGap } from '../../../support/compare.js'

/**
 * `scores` bounds the largest gap of any logprob or entropy, and `gradient` the worst tensor's relative L2
 * distance. `mean` bounds the logprobs' mean gap: rounding leaves a few tokens far out, and a fault moves them all.
 * test/gpu/README.md gives the reasons for those of bf16.
 */
export const BOUNDS = {
  float32: { scores: 1e-4, mean: 1e-5, gradient: 1e-4 },
  bfloat16: { scores: 0.2, mean: 0.03, gradient: 0.15 },
}
export type Dtype = keyof typeof BOUNDS
export const DTYPES = Object.keys(BOUNDS) as Dtype[]

const rowsOf = (scores: TokenScores[]): number[][] => scores.flatMap(({ logprobs, entropy }) => [logprobs, entropy])

export const scoreGap = (ours: TokenScores[], theirs: TokenScores[]): number => largestGap(rowsOf(ours), rowsOf(theirs))

/** A new adapter's B is zero, which would hide any fault in applying it. */
export async function randomizeAdapter(learner: Learner, seed: string, range = 0.1): Promise<void> {
  const [adapter, random] = [await learner.getAdapter(), createRandom(seed)]
  for (const { b } of Object.values(adapter.modules)) b.data.set(b.data.map(() => (random.next() - 0.5) * range))
  await learner.setAdapter(adapter)
}
