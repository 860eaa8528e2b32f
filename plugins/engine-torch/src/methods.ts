// The calls that a worker answers, one at a time and in order. python/rlvr_torch/engine.py implements them.
import type { Tensor } from '@rlvr/core'
import type { PackArrays } from './pack.js'

export interface Setup {
  folder: string
  vocabulary: number
  stop_ids: readonly number[]
  device: string
  dtype: string | undefined
  threads: number | undefined
  /** Whether it trains an adapter, or all weights. */
  adapts: boolean
  shards: boolean
  deterministic: boolean
  compiles: boolean
  timeout: number
  /** Where the ranks find each other, if not where torchrun says. */
  rendezvous: string | undefined
}

/** What a worker has found out about its model and its device. */
export interface Facts {
  device: string
  /** Null where the device has no memory of its own. */
  deviceBytes: number | null
  dtype: string
  numberBytes: number
  /** Of one copy of the model, on this rank. */
  weightBytes: number
  contextLength: number
  vocabulary: number
  layers: number
  width: number
  /** Of one token's keys in one layer. */
  keyWidth: number
  linears: Record<string, [inputs: number, outputs: number]>
  /** Why a prefix that sequences share is not computed once, and why decoding keeps no cache, where that is so. */
  obstacles: { sharing?: string; caching?: string }
}

export const shares = ({ obstacles }: Facts): boolean => obstacles.sharing === undefined

export type Tensors = Record<string, Tensor>
export type Kind = 'weights' | 'gradient' | 'mean' | 'variance'
export type Scores = Partial<Record<'logprobs' | 'entropy' | 'values', Float32Array>>
export type Derivatives = Record<'dLogprobs' | 'dEntropy' | 'dValues', Float32Array>

/** An entry per reply. */
export interface Replies {
  /** Of its next token. */
  positions: Int32Array
  /** How many more tokens it may have. */
  room: Int32Array
  /** 1 if a stop token ends it. */
  stops: Int32Array
  /** That of its logprobs. */
  temperatures: Float32Array
  /** That temperature over the draw's, or 0 for the likeliest token. */
  sharpness: Float32Array
  top_k: Int32Array
  top_p: Float32Array
  /** One for each step of the call, uniform in [0, 1). */
  quantiles: Float32Array
}

type Named = { name: string }
type Part = Named & { kind: Kind }
type Nothing = Record<string, never>

export interface Methods {
  open(args: Setup): Facts

  /** Scores each target token from its row, with logits for `chunk` rows at a time. */
  forward(
    args: Named &
      PackArrays & {
        targets: { rows: Int32Array; tokens: Int32Array }
        temperature: number
        chunk: number
        /** Keeps what `backward` needs: the activations, or only each layer's input if it `recomputes`. */
        trains: boolean
        recomputes: boolean
      },
  ): Scores
  /** Adds to the gradient, from the derivatives of the last `forward`'s scores. */
  backward(args: { derivatives: Derivatives }): void
  /** Sums the gradient over the ranks, and gives its squared norm. */
  reduce(args: Named): Float32Array
  /** One step of AdamW, with `settings` by PyTorch's names. */
  step(args: Named & { steps: number; clip: number; settings: Record<string, number> }): void
  /** Drops gradients, activations and any cache that no CUDA graph uses. `deeply` hands all back to the device. */
  release(args: { deeply: boolean }): void

  /** Makes room for `capacity` replies at a time, of `length` tokens with their prompts. There are none yet. */
  begin(args: { capacity: number; length: number; merges: boolean }): void
  /** The replies are now those numbered in `kept`, and then an empty one for each prompt of the pack. */
  prefill(args: PackArrays & { kept: Int32Array }): void
  /** The whole distribution of these replies' next tokens. */
  logprobs(args: { parents: Int32Array; temperatures: Float32Array }): Float32Array
  /**
   * Reply i now continues the earlier reply `parents[i]`. Gives a token, its logprob and the entropy for each reply and
   * step. Those past a reply's end mean nothing, and steps that no reply needs may be left out.
   */
  decode(args: { parents: Int32Array; replies: Replies }): Float32Array

  /** Gives the policy a zero adapter of this form, and drops every other set. */
  shape(args: { scale: number; shapes: Record<string, number[]> }): void
  /** The set is the base model again when it is next named. The policy loses only its optimiser's state. */
  drop(args: Named): void
  /** Makes the policy the base model again, when all weights are trained. */
  reload(args: Nothing): void
  blend(args: Named & { keep: number; towards?: string }): void
  /** The first rank answers. */
  get(args: Part): Tensors
  put(args: Part & { tensors: Tensors }): void
  /** `get` and `put` through a safetensors file, for sets too large for a message. */
  write(args: Part & { file: string }): void
  read(args: Part & { file: string }): void
  /** Writes the policy's weights as transformers does. */
  export(args: { folder: string }): void
  memory(args: Nothing): { current: number; peak: number }
}

export type Args<Name extends keyof Methods> = Parameters<Methods[Name]>[0]
export type Result<Name extends keyof Methods> = ReturnType<Methods[Name]>

export interface Answer {
  value?: unknown
  warnings: string[]
  failure?: { kind: 'input' | 'memory' | 'fault'; message: string }
}
