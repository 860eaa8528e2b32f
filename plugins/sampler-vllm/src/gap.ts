// Compares a server's logprobs with the learner's.
import { sum } from '@rlvr/core'

/** Fewer tokens than this say little, so the mean is taken as if there were this many. */
const ENOUGH_TOKENS = 32
/** Under this, a gap is fp32's rounding. */
const ROUNDING = 1e-4

/**
 * The default limits. In bfloat16, which is vLLM's default, rounding alone gives a gap of about 0.05 with the base
 * model, and about 0.1 once an adapter has taken it far from there.
 */
export const MAX_GAP = { untrained: 0.1, trained: 0.3 }

export const ifOnlyRounding = (id: string): string =>
  `If it only rounds coarsely, serve it unquantized with --dtype float16, or raise ${id}.maxGap.`

const distances = (a: readonly number[], b: readonly number[]): number[] =>
  a.map((value, at) => Math.abs(value - b[at]!))

export const meanGap = (a: readonly number[], b: readonly number[], atLeast = 1): number =>
  sum(distances(a, b)) / Math.max(a.length, atLeast)

export const exceeds = (served: readonly number[], own: readonly number[], maxGap: number): boolean =>
  !(meanGap(served, own, ENOUGH_TOKENS) <= maxGap)

export const couldBeStale = (served: readonly number[], own: readonly number[]): boolean =>
  served.length >= ENOUGH_TOKENS && meanGap(served, own) > ROUNDING

/**
 * True if a server's logprobs clearly fit older weights better than those that it was given. Noise takes it equally far
 * from both, so this needs no threshold, and sees an update that is too small for one.
 */
export function fitsOlder(served: readonly number[], given: readonly number[], older: readonly number[]): boolean {
  const [toGiven, toOlder] = [distances(served, given), distances(served, older)]
  const forOlder = toOlder.filter((distance, at) => distance < toGiven[at]!).length
  const forGiven = toOlder.filter((distance, at) => distance > toGiven[at]!).length
  return forOlder >= ENOUGH_TOKENS / 2 && forOlder > 3 * forGiven && sum(toOlder) < sum(toGiven) / 2
}

/**
 * The server's logprobs at `temperature`, from its raw ones. It gives too little to rescale, so this takes the
 * learner's at that temperature, and adds the server's error as the temperature scales it.
 */
export const atTemperature = (served: number[], raw: number[], tempered: number[], temperature: number): number[] =>
  served.map((logprob, at) => Math.min(0, tempered[at]! + (logprob - raw[at]!) / temperature))

export const nats = (gap: number): string => `${Number(gap.toPrecision(2))} nats a token`
