// What one export works with, whether the command or a program asked for it.
import type { Adapter, ExportedFile, ExportSource, Host, Kernel, Model } from '@rlvr/core'
import type { ModelName, Origin } from '@rlvr/inference'
import type { Usage } from '@rlvr/run'
import type { Agreement } from './agreement.js'

export const FORMATS = ['peft', 'merged', 'gguf', 'onnx'] as const
export type Format = (typeof FORMATS)[number]

/** Brings up a model, and takes it down again, so that one set of weights is in memory at a time. */
export type Opener = <Result>(model: ModelName, work: (kernel: Kernel) => Promise<Result>) => Promise<Result>

export interface Job {
  origin: Origin
  /** The base model of an adapter, or else the trained model itself. */
  weights: ModelName
  /** For rlvr.json. */
  usages: Usage[]
  /** The one whose prompt the export carries. */
  usage: Usage
  /** Its kernel has only a model. */
  withModel: Opener
  withEngine: Opener
  /** Sees the base model of an adapter before anything is written, and may throw. */
  onModel?: ((model: Model) => Promise<void>) | undefined
  host: Host
}

/** What an export keeps of the way that training asked. */
export type Carried = Pick<ExportSource, 'frame' | 'stop' | 'hiddenStop' | 'prefill' | 'maxTokens'>

export interface ExactCheck {
  /** How many logprobs were compared. */
  tokens: number
  /** The largest difference between the export, loaded again, and the trained model. */
  error: number
  /** The largest difference that the adapter makes to the base model. Absent where all weights were trained. */
  effect?: number
}

export interface ConvertedCheck {
  /** `runtime` ran the file. Where none was at hand, our engine ran its weights, read back. */
  files: (ExportedFile & Agreement & { runtime: string | undefined })[]
  /** The base model, by the same measures. */
  control: Agreement | undefined
}

/** A draft whose weights have passed their check. */
export interface Written {
  /** What `weights` names. */
  model: Model
  carried: Carried
  check: ExactCheck | ConvertedCheck
  /** Markdown that shows how to ask it this question. */
  snippet(question: string): string
}

export const say = (host: Host, text: string): void => host.reporter.message({ level: 'info', from: 'export', text })
export const warn = (host: Host, text: string): void => host.reporter.message({ level: 'warn', from: 'export', text })

/** What is to be folded into `model`: nothing, if training changed all its weights. */
export async function adapterOf({ origin, onModel }: Job, model: Model): Promise<Adapter> {
  if (origin.kind !== 'adapter') return { rank: 1, alpha: 1, modules: {} }
  const adapter = await model.readAdapter(origin.path)
  await onModel?.(model)
  return adapter
}
