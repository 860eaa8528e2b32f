import type { OptionsOf } from '@rlvr/core'

export const schema = {
  type: 'object',
  properties: {
    tools: {
      type: 'array',
      items: { type: 'string', pattern: '^[\\w-]{1,64}$' },
      minItems: 1,
      uniqueItems: true,
      description: 'The ids of the tools, which are their names to the model, and of MCP servers.',
    },
    syntax: {
      enum: ['auto', 'template', 'tags'],
      default: 'auto',
      description: "How calls are written: in the chat template's own form, or in tags. auto prefers the template.",
    },
    schemas: {
      enum: ['compact', 'full'],
      default: 'compact',
      description: "How tags show a tool's arguments: as a short sketch of their types, or as the whole JSON Schema.",
    },
    system: { type: 'string', description: 'A system message, for tasks that have none.' },
    maxTurns: {
      type: 'integer',
      minimum: 1,
      default: 8,
      description: 'The most model turns, including the final answer.',
    },
    maxCalls: { type: 'integer', minimum: 1, default: 8, description: 'The most tool calls in one turn.' },
    maxResult: {
      type: 'integer',
      minimum: 16,
      maximum: 1_000_000,
      default: 1000,
      description: 'The most characters in one tool result.',
    },
    timeout: {
      type: 'number',
      exclusiveMinimum: 0,
      maximum: 86_400,
      default: 30,
      description: 'The time limit in seconds for one tool call.',
    },
    concurrency: {
      type: 'integer',
      minimum: 1,
      default: 8,
      description: 'The most concurrent tool calls, over all episodes.',
    },
    chat: {
      type: 'boolean',
      description:
        'Use the chat template, or plain "User:" and "Assistant:" lines. By default the template, if there is one.',
    },
    variables: {
      type: 'object',
      default: {},
      description: 'Variables for the chat template, such as enable_thinking.',
    },
  },
  required: ['tools'],
  additionalProperties: false,
} as const

export type ToolsOptions = OptionsOf<typeof schema>
