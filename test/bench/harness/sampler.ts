// The embedded engine's sampler alone.
import { loadPlan } from '@rlvr/cli'
import { type Sampler, withKernel } from '@rlvr/core'
import { type EngineValues, engineSettings } from './flags.js'

export async function withSampler<T>(options: EngineValues, work: (sampler: Sampler) => Promise<T>): Promise<T> {
  const plugins = [
    { use: '@rlvr/plugin-model-hf', id: 'model', options: { name: options.model } },
    { use: '@rlvr/plugin-engine-onnx', id: 'engine' },
  ]
  return withKernel(await loadPlan({ config: { plugins }, set: engineSettings(options) }), {}, async (kernel) => {
    const sampler = await kernel.get('sampler')
    await sampler.sync(0)
    return work(sampler)
  })
}
