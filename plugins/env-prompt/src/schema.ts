import type { OptionsOf } from '@rlvr/core'

export const schema = {
  type: 'object',
  properties: {
    system: {
      type: 'string',
      description: 'A system message, for tasks that have none. It may hold {instruction} and {schema}.',
    },
    template: {
      type: 'string',
      default: '{context}\n\n{prompt}\n\n{instruction}',
      description:
        "The user's message. {instruction} is the extractor's request for its format, and {schema} the verifier's schema, such as a database's tables.",
    },
    examples: {
      type: 'array',
      default: [],
      items: {
        type: 'object',
        properties: {
          prompt: { type: 'string', description: 'What the user asks.' },
          reply: {
            type: 'string',
            description: 'The whole completion in the answer format, or only its reasoning if `answer` is given.',
          },
          answer: {
            type: 'string',
            description: "The final answer. It is added after the reasoning, in the extractor's format.",
          },
        },
        required: ['prompt', 'reply'],
        additionalProperties: false,
      },
      description: 'Worked examples, shown as earlier turns.',
    },
    prefill: {
      type: 'string',
      default: '',
      description:
        'Text that starts the completion, such as "<think>". Rewards see it. {prefill} is the start of the answer format, if it has one.',
    },
    stop: {
      type: 'array',
      items: { type: 'string', minLength: 1 },
      default: [],
      description: 'Strings that end a completion.',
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
  additionalProperties: false,
} as const

export type PromptOptions = OptionsOf<typeof schema>
