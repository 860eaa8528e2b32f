import type { OptionsOf } from '@rlvr/core'

export const schema = {
  type: 'object',
  properties: {
    method: {
      enum: ['grpo', 'dr-grpo', 'dapo', 'gspo', 'cispo', 'ppo'],
      default: 'grpo',
      description: 'The policy loss.',
    },
    clipLow: {
      type: 'number',
      minimum: 0,
      maximum: 1,
      description: "The ratio's floor is 1 − clipLow. The method sets the default.",
    },
    clipHigh: {
      type: 'number',
      minimum: 0,
      description: "The ratio's ceiling is 1 + clipHigh. The method sets the default.",
    },
    dualClip: {
      type: 'number',
      exclusiveMinimum: 1,
      description: 'A ceiling on the ratio where the advantage is negative.',
    },
    kl: { type: 'number', minimum: 0, default: 0, description: 'The weight of KL to the reference.' },
    klCorrection: {
      type: 'boolean',
      default: false,
      description: 'Multiplies the KL term by the ratio, as TRL does.',
    },
    resetReferenceEvery: {
      type: 'integer',
      minimum: 1,
      description: 'Reset the reference model to the policy every this many steps.',
    },
    entropy: { type: 'number', minimum: 0, default: 0, description: 'The weight of the entropy bonus.' },
    importanceCap: {
      type: 'number',
      minimum: 0,
      description:
        'The cap of truncated importance sampling, or 0 for none. By default 2 with a remote or int8 sampler.',
    },
  },
  additionalProperties: false,
} as const

/** `maxTokens` is the length cap, which is Dr. GRPO's normaliser. */
export type LossOptions = Partial<OptionsOf<typeof schema>> & { maxTokens: number }
