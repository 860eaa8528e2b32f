import type { OptionsOf } from '@rlvr/core'
import { DEFAULT_EFFORT } from './limits.js'

export const CHECKS = ['entailment', 'validity', 'consistency', 'fallacy', 'puzzle'] as const

export type Check = (typeof CHECKS)[number]

export const schema = {
  type: 'object',
  properties: {
    check: { enum: CHECKS, description: "The kind of check. By default it is inferred from each row's columns." },
    steps: {
      enum: ['sound', 'proof', 'report', 'ignore'],
      default: 'sound',
      description:
        'sound: a bad step rejects the completion. proof: the steps must prove the answer. report: details only.',
    },
    trust: {
      enum: ['solver', 'label', 'agreement'],
      default: 'solver',
      description:
        'Which one decides if a row has both formulas and a label. With agreement, a conflict is unscorable.',
    },
    effort: {
      type: 'integer',
      minimum: 1,
      maximum: 1e9,
      default: DEFAULT_EFFORT,
      description: "The most work for one question, in Z3's resource units.",
    },
  },
  additionalProperties: false,
} as const

export type LogicOptions = Partial<OptionsOf<typeof schema>>
