// Chooses the engine that runs a trained model, and starts it.
import { codeOf, type Entry, type Host, Kernel } from '@rlvr/core'
import { isBuiltIn } from '@rlvr/stored-config'
import type { ModelName, Origin } from './origin.js'
import { type Setting, warn } from './setting.js'

const [ONNX, TORCH] = ['@rlvr/plugin-engine-onnx', '@rlvr/plugin-engine-torch']

/** The packages to try in turn. Only the user's own run says that PyTorch is on this machine. */
export function enginesFor({ run }: Origin, given: string | undefined, host: Host): string[] {
  if (given !== undefined) return [['onnx', 'torch'].includes(given) ? `@rlvr/plugin-engine-${given}` : given]
  const own = run?.config.stages.at(-1)?.plugins.find(({ id }) => id === 'engine')?.plugin
  // A run folder is data, so only a built-in engine is loaded on its word.
  if (own && !isBuiltIn(own)) warn(host, `The run used ${own}, which is not loaded. To use it, name it with --engine.`)
  return own === TORCH && run?.isOwn ? [TORCH] : [ONNX, TORCH]
}

export interface EngineRequest {
  engines: string[]
  model: ModelName & { date?: string | undefined }
  /** Keeps PyTorch in fp32 on the CPU. */
  isExact?: boolean
  /** More entries for the plan. */
  plugins?: Entry[]
}

/** A kernel whose model and engine are up. The first engine that has the model's family gets it. The caller closes it. */
export async function startEngine(
  request: EngineRequest,
  { plan, host }: Setting,
): Promise<{ kernel: Kernel; engine: string }> {
  const { model, isExact, plugins = [] } = request
  const [engine, ...others] = request.engines as [string, ...string[]]
  const entries: Entry[] = [
    { use: '@rlvr/plugin-model-hf', id: 'model', options: { ...model } },
    { use: engine, id: 'engine', options: isExact && engine === TORCH ? { device: 'cpu' } : {} },
  ]
  const kernel = new Kernel(await plan({ plugins: [entries, plugins] }), host)
  try {
    await kernel.find('reporter')
    await kernel.get('sampler')
    return { kernel, engine }
  } catch (error) {
    await kernel.close()
    if (codeOf(error) !== 'unsupported-model' || others.length === 0) throw error
    return startEngine({ ...request, engines: others }, { plan, host })
  }
}

/** The plugins that provide an `exporter`, by format. */
export const EXPORTERS = { gguf: '@rlvr/plugin-export-gguf', onnx: '@rlvr/plugin-engine-onnx#exporter' } as const
