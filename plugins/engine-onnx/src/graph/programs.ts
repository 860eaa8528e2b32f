// The graphs that the engine runs.
import type { Architecture } from '../families/family.js'
import { cachedAttention, treeAttention } from './attention.js'
import type { GraphSpec } from './encode.js'
import { differentiate } from './gradients.js'
import { type LoraShape, traceFinalNorm, traceLayer } from './layer.js'
import { add, gather, gemm, input, mul, op, reach, reshape, sum, type Value } from './ops.js'

export type Programs = ReturnType<typeof buildPrograms>

/**
 * Training and prefill run one layer's graph over and over, with the weights as inputs: it loads at once, and lets
 * the forward pass end before the loss is known. Decoding has one graph with the weights built in, since with so
 * few rows repacking them at every token would cost as much as using them.
 */
export function buildPrograms(arch: Architecture, lora: LoraShape) {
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
  const scores = { entropy, logprobs: gather(reshape(logprobs, [-1]), input('targets', 'int32')) }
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
    scoreSaving: { outputs: { ...scores, expected: gemm(probs, input('head')) } },
    entropySlope: { outputs: { slope: gemm(mul(probs, add(logprobs, entropy)), input('head'), { alpha: -1 }) } },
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
