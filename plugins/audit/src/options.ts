import type { OptionsOf } from '@rlvr/core'
import { STALL_STEPS } from '@rlvr/signal'
import { WINDOW } from './course.js'
import { KINDS } from './finding.js'

export const NAME = '@rlvr/plugin-audit'

export const schema = {
  type: 'object',
  properties: {
    ignore: { type: 'array', items: { enum: KINDS }, default: [], description: 'Kinds of finding to leave out.' },
    stallSteps: {
      type: 'integer',
      minimum: 1,
      maximum: WINDOW,
      default: STALL_STEPS,
      description: 'Steps of tied groups that make a stall.',
    },
    cutOffShare: {
      type: 'number',
      minimum: 0,
      maximum: 1,
      default: 0.3,
      description: 'The share of replies cut off before their answer, above which to warn.',
    },
  },
  additionalProperties: false,
} as const

export type AuditOptions = OptionsOf<typeof schema>
