import type { OptionsOf } from '@rlvr/core'
import { folderOption } from '../cache.js'

const seconds = { type: 'number', exclusiveMinimum: 0, maximum: 86_400 } as const

export const VERDICT_TOKENS = 8

export const schema = {
  type: 'object',
  properties: {
    url: { type: 'string', description: "The API's base address, such as http://127.0.0.1:8080/v1." },
    model: { type: 'string', minLength: 1, description: "The server's name for the model." },
    apiKeyEnv: { type: 'string', minLength: 1, description: 'The environment variable that holds the key.' },
    headers: {
      type: 'object',
      additionalProperties: { type: 'string' },
      writeOnly: true,
      description: 'More headers.',
    },
    body: {
      type: 'object',
      default: {},
      description: 'More fields for each request. They override the fields that rlvr sends.',
    },
    omit: {
      type: 'array',
      items: { type: 'string' },
      default: [],
      description: 'Request fields that rlvr should not send.',
    },
    maxTokens: {
      type: 'integer',
      minimum: 1,
      description:
        'The most tokens for a verdict, with any thinking. By default 8, and 16,384 more if the model needs them.',
    },
    normalize: {
      type: 'boolean',
      default: false,
      description: "Divide a verdict's probability by the total probability of YES and NO.",
    },
    concurrency: {
      type: 'integer',
      minimum: 1,
      maximum: 1024,
      default: 8,
      description: 'The most concurrent requests.',
    },
    retries: {
      type: 'integer',
      minimum: 0,
      maximum: 100,
      default: 4,
      description: 'How many times a failed request is retried.',
    },
    backoff: { ...seconds, default: 0.5, description: 'Seconds before the first retry. It doubles each time.' },
    timeout: { ...seconds, default: 60, description: 'The time limit in seconds for one attempt.' },
    deadline: {
      ...seconds,
      default: 300,
      description: 'The time limit in seconds for a request, with all its retries.',
    },
    folder: folderOption,
  },
  required: ['url', 'model'],
  additionalProperties: false,
} as const

export type EndpointOptions = OptionsOf<typeof schema>

export function checkOptions({ url, body }: EndpointOptions): string | undefined {
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
    return 'option "url" must be an address such as http://127.0.0.1:8080/v1.'
  }
  const { username, password } = new URL(url)
  if (username || password) return 'option "url" holds a login. Give it in "headers", or name a key in "apiKeyEnv".'
  if (body.stream || 'messages' in body) return 'option "body" cannot set "stream" or "messages". Remove that.'
  return undefined
}
