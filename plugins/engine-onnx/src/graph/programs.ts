// The graphs that the engine runs.
import type { Architecture } from '../families/family.js'
import { cachedAttention, treeAttention } from './attention.js'
import type { GraphSpec } from './encode.js'
import { differentiate } from './gradients.js'
import { type LoraShape, traceFinalNorm, traceLayer } from './layer.js'
import { div, gather, gemm, input, ints, mul, op, reach, reshape, sub, sum, type Value } from './ops.js'

const BLOCK = 256

export type Programs = ReturnType<typeof buildPrograms>

/**
 * Training and prefill run one layer's graph over and over, with the weights as inputs: it loads at once, and lets
 * the forward pass end before the loss is known. Decoding has one graph with the weights built in, since with so
 * few rows repacking them at every token would cost as much as using them.
 */
export function buildPrograms(arch: Architecture, lora: LoraShape, vocabulary: number) {
  const [x, dy] = [input('x'), input('dy')]
  const layer = traceLayer(arch, lora, x, treeAttention(arch))
  const [dx, ...gradients] = differentiate(layer.output, dy, [x, ...layer.trainable])
  const backward = {
    dx: dx!,
    ...Object.fromEntries(layer.trainable.map(({ name }, at) => [`d.${name}`, gradients[at]!])),
  }
  const kept = reach(Object.values(backward), (value) => !!value.keep).filter((value) => value.keep)
  const saved = new Map(kept.map((value, at) => [value, `saved${at}`]))

  const normed = traceFinalNorm(arch, x).output
  const { logprobs, probs, entropy } = distribution(normed)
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
  return {
    forward: { outputs: { y: layer.output } },
    prefill: { outputs: { y: layer.output, keys: layer.key, values: layer.value } },
    forwardSaving: {
      outputs: { y: layer.output, ...Object.fromEntries([...saved].map(([value, name]) => [name, value])) },
    },
    backward: { outputs: backward, given: saved },
    norm: { outputs: { y: normed } },
    normBackward: { outputs: { dx: differentiate(normed, dy, [x])[0]! } },
    score: { outputs: scores },
    // A logprob's gradient is its token's head row minus this expected row, so the logits need not be kept.
    scoreSaving: { outputs: { ...scores, expected: div(gemm(probs, input('head')), total) } },
    entropySlope: { outputs: { slope: gemm(mul(probs, sub(logprobs, meanLogprob)), input('head'), { alpha: -1 }) } },
    firstToken: { outputs: { probs, entropy } },
    decode: decodeProgram(arch, lora),
  } satisfies Record<string, GraphSpec>
}

/** `sharpness` is 1 / temperature, for all rows or for each. */
function distribution(hidden: Value): Record<'logprobs' | 'probs' | 'entropy', Value> {
  const logits = gemm(mul(hidden, input('sharpness')), input('head'), { transB: 1 })
  const logprobs = op('LogSoftmax', [logits], { axis: -1 })
  const probs = op('Exp', [logprobs])
  return { logprobs, probs, entropy: op('Neg', [sum(mul(probs, logprobs))]) }
}

/** Sums rows of `width` in two rounds, so that a large term swallows only its own block's tiny ones. */
function sumInBlocks(x: Value, width: number): Value {
  const blocks = Math.ceil(width / BLOCK)
  const padded = width % BLOCK === 0 ? x : op('Pad', [x, ints(0, 0, 0, blocks * BLOCK - width)])
  return sum(sum(reshape(padded, [-1, blocks, BLOCK]), -1, 0))
}

function decodeProgram(arch: Architecture, lora: LoraShape): GraphSpec {
  const outputs: Record<string, Value> = {}
  let x = input('x')
  for (let at = 0; at < arch.layers; at++) {
    const { output, key, value } = traceLayer(arch, lora, x, cachedAttention(arch, `${at}.`), `${at}.`)
    Object.assign(outputs, { [`${at}.keys`]: key, [`${at}.values`]: value })
    x = output
  }
  const { probs, entropy } = distribution(traceFinalNorm(arch, x).output)
  return { outputs: { ...outputs, probs, entropy } }
}
