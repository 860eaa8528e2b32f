// Picks one token from a row of probabilities.
import type { DecodingStep, DrawSettings } from '@rlvr/core'
import type { OpenReply } from '@rlvr/core/engines'
import type { Floats } from './session.js'

function likeliest(weights: Float32Array): number {
  let best = 0
  for (let i = 1; i < weights.length; i++) if (weights[i]! > weights[best]!) best = i
  return best
}

/** The `count` likeliest tokens, in order. Few get past the last of those so far, so it takes one pass. */
export function likeliestFew(weights: Float32Array, count: number): number[] {
  const best: number[] = []
  let bar = count > 0 ? -1 : Infinity
  for (let i = 0; i < weights.length; i++) {
    if (weights[i]! <= bar) continue
    let at = Math.min(best.length, count - 1)
    for (; at > 0 && weights[best[at - 1]!]! < weights[i]!; at--) best[at] = best[at - 1]!
    best[at] = i
    if (best.length === count) bar = weights[best[count - 1]!]!
  }
  return best
}

/** Walks up to the quantile `u`. Rounding can leave the total a hair short; the likeliest token takes that sliver. */
function atQuantile(weights: Float32Array, u: number): number {
  let left = u
  for (let i = 0; i < weights.length; i++) {
    left -= weights[i]!
    if (left < 0) return i
  }
  return likeliest(weights)
}

/** Zeroes all but the `topK` likeliest, and then all but the smallest set that holds `topP` of what is left. */
function truncate(weights: Float32Array, topK: number, topP: number): Float32Array {
  const sorted = weights.toSorted().reverse().subarray(0, topK)
  let left = topP * sorted.reduce((total, weight) => total + weight, 0)
  let last = 0
  for (left -= sorted[0]!; left > 0 && last + 1 < sorted.length; left -= sorted[last]!) last++
  return weights.map((weight) => (weight >= sorted[last]! ? weight : 0))
}

/** `probs` are at the temperature `given`. `u` is uniform in [0, 1). */
export function draw(
  probs: Float32Array,
  given: number,
  { temperature, topK = 0, topP = 1 }: DrawSettings,
  u: number,
): number {
  if (temperature === 0) return likeliest(probs)
  let weights = probs
  if (temperature !== given) {
    const top = probs[likeliest(probs)]!
    weights = probs.map((p) => (p / top) ** (given / temperature))
  }
  if (topK > 0 || topP < 1) weights = truncate(weights, topK || weights.length, topP)
  return atQuantile(weights, weights === probs ? u : u * weights.reduce((total, weight) => total + weight, 0))
}

export function decodingStep(probs: Float32Array, entropy: number): DecodingStep {
  const logprobs = new Float32Array(probs.length)
  let varentropy = 0
  for (let i = 0; i < probs.length; i++) {
    logprobs[i] = Math.log(probs[i]!)
    if (probs[i]! > 0) varentropy += probs[i]! * (logprobs[i]! + entropy) ** 2
  }
  return { logprobs, entropy, varentropy }
}

export const temperatureOf = ({ request }: OpenReply): number => request.temperature || 1

/** What a graph takes to give each row's probabilities at its reply's temperature. */
export const sharpnessOf = (replies: OpenReply[]): Floats => ({
  shape: [replies.length, 1],
  data: Float32Array.from(replies, (reply) => 1 / temperatureOf(reply)),
})

/** Adds a token to the reply, and returns it. A reply with a strategy needs `step`. */
export function drawNext(
  reply: OpenReply,
  probs: Float32Array,
  entropy: number,
  stopIds: readonly number[],
  step?: DecodingStep,
): number {
  if (Number.isNaN(entropy)) throw new Error("The model's logits are not finite. Check its weights and its adapter.")
  const { request, completion, strategy, random } = reply
  const token = draw(probs, temperatureOf(reply), strategy?.(step!) ?? request, random.next())
  completion.tokens.push(token)
  completion.logprobs.push(Math.log(probs[token]!))
  completion.entropies.push(entropy)
  if (!request.ignoreStopIds && stopIds.includes(token)) completion.stop = 'end'
  return token
}
