// What one export works with, whether the command or a program asked for it.
import type { Adapter, Host, Kernel, Model } from '@rlvr/core'
import type { ModelName, Origin } from '@rlvr/inference'
import type { Usage } from '@rlvr/run'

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

export const warn = (host: Host, text: string): void => host.reporter.message({ level: 'warn', from: 'export', text })

/** What is to be folded into `model`: nothing, if training changed all its weights. */
export async function adapterOf({ origin, onModel }: Job, model: Model): Promise<Adapter> {
  if (origin.kind !== 'adapter') return { rank: 1, alpha: 1, modules: {} }
  const adapter = await model.readAdapter(origin.path)
  await onModel?.(model)
  return adapter
}
