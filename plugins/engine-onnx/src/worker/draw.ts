// Picks one token from a row of probabilities.
import type { DecodingStep, DrawSettings } from '@rlvr/core'
import { likeliestFew, type OpenReply } from '@rlvr/core/engines'
import type { Floats } from './rows.js'

/** Up to this `topK`, one pass finds the likeliest faster than a sort. */
const FEW = 256

function totalOf(weights: Float32Array): number {
  let total = 0
  for (let i = 0; i < weights.length; i++) total += weights[i]!
  return total
}

function likeliest(weights: Float32Array): number {
  let best = 0
  for (let i = 1; i < weights.length; i++) if (weights[i]! > weights[best]!) best = i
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

/** The weights that a cut may keep, from the largest down. Sorting them all would take longer than the model does. */
function candidates(weights: Float32Array, topK: number, topP: number): Float32Array {
  if (topK >= 1 && topK <= FEW) return Float32Array.from(likeliestFew(weights, Math.floor(topK)), (id) => weights[id]!)
  // Even all together, weights below this are less than what `topP` leaves out.
  const least = topK > 0 ? 0 : ((1 - topP) * totalOf(weights)) / (2 * weights.length)
  const kept = new Float32Array(weights.length)
  let count = 0
  for (let i = 0; i < weights.length; i++) if (weights[i]! >= least) kept[count++] = weights[i]!
  return kept
    .subarray(0, count)
    .sort()
    .reverse()
    .subarray(0, topK || count)
}

/** Zeroes all but the `topK` likeliest, and then all but the smallest set that holds `topP` of what is left. */
function truncate(weights: Float32Array, topK: number, topP: number): Float32Array {
  const sorted = candidates(weights, topK, topP)
  let left = topP * totalOf(topK ? sorted : weights)
  let last = 0
  for (left -= sorted[0]!; left > 0 && last + 1 < sorted.length; left -= sorted[last]!) last++
  const [kept, least] = [new Float32Array(weights.length), sorted[last]!]
  for (let i = 0; i < weights.length; i++) if (weights[i]! >= least) kept[i] = weights[i]!
  return kept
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
  if (topK > 0 || topP < 1) weights = truncate(weights, topK, topP)
  return atQuantile(weights, weights === probs ? u : u * totalOf(weights))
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
