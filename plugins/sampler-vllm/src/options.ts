import type { OptionsOf } from '@rlvr/core'

const seconds = { type: 'number', exclusiveMinimum: 0, maximum: 86_400 } as const

export const schema = {
  type: 'object',
  properties: {
    servers: {
      type: ['string', 'array'],
      items: { type: 'string' },
      minItems: 1,
      maxItems: 256,
      description: "A server's address, or a list of them.",
    },
    overlap: { type: 'boolean', default: false, description: 'Samples the next step while this one trains.' },
    folder: {
      type: 'string',
      minLength: 1,
      description: 'Where adapters are written for the servers to read. By default the temporary folder.',
    },
    serverFolder: { type: 'string', minLength: 1, description: 'The path of `folder` on the servers, if it differs.' },
    apiKeyEnv: {
      type: 'string',
      default: 'VLLM_API_KEY',
      description: 'The environment variable that holds the key, if the servers need one.',
    },
    maxGap: {
      type: 'number',
      exclusiveMinimum: 0,
      description:
        "The mean difference from the learner's logprobs, in nats, that stops the run. " +
        'By default 0.3, and 0.1 at start-up if the adapter is untrained.',
    },
    concurrency: {
      type: 'integer',
      minimum: 1,
      maximum: 4096,
      default: 256,
      description: 'The most concurrent completions per server.',
    },
    timeout: {
      ...seconds,
      default: 600,
      description: 'The time limit in seconds for one completion, or for loading an adapter.',
    },
    retries: {
      type: 'integer',
      minimum: 0,
      maximum: 100,
      default: 8,
      description: 'How many times a failed completion is retried.',
    },
    wait: { ...seconds, default: 300, description: 'Seconds to wait while no server is up.' },
    engine: { type: 'string', default: 'engine', description: 'The id of the engine whose sampler this replaces.' },
  },
  required: ['servers'],
  additionalProperties: false,
} as const

export type VllmOptions = OptionsOf<typeof schema>

/** Each address once, without the `/v1` that clients of OpenAI's API are given. */
export const addressesOf = ({ servers }: VllmOptions): string[] => [
  ...new Set([servers as string | string[]].flat().map((server) => server.replace(/(\/v1)?\/*$/, ''))),
]

/** No value is quoted, since a wrong one may hold a key. */
export function checkOptions(options: VllmOptions): string | undefined {
  if (!/^[A-Z_][A-Z\d_]*$/.test(options.apiKeyEnv)) {
    return 'option "apiKeyEnv" must be the name of an environment variable, in capitals, and not the key itself.'
  }
  if (options.serverFolder && !options.folder) return 'option "serverFolder" needs "folder", its path on this machine.'
  for (const address of addressesOf(options)) {
    if (!/^https?:\/\/[^\s,]+$/.test(address) || !URL.canParse(address)) {
      return 'option "servers" must be an address such as "http://127.0.0.1:8000", or a list of them.'
    }
    if (/[@?#]/.test(address)) {
      return `option "servers" may hold no password or query. Put a key in the environment variable ${options.apiKeyEnv}.`
    }
  }
  return undefined
}
