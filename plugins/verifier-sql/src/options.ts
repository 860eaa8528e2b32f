import type { OptionsOf } from '@rlvr/core'

export const DEFAULTS = { partial: false, allowConstants: false, maxSteps: 50_000_000, maxRows: 100_000 }

export const schema = {
  type: 'object',
  properties: {
    database: {
      type: 'string',
      minLength: 1,
      description:
        'The SQLite file, for rows with no column "database". It may name columns, as in databases/{db_id}.sqlite.',
    },
    partial: {
      type: 'boolean',
      default: DEFAULTS.partial,
      description: 'A rejected query scores up to 0.5, for the rows and columns that it gets correct.',
    },
    allowConstants: {
      type: 'boolean',
      default: DEFAULTS.allowConstants,
      description: 'Accepts any query with the expected result, even one that does not get it from the data.',
    },
    maxSteps: {
      type: 'integer',
      minimum: 1000,
      default: DEFAULTS.maxSteps,
      description: "The most work for one query, in steps of SQLite's virtual machine.",
    },
    maxRows: {
      type: 'integer',
      minimum: 1,
      default: DEFAULTS.maxRows,
      description: 'The most rows that one query may return.',
    },
  },
  additionalProperties: false,
} as const

export type Settings = OptionsOf<typeof schema>
export type SqlOptions = Partial<Settings>
