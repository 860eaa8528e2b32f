// What a model source gives to engines and environments.
import type { Json, Message } from './records.js'

export interface Tokenizer {
  /** One more than the highest id. A model's embedding may have spare rows past it. */
  readonly size: number
  /** Every id that ends a completion. The first is the one that closes an assistant's turn. */
  readonly stopIds: readonly number[]
  /** The ids that give a conversation its structure, such as those of `<|im_start|>` and `<tool_call>`. */
  readonly specialIds?: readonly number[]
  /** `addSpecial` adds what the model puts around plain text, such as a start token. Leave it off for a rendered chat. */
  encode(text: string, options?: { addSpecial?: boolean }): number[]
  /** Keeps special tokens. */
  decode(ids: readonly number[]): string
  /** The bytes of a token, which may be only part of a character. */
  bytesOf?(id: number): Uint8Array
  /** Renders the chat template, by default with an open assistant turn. Absent if the model has no template. */
  chat?(messages: readonly Message[], options?: { open?: boolean; variables?: Record<string, Json> }): string
}

/** Where a tensor lies on disk, so that an engine in another process can read it. */
export interface StoredTensor {
  file: string
  offset: number
  dtype: 'F32' | 'F16' | 'BF16'
  shape: number[]
}

export interface Tensor {
  shape: number[]
  data: Float32Array
}

/** A LoRA adapter: each module's weight changes by (alpha / rank) · b · a. */
export interface Adapter {
  rank: number
  alpha: number
  /** By module, such as `model.layers.0.self_attn.q_proj`. `a` is [rank, in] and `b` is [out, rank]. */
  modules: Record<string, { a: Tensor; b: Tensor }>
}

export interface Model {
  /** The hub name or the absolute folder. */
  readonly name: string
  /** The model's `config.json`. */
  readonly config: Record<string, Json>
  readonly tokenizer: Tokenizer
  /** Fetches the weights on first use, so that an engine can refuse a model before the download. */
  weights(): Promise<Record<string, StoredTensor>>
  readAdapter(folder: string): Promise<Adapter>
  writeAdapter(folder: string, adapter: Adapter): Promise<void>
  readTensors(file: string): Promise<Record<string, Tensor>>
  writeTensors(file: string, tensors: Record<string, Tensor>): Promise<void>
  /** Writes a complete model: fp32 weights with the adapter folded in, the config, the tokenizer and the template. */
  writeMerged(folder: string, adapter: Adapter): Promise<void>
  /** Writes all of such a model but its weights, for a learner that has trained those itself. */
  writeCompanions(folder: string): Promise<void>
}
