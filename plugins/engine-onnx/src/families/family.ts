import { InputError, type Json } from '@rlvr/core'
import type { ModelConfig } from '@rlvr/model-config'
import type { Value } from '../graph/ops.js'

/** What the engine lends a family to describe its forward pass with. Activations are [rows, width]. */
export interface Parts {
  /** A stored tensor, by its name within the layer. */
  weight(name: string, shape: number[]): Value
  /** A linear module, with its adapter if it has one. */
  linear(name: string, x: Value, inputs: number, outputs: number, bias?: boolean): Value
  /** Rotates by the layer's `ropeFrequencies`. */
  rope(x: Value, heads: number): Value
  /** Causal attention within the layer's `window`, scaled by 1/√headDim. */
  attend(q: Value, k: Value, v: Value): Value
  /** `x`, which is `hidden` wide, at each of the `count` tokens before, the nearest first. It is 0 before the start. */
  earlier(x: Value, count: number): Value[]
}

/** A kind of layer. It calls either `attend` or `earlier`, once. */
export interface Layer {
  forward(x: Value, parts: Parts): Value
  ropeFrequencies?: number[]
  /** How many tokens a token attends to, itself included. All by default. */
  window?: number
}

export interface Architecture {
  /** Layers of one kind are the same object, and share their graphs. */
  layers: Layer[]
  hidden: number
  heads: number
  kvHeads: number
  headDim: number
  contextLength: number
  /** The path of every module but the head. Some files leave it out. */
  root: string
  /** Paths below `root`. */
  layerList: string
  embedding: string
  /** A factor on the rows that go into the first layer. A tied head does not have it. */
  embeddingScale?: number
  positionEmbedding?: string
  tiedHead: boolean
  /** Linear weights are stored [in, out], not [out, in]. */
  storedTransposed?: boolean
  /** The norm after the last layer. Its weights' names are below `root`. */
  finalNorm(x: Value, parts: Pick<Parts, 'weight'>): Value
}

export type { ModelConfig }
/** Its config has been `completed`. */
export type Family = (config: ModelConfig) => Architecture

/** Refuses a setting that would otherwise give wrong numbers without a word. */
export function expectSetting(config: ModelConfig, key: string, ...supported: Json[]): void {
  const value = config[key]
  if (value === undefined || value === null || supported.includes(value)) return
  throw new InputError(
    `The model's config.json has ${key} = ${JSON.stringify(value)}, and this engine supports only ` +
      `${supported.map((choice) => JSON.stringify(choice)).join(', ')}. Choose another model.`,
    { code: 'unsupported-model' },
  )
}
