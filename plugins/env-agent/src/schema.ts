import type { OptionsOf } from '@rlvr/core'
import type { Agent } from './agents/agent.js'

export const schema = {
  type: 'object',
  properties: {
    agent: { description: 'The agent as a function, in a .ts or .js config. Give this or command.' },
    command: {
      type: 'array',
      items: { type: 'string' },
      minItems: 1,
      description: "The agent as a program and its arguments, run with no shell in the config's folder.",
    },
    output: {
      enum: ['reply', 'score'],
      default: 'reply',
      description: 'What the agent returns: its final text, for the verifier, or its own score from 0 to 1.',
    },
    fields: {
      type: 'array',
      items: { type: 'string' },
      description:
        "The row's other columns that the agent gets. By default, all except those named like answers or tests.",
    },
    maxTurns: { type: 'integer', minimum: 1, default: 16, description: 'The most model calls in one episode.' },
    timeout: {
      type: 'number',
      exclusiveMinimum: 0,
      maximum: 86_400,
      default: 60,
      description: 'Seconds that the agent may work before it calls the model again or ends.',
    },
    concurrency: {
      type: 'integer',
      minimum: 1,
      maximum: 1024,
      description: 'Episodes that run at once. The default is 32 for a command and 256 for a function.',
    },
  },
  additionalProperties: false,
} as const

export type AgentOptions = Omit<OptionsOf<typeof schema>, 'agent'> & { agent?: Agent }
