import type { OptionsOf } from '@rlvr/core'
import { MAX_CRITERIA } from './rubric.js'

export const schema = {
  type: 'object',
  properties: {
    judge: { type: 'string', description: 'The id of the judge, where there are several.' },
    mode: {
      enum: ['reference', 'rubric', 'fallacies', 'coherence'],
      default: 'reference',
      description: 'What the judge is asked.',
    },
    score: {
      enum: ['binary', 'soft'],
      default: 'binary',
      description: "The score is 1 or 0, or comes from the verdict token's probability.",
    },
    read: {
      enum: ['answer', 'last-line', 'reply', 'all'],
      description:
        'What the judge sees: the extracted answer, the last line, everything after the thinking, or the whole completion.',
    },
    instruction: { type: 'string', minLength: 1, description: "Replaces the mode's description of what passes." },
    known: {
      type: ['string', 'boolean'],
      default: true,
      description:
        'Before training, the judge must beat chance on completions that are known to be good or bad: built-in ones, or the labelled rows of this file. false skips the check.',
    },
    maxLength: {
      type: 'integer',
      minimum: 1,
      default: 8000,
      description: 'Text with more characters than this is rejected.',
    },
    criteria: {
      type: 'array',
      items: { type: 'string', pattern: '\\S' },
      minItems: 1,
      maxItems: MAX_CRITERIA,
      description: 'A rubric for tasks that have none, instead of one that the judge writes.',
    },
    writer: { type: 'string', description: 'The id of another judge, to write the rubrics.' },
    maxCriteria: {
      type: 'integer',
      minimum: 1,
      maximum: MAX_CRITERIA,
      description: 'The most criteria in a rubric that the judge writes. Default: 5.',
    },
    pass: {
      type: 'number',
      exclusiveMinimum: 0,
      maximum: 1,
      description: 'The share of criteria that a completion must meet to be accepted. Default: 1.',
    },
  },
  additionalProperties: false,
} as const

export type JudgeOptions = OptionsOf<typeof schema>

export function checkOptions(options: JudgeOptions): string | undefined {
  const given = (['writer', 'maxCriteria', 'criteria', 'pass'] as const).filter((name) => options[name] !== undefined)
  if (given.length > 0 && options.mode !== 'rubric') {
    return `option "${given[0]}" is for rubrics. Set "mode" to rubric, or remove it.`
  }
  if (options.criteria && given[0] !== 'criteria') {
    return `option "${given[0]}" is for written rubrics, and "criteria" replaces those. Remove one of them.`
  }
  return undefined
}
