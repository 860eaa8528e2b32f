// The graphs after the last layer: the final norm, and the distribution over the next token.
import type { Architecture } from '../families/family.js'
import type { GraphSpec } from './encode.js'
import { differentiate } from './gradients.js'
import { traceFinalNorm } from './layer.js'
import { div, gather, gemm, input, ints, mul, op, reshape, sub, sum, type Value } from './ops.js'
import type { Projection } from './projection.js'

const BLOCK = 256

export type HeadPrograms = ReturnType<typeof headPrograms>

/** `sharpness` is 1 / temperature, for all rows or for each. Gradients read the head in fp32 under any projection. */
export function headPrograms(arch: Architecture, vocabulary: number, { start, finish }: Projection) {
  const x = input('x')
  const normed = traceFinalNorm(arch, x).output
  const logits = finish(
    start(mul(normed, input('sharpness')), { name: 'head', inputs: arch.hidden, outputs: vocabulary }),
  )
  const logprobs = op('LogSoftmax', [logits], { axis: -1 })
  const probs = op('Exp', [logprobs])
  // LogSoftmax's running sum drops tiny terms, so `probs` add up to 1 only within about 1e-5. A real head's rows
  // share a large common part, which would magnify that in the gradient, so the learner divides by the true total.
  const total = sumInBlocks(probs, vocabulary)
  const logTotal = op('Log', [total])
  const meanLogprob = div(sumInBlocks(mul(probs, logprobs), vocabulary), total)
  const scores = {
    logTotal,
    entropy: sub(logTotal, meanLogprob),
    logprobs: gather(reshape(logprobs, [-1]), input('targets', 'int32')),
  }
  // A logprob's gradient is its token's head row minus this expected row, so the logits need not be kept.
  const expected = div(gemm(probs, input('head')), total)
  return {
    norm: { outputs: { y: normed } },
    normBackward: { outputs: { dx: differentiate([[normed, input('dy')]], [x]).get(x)! } },
    predict: { outputs: { probs, entropy: op('Neg', [sum(mul(probs, logprobs))]) } },
    score: { outputs: scores },
    scoreSaving: { outputs: { ...scores, expected } },
    expect: { outputs: { logTotal, expected }, given: new Map([[probs, 'probs']]) },
    entropySlope: { outputs: { slope: gemm(mul(probs, sub(logprobs, meanLogprob)), input('head'), { alpha: -1 }) } },
  } satisfies Record<string, GraphSpec>
}

/** Sums rows of `width` in two rounds, so that a large term swallows only its own block's tiny ones. */
function sumInBlocks(x: Value, width: number): Value {
  const blocks = Math.ceil(width / BLOCK)
  const padded = width % BLOCK === 0 ? x : op('Pad', [x, ints(0, 0, 0, blocks * BLOCK - width)])
  return sum(sum(reshape(padded, [-1, blocks, BLOCK]), -1, 0))
}
