// The two interfaces of an engine, the sampler and the learner.
import type { Adapter } from './model.js'
import type { Episode, Json, Metrics, StopReason } from './records.js'

/** What a decoding strategy sees before each token. Entropy and varentropy are in nats. */
export interface DecodingStep {
  /** At the request's temperature, or at 1 when that is 0. Valid during the call only. */
  logprobs: Float32Array
  entropy: number
  varentropy: number
}

export interface DrawSettings {
  /** 0 takes the likeliest token. */
  temperature: number
  topK?: number
  topP?: number
}

/** The default export of a decoding module: from options to the settings for each token. */
export type DecodingStrategy = (options: Json) => (step: DecodingStep) => DrawSettings

/** A strategy, named by its module's URL because it must load in the process that holds the logits. */
export interface Decoding {
  module: string
  options: Json
}

export interface SampleRequest extends DrawSettings {
  promptIds: number[]
  /** One completion is drawn for each seed. */
  seeds: number[]
  maxTokens: number
  /** Strings that end a completion, besides the model's stop tokens. */
  stop?: string[]
  /** Continue past stop tokens, for benchmarks. */
  ignoreStopIds?: boolean
  decoding?: Decoding
}

export interface Completion {
  /** Includes the token that stopped it. */
  tokens: number[]
  /**
   * At the request's temperature (1 for greedy), before any top-k or top-p. A `remote` sampler may give them as its
   * server does, with no entropies, and complete both in the `verification` hook.
   */
  logprobs: number[]
  entropies: number[]
  stop: StopReason
  version: number
}

export interface SampleOptions {
  signal?: AbortSignal
  /** An update on these completions will follow. An engine may keep what it computes for them until the next `sync`. */
  willTrain?: boolean | undefined
  /** Called with the number of finished completions. */
  onProgress?: (done: number, total: number) => void
  /** A sampler may call this as soon as a completion is final, with the indices of its request and of its seed. */
  onReply?: (request: number, seed: number, completion: Completion) => void
}

/** A request for one streamed completion, in inference and not in training. */
export interface StreamRequest extends Omit<SampleRequest, 'seeds' | 'decoding'> {
  seed: number
  /** How many of the likeliest tokens to report at each position. */
  topLogprobs?: number
}

/** Logprobs are as in a `Completion`. */
export interface DrawnToken {
  id: number
  logprob: number
  top?: { id: number; logprob: number }[]
  /** Set on the last token. */
  stop?: StopReason
}

/** Ending the iteration, or the signal, stops generating the completion. */
export type TokenStream = (request: StreamRequest, signal?: AbortSignal) => AsyncIterable<DrawnToken>

export interface Sampler {
  /** The longest prompt plus completion that the model takes. */
  readonly contextLength: number
  /**
   * Set by a sampler with its own copy of the weights, which only `sync` changes. Its logprobs may differ from the
   * learner's. With `overlap`, the loop samples the next step while it trains on this one.
   */
  readonly remote?: { overlap: boolean }
  /** Set if its arithmetic is coarse, as in int8, so that its logprobs may differ from the learner's. */
  readonly approximate?: boolean
  /** One call is one batch, so batches never depend on timing. */
  sample(requests: SampleRequest[], options?: SampleOptions): Promise<Completion[][]>
  /** The request joins those in progress, so batches depend on timing. Training never calls it. */
  stream?: TokenStream
  /** Publishes the learner's current weights as `version`. */
  sync(version: number): Promise<void>
}

/** What a learner needs of an episode. */
export type Sequence = Pick<Episode, 'promptIds' | 'tokens' | 'spans'>

/**
 * `reference` is the policy as it started. `base` is the model with no adapter, and is for scoring only. `critic` has a
 * value head. `snapshot` makes other names. One that starts with `scratch-` is for use within a step, and is not saved.
 */
export type WeightsName = 'policy' | 'reference' | 'base' | 'critic' | (string & {})

/** One entry per policy token. The critic fills only `values`, each the value before its token. */
export interface TokenScores {
  logprobs: number[]
  entropy: number[]
  values?: number[]
}

/** One sequence's share of the loss, and its derivatives per token. */
export interface LossTerm {
  value: number
  dLogprobs?: number[]
  dEntropy?: number[]
  dValues?: number[]
  /** Summed over the batch. */
  metrics?: Metrics
}

/** Gets a whole sequence and its index in the batch. Normalizers are fixed beforehand. */
export type SequenceLoss = (scores: TokenScores, index: number) => LossTerm

export interface OptimizerSettings {
  learningRate: number
  beta1: number
  beta2: number
  epsilon: number
  weightDecay: number
  /** 0 turns clipping off. */
  maxGradNorm: number
}

export interface ScoreOptions {
  weights?: WeightsName
  temperature?: number
  /** The scores are not compared with those of another call, so an engine may use coarser and faster arithmetic. */
  approximate?: boolean
}

export interface Update {
  /** False if nothing changed because the loss or the gradient was not finite. */
  applied: boolean
  loss: number
  /** The gradient's norm before clipping. */
  gradNorm: number
  metrics: Metrics
}

export interface SaveOptions {
  /** The policy's `adapter/` or `model/` stays next to the folder, so the learner need not save the policy again. */
  besidePolicy?: boolean
}

export interface Learner {
  /** True if it trains the model's own weights. Otherwise the policy is the model plus what `getAdapter` gives. */
  readonly trainsAllWeights?: boolean
  /** The GPU that it computes on, if any, with all of that card's memory. A recipe sizes itself by it. */
  readonly gpu?: { name: string; bytes: number } | undefined
  score(sequences: readonly Sequence[], options?: ScoreOptions): Promise<TokenScores[]>
  /** One optimizer step. Sequences that share a prompt have it computed once. */
  update(
    sequences: readonly Sequence[],
    loss: SequenceLoss,
    options: ScoreOptions & { optimizer: OptimizerSettings },
  ): Promise<Update>
  /** The gradient that `update` would step on, before clipping. Changes nothing. */
  gradient(sequences: readonly Sequence[], loss: SequenceLoss, options?: ScoreOptions): Promise<Adapter>
  /** Copies the policy to `name`. */
  snapshot(name: WeightsName): Promise<void>
  /** name ← keep · name + (1 − keep) · policy. */
  blend(name: WeightsName, keep: number): Promise<void>
  /** policy ← keep · policy + (1 − keep) · name. The optimizer's state stays. */
  revert?(name: WeightsName, keep: number): Promise<void>
  /** Makes the policy the new reference and clears the optimizers, as at the start of a run. */
  restart(): Promise<void>
  getAdapter(): Promise<Adapter>
  /** Replaces the policy, and then restarts. It takes any rank, and any modules that are the same in every layer. */
  setAdapter(adapter: Adapter): Promise<void>
  /** Where it trains all weights: writes the policy as a complete model, instead of an adapter. */
  writeModel?(folder: string): Promise<void>
  /** Every named set of weights and every optimizer's state. */
  save(folder: string, options?: SaveOptions): Promise<void>
  load(folder: string): Promise<void>
  /** Bytes that the engine holds outside this process, now and at most. */
  memory(): Promise<{ current: number; peak: number }>
}
