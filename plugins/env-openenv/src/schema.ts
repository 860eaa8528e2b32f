import type { OptionsOf } from '@rlvr/core'

export const schema = {
  type: 'object',
  properties: {
    url: {
      type: 'string',
      pattern: '^(http|ws)s?://',
      description: "The server's address, such as http://127.0.0.1:8000.",
    },
    headers: {
      type: 'object',
      additionalProperties: { type: 'string' },
      writeOnly: true,
      description: 'Sent with each request, such as Authorization.',
    },
    system: { type: 'string', description: 'A system message. The format of an action is added to it.' },
    show: {
      type: 'array',
      items: { type: 'string' },
      minItems: 1,
      description: 'The fields of an observation that the model reads. By default, all except its metadata.',
    },
    reward: {
      enum: ['sum', 'last'],
      default: 'sum',
      description: "Which step rewards make up an episode's return.",
    },
    range: {
      type: 'array',
      items: { type: 'number' },
      minItems: 2,
      maxItems: 2,
      default: [0, 1],
      description: 'The lowest and the highest return, which score 0 and 1.',
    },
    success: {
      type: 'number',
      description: 'The lowest return that counts as correct. Default: the highest return.',
    },
    maxTurns: {
      type: 'integer',
      minimum: 1,
      default: 16,
      description: 'The most model turns. After that, the return so far counts.',
    },
    sessions: {
      type: 'integer',
      minimum: 1,
      maximum: 1024,
      description: 'Episodes that are open at once. By default as many as the server takes, up to 32.',
    },
  },
  additionalProperties: false,
} as const

export type OpenEnvOptions = OptionsOf<typeof schema>
