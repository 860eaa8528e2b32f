import { resolve } from 'node:path'
import { definePlugin } from '@rlvr/core'
import { engineOptions, usableCores } from '@rlvr/core/engines'
import { WorkerClient } from './client.js'
import { architectureOf } from './families/index.js'
import { createLearner, createSampler } from './ports.js'

export const exporter = definePlugin({
  name: '@rlvr/plugin-engine-onnx#exporter',
  kernel: '^1.0.0',
  provides: ['exporter'],
  async setup(ctx) {
    const { createExporter } = await import('./export/exporter.js')
    ctx.provide('exporter', createExporter({ signal: ctx.signal }))
  },
})

export default definePlugin({
  name: '@rlvr/plugin-engine-onnx',
  kernel: '^1.0.0',
  mayChange: ['device', 'threads', 'memory', 'timeout'],
  lifetime: 'run',
  schema: {
    type: 'object',
    properties: {
      ...engineOptions,
      device: {
        type: 'string',
        default: 'cpu',
        description: 'cpu, or auto, which means the same. A GPU needs engine-torch.',
      },
      threads: {
        type: 'integer',
        minimum: 1,
        maximum: 1024,
        description: "The number of threads. Default: one per core, within a container's CPU quota.",
      },
      memory: {
        type: 'number',
        exclusiveMinimum: 0,
        default: 3072,
        description: 'MiB for activations and the decoding cache, on top of the weights. More can be faster.',
      },
      timeout: {
        type: 'integer',
        minimum: 1,
        default: 600,
        description: 'The run fails if the worker does not respond for this many seconds.',
      },
    },
    additionalProperties: false,
  },
  check: ({ device }) =>
    ['cpu', 'auto'].includes(device)
      ? undefined
      : `"device" is "${device}", but this engine runs on the CPU only. For a GPU, add --engine torch. Or set engine.device=cpu.`,
  provides: ['sampler', 'learner'],
  requires: ({ model }) => [{ kind: 'model', id: model }],
  async setup(ctx, { rank, alpha, targets, adapter, precision, threads = usableCores(), memory, timeout }) {
    const model = ctx.get('model')
    const { name, config, tokenizer } = model
    // Both can refuse, so they come before the weights are downloaded.
    const { contextLength } = architectureOf(name, config)
    const start = adapter === undefined ? undefined : await model.readAdapter(resolve(ctx.baseOf('adapter'), adapter))

    const worker = new WorkerClient(timeout)
    ctx.onDispose(() => worker.close())
    await worker.call('loadRuntime', [])
    await worker.call('open', [
      {
        name,
        config,
        tensors: await model.weights(),
        vocabulary: tokenizer.size,
        stopIds: tokenizer.stopIds,
        lora: { rank, alpha, targets },
        seed: ctx.settings.seed,
        precision,
        threads,
        budget: memory * 2 ** 20,
      },
    ])
    const learner = createLearner(worker, model, ctx.settings.seed)
    if (start) await learner.setAdapter(start)
    ctx.provide('learner', learner)
    ctx.provide('sampler', { ...createSampler(worker, model, contextLength), approximate: precision === 'int8' })
  },
})
