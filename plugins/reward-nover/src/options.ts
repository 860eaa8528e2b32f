import type { OptionsOf } from '@rlvr/core'
import { tagSchema } from './template.js'

const weight = (description: string) => ({ type: 'number', minimum: 0, default: 1, description }) as const
const words = { type: 'string', pattern: '\\S', maxLength: 4000 } as const

const pattern = {
  type: 'object',
  properties: {
    weight: {
      type: ['number', 'object'],
      additionalProperties: { type: 'number' },
      default: 1,
      description: 'A number, or weights by step, such as { 0: 1, 50: 0 }, interpolated linearly.',
    },
    instruction: {
      ...words,
      description: 'An instruction that asks for the pattern. Given alone, it also defines the pattern.',
    },
    ask: { type: 'boolean', description: 'False keeps the instruction out of the training prompts.' },
    tags: {
      type: 'array',
      items: tagSchema,
      minItems: 1,
      maxItems: 32,
      description: 'Blocks that the reasoning holds once each, in order and not empty.',
    },
    phrases: {
      type: 'array',
      items: words,
      minItems: 1,
      description: 'The reasoning must contain one of these, in any letter case.',
    },
    verifier: { type: 'string', description: 'The id of a verifier that accepts the reasoning.' },
  },
  additionalProperties: false,
} as const

export const schema = {
  type: 'object',
  properties: {
    weights: {
      type: 'object',
      description: 'The weight of each part of the reward.',
      default: {},
      properties: {
        format: weight('The weight for meeting the format.'),
        rank: weight("The weight for the reasoning's rank in its group."),
        efficiency: weight('The weight for being both better and shorter than other reasoning.'),
      },
      additionalProperties: false,
    },
    topK: {
      type: 'integer',
      minimum: 1,
      description: "Only this many of a group's best completions get a rank reward.",
    },
    proxy: {
      type: 'object',
      description: 'How the proxy, a copy of the policy that scores the reasoning, follows the policy.',
      default: {},
      properties: {
        every: { type: 'integer', minimum: 0, default: 100, description: 'Steps between syncs. 0 never syncs.' },
        keep: {
          type: 'number',
          minimum: 0,
          maximum: 1,
          default: 0.9,
          description: 'A sync makes the proxy keep · proxy + (1 − keep) · policy.',
        },
        isReference: { type: 'boolean', default: true, description: "The KL term's reference moves with the proxy." },
      },
      additionalProperties: false,
    },
    steering: {
      type: 'object',
      default: {},
      additionalProperties: pattern,
      maxProperties: 64,
      description: 'Reasoning patterns to reward and count, by name.',
    },
    timeout: {
      type: 'number',
      exclusiveMinimum: 0,
      maximum: 86400,
      default: 10,
      description: "The time limit in seconds for a pattern's verifier.",
    },
  },
  additionalProperties: false,
} as const

export type Pattern = OptionsOf<typeof pattern>
export type NoverOptions = OptionsOf<typeof schema>

function patternProblem({ weight, instruction, ask, tags, phrases, verifier }: Pattern): string | undefined {
  const tests = [tags, phrases, verifier].filter((test) => test !== undefined).length
  if (tests > 1) return 'has more than one of "tags", "phrases" and "verifier". Make it several patterns.'
  if (instruction === undefined && tests === 0) return 'needs an "instruction", "tags", "phrases" or a "verifier".'
  if (instruction === undefined && ask !== undefined) return 'has "ask", but no "instruction". Add one.'
  if (tags && new Set(tags.map((tag) => tag.toLowerCase())).size < tags.length) return 'names a tag twice. Remove one.'
  const steps = typeof weight === 'number' ? ['0'] : Object.keys(weight)
  return steps.length > 0 && steps.every((step) => /^(0|[1-9]\d{0,8})$/.test(step))
    ? undefined
    : 'needs a "weight" that is a number, or weights by whole step, such as { "0": 1, "50": 0 }.'
}

export function checkOptions({ steering }: NoverOptions): string | undefined {
  for (const [name, pattern] of Object.entries(steering)) {
    const problem = /^[A-Za-z][\w-]*$/.test(name)
      ? patternProblem(pattern)
      : 'needs a name of letters, digits, "_" and "-", with a letter first.'
    if (problem) return `the pattern "${name}" ${problem}`
  }
  return undefined
}
