import type { OptionsOf } from '@rlvr/core'

const count = { type: 'integer', minimum: 0 } as const
const range = (description: string) =>
  ({
    description,
    anyOf: [
      count,
      {
        type: 'object',
        properties: { min: { ...count, description: 'The minimum.' }, max: { ...count, description: 'The maximum.' } },
        minProperties: 1,
        additionalProperties: false,
      },
    ],
  }) as const
const phrases = (description: string) =>
  ({ type: 'array', items: { type: 'string', pattern: '\\S' }, minItems: 1, description }) as const

export const guidelinesSchema = {
  type: 'object',
  description: "Rules for the completion. A row's own `guidelines` add to these, and win where both set one.",
  properties: {
    words: range('How many words: a number, or { min, max }.'),
    sentences: range('How many sentences.'),
    paragraphs: range('How many blocks between blank lines.'),
    characters: range('How many characters.'),
    required: phrases('Words or phrases that must all occur.'),
    banned: phrases('Words or phrases that must not occur.'),
    sections: phrases('Headings that must occur in this order, each with text under it.'),
    bullets: range('How many bulleted list items.'),
    numbered: range('How many numbered list items.'),
    case: { enum: ['lower', 'upper', 'title', 'sentence'], description: 'The letter case throughout.' },
    startsWith: { type: 'string', minLength: 1, description: 'The exact start of the completion.' },
    endsWith: { type: 'string', minLength: 1, description: 'The exact end of the completion.' },
  },
  additionalProperties: false,
} as const

export const modes = ['choice', 'yes-no', 'exact', 'f1', 'json', 'guidelines'] as const

export const schema = {
  type: 'object',
  properties: {
    mode: { enum: modes, description: "How to check. Without one, each row's fields decide." },
    choices: {
      type: 'array',
      items: { type: 'string' },
      minItems: 2,
      description: 'choice: the options, for rows that have none of their own.',
    },
    referenceIs: {
      enum: ['label', 'text', 'index'],
      description: 'choice: how the reference names its option, where that is ambiguous. An index counts from 0.',
    },
    caseSensitive: { type: 'boolean', description: 'exact, f1: letter case and accents must match.' },
    threshold: {
      type: 'number',
      exclusiveMinimum: 0,
      maximum: 1,
      description: 'f1: the lowest score accepted. Default: 0.8.',
    },
    schema: { type: 'object', description: 'json: the JSON Schema, for rows that have none of their own.' },
    ignoreReference: { type: 'boolean', description: 'json: any valid value passes, even if the row has a reference.' },
    guidelines: guidelinesSchema,
    partial: {
      type: 'boolean',
      description:
        'guidelines, json: a rejected completion scores the share of rules that it followed, or of fields that are correct.',
    },
  },
  additionalProperties: false,
} as const

export type Mode = (typeof modes)[number]
export type TextOptions = OptionsOf<typeof schema>
export type Guidelines = OptionsOf<typeof guidelinesSchema>
