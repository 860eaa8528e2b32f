import type { FromSchema } from 'json-schema-to-ts'

export const settingsSchema = {
  type: 'object',
  properties: {
    steps: { type: 'integer', minimum: 0, default: 100, description: 'Rollouts in the stage.' },
    epochs: {
      type: 'number',
      exclusiveMinimum: 0,
      description: 'Passes over the training tasks, in place of `steps`. Whichever of the two is set later counts.',
    },
    seed: { type: 'integer', minimum: 0, default: 0, description: 'All randomness derives from it.' },
    prompts: { type: 'integer', minimum: 1, maximum: 65536, default: 8, description: 'Tasks per step.' },
    groupSize: { type: 'integer', minimum: 1, maximum: 1024, default: 8, description: 'Episodes per task.' },
    temperature: { type: 'number', exclusiveMinimum: 0, default: 1, description: 'For sampling and scoring alike.' },
    maxTokens: { type: 'integer', minimum: 1, default: 256, description: 'Tokens after the prompt, per episode.' },
    maxSkipped: { type: 'integer', minimum: 1, default: 3, description: 'Non-finite updates in a row that end a run.' },
    environmentTimeout: {
      type: 'number',
      exclusiveMinimum: 0,
      maximum: 86400,
      default: 60,
      description: "Seconds for an environment's `reset`, `step` or `close`.",
    },
    retrySeconds: {
      type: 'number',
      minimum: 0,
      maximum: 86400,
      default: 30,
      description: 'How long a verifier, a reward function, a tool or the environment is tried again during an outage.',
    },
    out: { type: 'string', minLength: 1, description: 'The run folder.' },
    resume: { type: 'boolean', default: false, description: 'Carry on from the newest checkpoint in `out`.' },
  },
  additionalProperties: false,
} as const

export type RunSettings = FromSchema<typeof settingsSchema>
