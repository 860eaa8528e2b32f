import type { OptionsOf } from '@rlvr/core'
import { STALL_STEPS } from '@rlvr/signal'
import { WINDOW } from './course.js'
import { KINDS } from './finding.js'

export const NAME = '@rlvr/plugin-audit'

export const schema = {
  type: 'object',
  properties: {
    ignore: { type: 'array', items: { enum: KINDS }, default: [], description: 'Kinds of finding to ignore.' },
    stallSteps: {
      type: 'integer',
      minimum: 1,
      maximum: WINDOW,
      default: STALL_STEPS,
      description: 'Report a stall after this many steps in which the groups have no reward variance.',
    },
    cutOffShare: {
      type: 'number',
      minimum: 0,
      maximum: 1,
      default: 0.3,
      description: 'Warn if more than this share of completions is truncated before the answer.',
    },
  },
  additionalProperties: false,
} as const

export type AuditOptions = OptionsOf<typeof schema>
