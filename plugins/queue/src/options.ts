import type { OptionsOf } from '@rlvr/core'

export const NAME = '@rlvr/plugin-queue'

const seconds = { type: 'number', exclusiveMinimum: 0, maximum: 86400 } as const

export const schema = {
  type: 'object',
  properties: {
    verifier: { type: 'string', default: 'verifier', description: 'The id of the verifier that workers run.' },
    url: {
      type: 'string',
      writeOnly: true,
      description: 'redis://[USER:PASSWORD@]HOST[:PORT][/DB], or rediss:// for TLS. Default: $REDIS_URL.',
    },
    prefix: {
      type: 'string',
      pattern: '^[\\w.-]{1,64}$',
      default: 'rlvr',
      description: 'The prefix of every key in Redis.',
    },
    maxJobs: {
      type: 'integer',
      minimum: 1,
      maximum: 65536,
      default: 1024,
      description: 'The most jobs in Redis at once.',
    },
    maxSize: {
      type: 'integer',
      minimum: 1,
      maximum: 256,
      default: 64,
      description: 'The most MiB of jobs in Redis at once.',
    },
    wait: { ...seconds, default: 60, description: 'Seconds to wait for Redis, or for a worker to appear.' },
    deadline: { ...seconds, default: 600, description: 'The most seconds from sending a job to getting its verdict.' },
    lease: {
      ...seconds,
      minimum: 1,
      default: 10,
      description: 'A worker counts as lost after this many seconds of silence.',
    },
    retries: {
      type: 'integer',
      minimum: 0,
      maximum: 100,
      default: 2,
      description: 'How many times a job is retried after its worker was lost.',
    },
    local: {
      type: 'array',
      items: { type: 'string' },
      default: [],
      description: "More of the verifier's options that may differ between machines, as OPTION or ID.OPTION.",
    },
    revision: {
      anyOf: [{ type: 'string' }, { type: 'number' }],
      description:
        'Change it when a database or service that the verifier reads changes, so that workers with the old one get no jobs.',
    },
  },
  additionalProperties: false,
} as const

export type QueueOptions = OptionsOf<typeof schema>
