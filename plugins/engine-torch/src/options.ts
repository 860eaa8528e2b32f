import type { OptionsOf } from '@rlvr/core'
import { engineOptions } from '@rlvr/core/engines'

export const schema = {
  type: 'object',
  properties: {
    weights: {
      enum: ['lora', 'all'],
      default: 'lora',
      description: "Train a LoRA adapter, or all of the model's weights.",
    },
    device: { type: 'string', minLength: 1, default: 'auto', description: 'A PyTorch device: cuda, cuda:1, mps, cpu.' },
    dtype: {
      enum: ['bfloat16', 'float32'],
      description: 'The dtype to compute in. Default: bfloat16 where CUDA supports it.',
    },
    python: {
      type: 'string',
      minLength: 1,
      description: 'A Python interpreter to use instead of the private environment.',
    },
    processes: { type: 'integer', minimum: 1, maximum: 64, default: 1, description: 'Ranks to start, one per GPU.' },
    parallel: {
      enum: ['ddp', 'fsdp'],
      default: 'ddp',
      description: 'Whether each rank holds the whole model (DDP) or a shard (FSDP).',
    },
    listen: { type: 'string', description: 'HOST:PORT on which to wait for ranks that `rlvr torchrun` starts.' },
    recompute: {
      type: 'boolean',
      default: false,
      description: 'Always use gradient checkpointing, even if memory does not require it.',
    },
    compile: { type: 'boolean', default: true, description: 'On CUDA, fuse kernels with torch.compile.' },
    deterministic: { type: 'boolean', default: false, description: 'Use only deterministic GPU kernels.' },
    memory: { type: 'number', exclusiveMinimum: 0, description: 'MiB per rank for activations and the cache.' },
    threads: {
      type: 'integer',
      minimum: 1,
      maximum: 1024,
      description: 'Threads per rank. By default the ranks share the cores.',
    },
    timeout: {
      type: 'integer',
      minimum: 1,
      maximum: 86_400,
      default: 600,
      description: 'The time limit in seconds for one call to the worker.',
    },
    ...engineOptions,
  },
  additionalProperties: false,
} as const

export type Options = OptionsOf<typeof schema>

export function check({ weights, adapter, targets, listen, processes, python }: Options): string | undefined {
  if (weights === 'all' && adapter !== undefined) {
    return '"adapter" is for LoRA. To train all weights from it, make it the model with `rlvr export --merged`.'
  }
  if (weights === 'all' && targets) return '"targets" is for LoRA. Remove it, or set weights=lora.'
  if (listen === undefined) return undefined
  if (!(Number(/^.+:(\d+)$/.exec(listen)?.[1]) < 2 ** 16)) return '"listen" must be HOST:PORT, such as 10.0.0.1:29400.'
  if (processes > 1 || python) return 'With "listen", torchrun starts the ranks. Remove "processes" and "python".'
  return undefined
}
