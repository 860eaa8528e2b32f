import type { FromSchema } from 'json-schema-to-ts'

export const settingsSchema = {
  type: 'object',
  properties: {
    steps: { type: 'integer', minimum: 0, default: 100, description: 'The number of training steps in the stage.' },
    epochs: {
      type: 'number',
      exclusiveMinimum: 0,
      description: 'Passes over the training tasks, instead of `steps`. Whichever of the two is set later counts.',
    },
    seed: { type: 'integer', minimum: 0, default: 0, description: 'The seed that all randomness derives from.' },
    prompts: { type: 'integer', minimum: 1, maximum: 65536, default: 8, description: 'Tasks per step.' },
    groupSize: { type: 'integer', minimum: 1, maximum: 1024, default: 8, description: 'Completions per task.' },
    temperature: {
      type: 'number',
      exclusiveMinimum: 0,
      default: 1,
      description: 'The temperature, for both sampling and computing logprobs.',
    },
    maxTokens: {
      type: 'integer',
      minimum: 1,
      default: 256,
      description: 'The most tokens after the prompt, per completion or episode.',
    },
    maxSkipped: {
      type: 'integer',
      minimum: 1,
      default: 3,
      description: 'The run fails after this many non-finite updates in a row.',
    },
    environmentTimeout: {
      type: 'number',
      exclusiveMinimum: 0,
      maximum: 86400,
      default: 60,
      description: "The time limit in seconds for an environment's `reset`, `step` or `close`.",
    },
    retrySeconds: {
      type: 'number',
      minimum: 0,
      maximum: 86400,
      default: 30,
      description: 'How long a verifier, a reward function, a tool or the environment is retried during an outage.',
    },
    out: { type: 'string', minLength: 1, description: 'The run folder.' },
    resume: { type: 'boolean', default: false, description: 'Resume from the newest checkpoint in `out`.' },
  },
  additionalProperties: false,
} as const

export type RunSettings = FromSchema<typeof settingsSchema>
