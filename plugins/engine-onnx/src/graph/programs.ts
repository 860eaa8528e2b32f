// The graphs that the engine runs. Weights are always inputs, so that all graphs share one copy and load at once.
import type { Architecture } from '../families/family.js'
import { cachedAttention, chunkAttention, pagedAttention, treeAttention } from './attention.js'
import type { GraphSpec } from './encode.js'
import { differentiate } from './gradients.js'
import { type Activation, type LoraShape, type TracedLayer, traceFinalNorm, traceLayer } from './layer.js'
import { div, gather, gemm, input, ints, joinColumns, mul, op, reach, reshape, sub, sum, type Value } from './ops.js'
import { type Projection, weightsOnLeft, weightsOnRight } from './projection.js'

const BLOCK = 256

export type Programs = ReturnType<typeof buildPrograms>['programs']

/** What a layer's backward pass takes from the tape, in the order in which `joined` holds them. */
export type Columns = { name: string; width: number }[]

/**
 * Training and prefill run one layer's graph over and over, which lets the forward pass end before the loss is known.
 * Decoding has one graph for all layers, since a run's fixed cost would show with so few rows.
 * A graph named `…Saving` also gives what the backward pass needs. Sampling's graphs join a layer's share into one
 * output, because every output is a buffer that the garbage collector must visit.
 */
export function buildPrograms(arch: Architecture, lora: LoraShape, vocabulary: number) {
  const [x, dy] = [input('x'), input('dy')]
  const layer = traceLayer(arch, lora, x, { attend: treeAttention(arch) })
  const backward = backwardProgram(layer, x, dy, () => true)
  const backwardFromTape = backwardProgram(layer, x, dy, ({ isBulky }) => !isBulky)
  const saved = Object.fromEntries([...backward.given].map(([value, name]) => [name, value]))
  const tapedNames = [...backwardFromTape.given.values()]
  const widthOf = (name: string): number => layer.activations.get(name)!.width
  const layerWidth = Object.keys(saved).reduce((total, name) => total + widthOf(name), arch.hidden)
  const columns: Columns = [
    { name: 'x', width: arch.hidden },
    ...tapedNames.map((name) => ({ name, width: widthOf(name) })),
  ]
  const prefilled = cacheOutputs(layer)
  const normed = traceFinalNorm(arch, x).output
  const { probs, entropy } = distribution(normed, weightsOnLeft)
  const programs = {
    forward: { outputs: { y: layer.output } },
    forwardSaving: { outputs: { y: layer.output, ...saved } },
    backward,
    backwardFromTape,
    norm: { outputs: { y: normed } },
    normBackward: { outputs: { dx: differentiate(normed, dy, [x])[0]! } },
    ...scoringPrograms(normed, vocabulary),
    prefill: { outputs: prefilled },
    prefillSaving: { outputs: { ...prefilled, joined: join(x, layer, tapedNames) } },
    firstToken: { outputs: { probs, entropy } },
    decode: () => decodeProgram(arch, lora, cachedAttention, weightsOnLeft),
    decodeSaving: () => decodeProgram(arch, lora, cachedAttention, weightsOnLeft, tapedNames),
    decodeOne: () => decodeProgram(arch, lora, cachedAttention, weightsOnRight),
    decodeOneSaving: () => decodeProgram(arch, lora, cachedAttention, weightsOnRight, tapedNames),
    chunk: () => ({
      outputs: cacheOutputs(traceLayer(arch, lora, x, { attend: chunkAttention(arch), projection: weightsOnLeft })),
    }),
    step: () => decodeProgram(arch, lora, pagedAttention, weightsOnLeft),
    stepOne: () => decodeProgram(arch, lora, pagedAttention, weightsOnRight),
  } satisfies Record<string, GraphSpec | (() => GraphSpec)>
  return { programs, columns, layerWidth }
}

/** It computes again the activations that are not given. */
function backwardProgram(
  layer: TracedLayer,
  x: Value,
  dy: Value,
  isGiven: (activation: Activation) => boolean,
): Required<GraphSpec> {
  const [dx, ...gradients] = differentiate(layer.output, dy, [x, ...layer.trainable])
  const outputs = {
    dx: dx!,
    ...Object.fromEntries(layer.trainable.map(({ name }, at) => [`d.${name}`, gradients[at]!])),
  }
  const names = new Map(
    [...layer.activations].filter(([, one]) => isGiven(one)).map(([name, { value }]) => [value, name]),
  )
  const needed = reach(Object.values(outputs), (value) => names.has(value)).filter((value) => names.has(value))
  return { outputs, given: new Map(needed.map((value) => [value, names.get(value)!])) }
}

const cacheOutputs = ({ output, key, value }: TracedLayer): GraphSpec['outputs'] => ({
  y: output,
  keys: key,
  values: value,
})

const join = (x: Value, { activations }: TracedLayer, names: string[]): Value =>
  joinColumns([x, ...names.map((name) => activations.get(name)!.value)])

/** `sharpness` is 1 / temperature, for all rows or for each. */
function distribution(hidden: Value, { start, finish }: Projection): Record<'logprobs' | 'probs' | 'entropy', Value> {
  const logits = finish(start(mul(hidden, input('sharpness')), input('head')))
  const logprobs = op('LogSoftmax', [logits], { axis: -1 })
  const probs = op('Exp', [logprobs])
  return { logprobs, probs, entropy: op('Neg', [sum(mul(probs, logprobs))]) }
}

function scoringPrograms(normed: Value, vocabulary: number) {
  const { logprobs, probs } = distribution(normed, weightsOnRight)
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
    score: { outputs: scores },
    scoreSaving: { outputs: { ...scores, expected } },
    expect: { outputs: { logTotal, expected }, given: new Map([[probs, 'probs']]) },
    entropySlope: { outputs: { slope: gemm(mul(probs, sub(logprobs, meanLogprob)), input('head'), { alpha: -1 }) } },
  }
}

/** Sums rows of `width` in two rounds, so that a large term swallows only its own block's tiny ones. */
function sumInBlocks(x: Value, width: number): Value {
  const blocks = Math.ceil(width / BLOCK)
  const padded = width % BLOCK === 0 ? x : op('Pad', [x, ints(0, 0, 0, blocks * BLOCK - width)])
  return sum(sum(reshape(padded, [-1, blocks, BLOCK]), -1, 0))
}

function decodeProgram(
  arch: Architecture,
  lora: LoraShape,
  attention: typeof cachedAttention,
  projection: Projection,
  tapedNames?: string[],
): GraphSpec {
  const outputs: Record<string, Value> = {}
  const cached: Value[] = []
  let x = input('x')
  for (let at = 0; at < arch.layers.length; at++) {
    const prefix = `${at}.`
    const layer = traceLayer(arch, lora, x, { attend: attention(arch, prefix), prefix, projection })
    cached.push(layer.key, layer.value)
    if (tapedNames) outputs[`${prefix}joined`] = join(x, layer, tapedNames)
    x = layer.output
  }
  const { probs, entropy } = distribution(traceFinalNorm(arch, x).output, projection)
  return { outputs: { ...outputs, y: x, cached: joinColumns(cached), probs, entropy } }
}
