// From the last layer's rows to per-token scores, and from their derivatives back to those rows.
import type { LossTerm } from '@rlvr/core'
import type { Network } from './network.js'
import { addScaled, type Floats, floats, pickRows, rowOf } from './session.js'

/** A token to score, and the row of `hidden` that predicts it. */
export interface Target {
  row: number
  token: number
}

type Derivatives = Record<keyof Pick<LossTerm, 'dLogprobs' | 'dEntropy' | 'dValues'>, Float64Array>

export interface HeadPass {
  /** Per target. */
  scores: { logprobs?: Float32Array; entropy?: Float32Array; values?: Float32Array }
  /** The gradient of the normed rows. A head with weights adds their gradient to `ownGradient`. */
  backward(derivatives: Derivatives, ownGradient: Float32Array): Promise<Floats>
}

function* chunksOf(hidden: Floats, size: number): Generator<{ start: number; x: Floats }> {
  const [rows = 0, width = 0] = hidden.shape
  const even = Math.ceil(rows / Math.ceil(rows / size))
  for (let start = 0; start < rows; start += even) {
    const data = hidden.data.subarray(start * width, (start + even) * width)
    yield { start, x: { shape: [data.length / width, width], data } }
  }
}

/** The language model's head. Logits exist only for one chunk of rows at a time, and never leave the graph. */
export async function languageHead(
  network: Network,
  hidden: Floats,
  targets: Target[],
  temperature: number,
  saving: boolean,
): Promise<HeadPass> {
  const sharpness = { shape: [1], data: Float32Array.of(1 / temperature) }
  const [logprobs, entropy] = [new Float32Array(targets.length), new Float32Array(targets.length)]
  const expected = floats(saving ? hidden.shape[0]! : 0, hidden.shape[1]!)
  for (const { start, x } of chunksOf(hidden, network.logitRows)) {
    const inside = [...targets.entries()].filter(([, { row }]) => row >= start && row < start + x.shape[0]!)
    const flat = Int32Array.from(inside, ([, { row, token }]) => (row - start) * network.vocabulary + token)
    const out = await network.run(saving ? 'scoreSaving' : 'score', {
      x,
      sharpness,
      targets: { shape: [flat.length], data: flat },
    })
    for (const [k, [at, { row }]] of inside.entries()) {
      logprobs[at] = out.logprobs!.data[k]! - out.logTotal!.data[row - start]!
      entropy[at] = out.entropy!.data[row - start]!
    }
    if (saving) expected.data.set(out.expected!.data, start * x.shape[1]!)
  }

  async function backward({ dLogprobs, dEntropy }: Derivatives): Promise<Floats> {
    const gradient = floats(...hidden.shape)
    const entropyWeight = new Float64Array(hidden.shape[0]!)
    for (const [at, { row, token }] of targets.entries()) {
      const [into, chosen, mean] = [rowOf(gradient, row), rowOf(network.base.top.head, token), rowOf(expected, row)]
      const factor = dLogprobs[at]! / temperature
      for (let i = 0; i < into.length; i++) into[i]! += factor * (chosen[i]! - mean[i]!)
      entropyWeight[row]! += dEntropy[at]! / temperature
    }
    if (entropyWeight.every((weight) => weight === 0)) return gradient
    for (const { start, x } of chunksOf(hidden, network.logitRows)) {
      const { slope } = await network.run('entropySlope', { x, sharpness })
      for (let row = 0; row < x.shape[0]!; row++)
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
    (await network.run('norm', { x: hidden })).y!,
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
