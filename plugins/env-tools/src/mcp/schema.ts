import type { OptionsOf } from '@rlvr/core'

const secrets = { type: 'object', additionalProperties: { type: 'string' }, writeOnly: true } as const

export const schema = {
  type: 'object',
  properties: {
    command: {
      type: 'array',
      items: { type: 'string', minLength: 1 },
      minItems: 1,
      description: "A server on stdio: its program and arguments, run with no shell in the config's folder.",
    },
    env: { ...secrets, description: 'Variables for the program, which inherits only a few, such as PATH and HOME.' },
    url: { type: 'string', pattern: '^https?://', description: 'A server on Streamable HTTP.' },
    headers: { ...secrets, description: 'Sent with each HTTP request, such as Authorization.' },
    include: {
      type: 'array',
      items: { type: 'string' },
      minItems: 1,
      description: "The server's tools that the model gets. By default, all of them.",
    },
    shared: {
      type: 'boolean',
      description:
        'All episodes use one session, which suits a server with no state. By default only an HTTP server with no sessions is shared.',
    },
    sessions: {
      type: 'integer',
      minimum: 1,
      default: 32,
      description: 'Episodes that may be open at once, unless shared.',
    },
  },
  additionalProperties: false,
} as const

export type McpOptions = OptionsOf<typeof schema>
