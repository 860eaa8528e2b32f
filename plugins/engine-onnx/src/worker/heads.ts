// From the last layer's rows to per-token scores, and from their derivatives back to those rows.
import type { DerivativeKind } from '@rlvr/core/engines'
import type { Network, Programs } from './network.js'
import { addScaled, type Feeds, type Floats, floats, pickRows, rowOf, rowsOf, spansOf } from './rows.js'
import type { Prediction } from './tape.js'

/** A token to score, and the row of `hidden` that predicts it. */
export interface Target {
  row: number
  token: number
}

type Derivatives = Record<DerivativeKind, Float64Array>

export interface HeadPass {
  /** Per target. */
  scores: { logprobs?: Float32Array; entropy?: Float32Array; values?: Float32Array }
  /** The gradient of the normed rows. A head with weights adds their gradient to `ownGradient`. */
  backward(derivatives: Derivatives, ownGradient: Float32Array): Promise<Floats>
}

export interface HeadOptions {
  programs: Programs
  temperature: number
  /** Whether a backward pass may follow. */
  saving: boolean
  predictions?: (Prediction | undefined)[] | undefined
}

interface ChunkScores {
  /** Per target. */
  logprobs: number[]
  entropy: number[]
  /** Per row, when saving. */
  expected: Floats
}

/** Scores a chunk of rows. Its logits never leave the graph. */
async function fromLogits(
  network: Network,
  feeds: Feeds,
  targets: Target[],
  { programs, saving }: HeadOptions,
): Promise<ChunkScores> {
  const flat = Int32Array.from(targets, ({ row, token }) => row * network.vocabulary + token)
  const out = await network.run(saving ? programs.scoreSaving : programs.score, feeds, {
    targets: { shape: [flat.length], data: flat },
  })
  return {
    logprobs: targets.map(({ row }, at) => out.logprobs!.data[at]! - out.logTotal!.data[row]!),
    entropy: targets.map(({ row }) => out.entropy!.data[row]!),
    expected: out.expected!,
  }
}

/** Scores a chunk of rows from what the sampler noted. */
function fromPredictions(predictions: Prediction[], targets: Target[]): ChunkScores {
  const expected = floats(predictions.length, predictions[0]!.expected.length)
  for (const [row, prediction] of predictions.entries()) rowOf(expected, row).set(prediction.expected)
  return {
    logprobs: targets.map(({ row, token }) => predictions[row]!.logprobs.get(token)!),
    entropy: targets.map(({ row }) => predictions[row]!.entropy),
    expected,
  }
}

/** The language model's head, one chunk of rows at a time. `predictions` has what the tape knows of each row. */
export async function languageHead(
  network: Network,
  hidden: Floats,
  targets: Target[],
  options: HeadOptions,
): Promise<HeadPass> {
  const { programs, temperature, saving, predictions } = options
  const spans = spansOf(hidden.shape[0]!, network.logitRows)
  const sharpness = { shape: [1], data: Float32Array.of(1 / temperature) }
  const [logprobs, entropy] = [new Float32Array(targets.length), new Float32Array(targets.length)]
  const expected = floats(saving ? hidden.shape[0]! : 0, hidden.shape[1]!)
  const isKnown = targets.every(
    ({ row, token }) => predictions?.[row]?.temperature === temperature && predictions[row].logprobs.has(token),
  )
  for (const [start, end] of spans) {
    const x = rowsOf(hidden, start, end)
    const inside = [...targets.keys()].filter((at) => targets[at]!.row >= start && targets[at]!.row < end)
    const own = inside.map((at) => ({ row: targets[at]!.row - start, token: targets[at]!.token }))
    const scores = isKnown
      ? fromPredictions(predictions!.slice(start, end) as Prediction[], own)
      : await fromLogits(network, { x, sharpness }, own, options)
    for (const [k, at] of inside.entries()) {
      logprobs[at] = scores.logprobs[k]!
      entropy[at] = scores.entropy[k]!
    }
    if (saving) expected.data.set(scores.expected.data, start * x.shape[1]!)
  }

  async function backward({ dLogprobs, dEntropy }: Derivatives): Promise<Floats> {
    const gradient = floats(...hidden.shape)
    const entropyWeight = new Float64Array(hidden.shape[0]!)
    for (const [at, { row, token }] of targets.entries()) {
      const [into, chosen, mean] = [rowOf(gradient, row), rowOf(network.base.head, token), rowOf(expected, row)]
      const factor = dLogprobs[at]! / temperature
      for (let i = 0; i < into.length; i++) into[i]! += factor * (chosen[i]! - mean[i]!)
      entropyWeight[row]! += dEntropy[at]! / temperature
    }
    if (entropyWeight.every((weight) => weight === 0)) return gradient
    for (const [start, end] of spans) {
      const { slope } = await network.run(programs.entropySlope, { x: rowsOf(hidden, start, end), sharpness })
      for (let row = 0; row < end - start; row++)
        addScaled(rowOf(gradient, start + row), rowOf(slope!, row), entropyWeight[start + row])
    }
    return gradient
  }
  return { scores: { logprobs, entropy }, backward }
}

/** The critic's head: `weights` holds one weight per dimension, then a bias. */
export async function valueHead(
  network: Network,
  hidden: Floats,
  targets: Target[],
  weights: Float32Array,
): Promise<HeadPass> {
  const width = hidden.shape[1]!
  const normed = pickRows(
    (await network.run(network.rough.norm, { x: hidden })).y!,
    targets.map(({ row }) => row),
  )
  const values = Float32Array.from(targets, (_, at) =>
    rowOf(normed, at).reduce((total, h, i) => total + h * weights[i]!, weights[width]!),
  )
  async function backward({ dValues }: Derivatives, ownGradient: Float32Array): Promise<Floats> {
    const gradient = floats(...hidden.shape)
    for (const [at, { row }] of targets.entries()) {
      addScaled(rowOf(gradient, row), weights, dValues[at])
      addScaled(ownGradient.subarray(0, width), rowOf(normed, at), dValues[at])
      ownGradient[width]! += dValues[at]!
    }
    return gradient
  }
  return { scores: { values }, backward }
}
