import type { OptionsOf } from '@rlvr/core'

export const schema = {
  type: 'object',
  properties: {
    tasks: {
      type: 'integer',
      minimum: 0,
      maximum: 1e6,
      default: 200,
      description: 'Test tasks, at most. 0 skips the test.',
    },
    before: { type: 'boolean', default: true, description: 'Also run the test before training.' },
    every: { type: 'integer', minimum: 0, default: 0, description: 'Steps between validations. 0 makes none.' },
    validationTasks: {
      type: 'integer',
      minimum: 1,
      maximum: 1e6,
      default: 100,
      description: 'Validation tasks, at most.',
    },
    maxTokens: { type: 'integer', minimum: 1, description: 'The length cap. The default is that of training.' },
    samples: { type: 'integer', minimum: 1, maximum: 1024, default: 1, description: 'Replies per task.' },
    k: {
      type: 'array',
      items: { type: 'integer', minimum: 1 },
      description: 'The k of pass@k and maj@k. The default is `samples`, if that is above 1.',
    },
    temperature: {
      type: 'number',
      minimum: 0,
      description: 'The default is 0 (greedy) for one sample, and that of training for more.',
    },
    topP: { type: 'number', exclusiveMinimum: 0, maximum: 1, description: 'Sample from this much probability.' },
    topK: { type: 'integer', minimum: 1, description: 'Sample from this many tokens.' },
    metric: {
      enum: ['strict', 'lenient'],
      default: 'strict',
      description: 'The validation accuracy that decides stopping and the best checkpoint.',
    },
    keepBest: {
      type: 'boolean',
      description: 'A stage hands over its best weights by validation, its starting ones included, and not its last.',
    },
    stop: {
      type: 'object',
      description: 'When to end a stage early.',
      default: {},
      properties: {
        target: { type: 'number', exclusiveMinimum: 0, maximum: 1, description: 'At this validation accuracy.' },
        patience: { type: 'integer', minimum: 1, description: 'After this many validations without a gain.' },
        minGain: { type: 'number', minimum: 0, maximum: 1, description: 'For `patience`, a gain must exceed this.' },
        minutes: { type: 'number', exclusiveMinimum: 0, description: 'After this much training and validation.' },
      },
      additionalProperties: false,
    },
  },
  additionalProperties: false,
} as const

export type EvalOptions = OptionsOf<typeof schema>

export function checkOptions({
  samples,
  k = [],
  temperature,
  topP,
  topK,
  every,
  keepBest,
  stop,
}: EvalOptions): string | undefined {
  const isGreedy = temperature === 0 || (temperature === undefined && samples === 1)
  if (k.some((one) => one > samples)) {
    return `pass@${Math.max(...k)} needs that many replies to each task, but "samples" is ${samples}. Raise "samples".`
  }
  if (isGreedy && samples > 1) return 'greedy replies are all the same. Raise "temperature", or set "samples" to 1.'
  if (isGreedy && (topP ?? topK) !== undefined)
    return '"topP" and "topK" do nothing to greedy replies. Set "temperature".'
  if (every === 0 && (stop.target ?? stop.patience) !== undefined) {
    return '"stop.target" and "stop.patience" go by validation. Set "every" to the steps between validations.'
  }
  if (every === 0 && keepBest) return '"keepBest" goes by validation. Set "every" to the steps between validations.'
  if (stop.minGain !== undefined && stop.patience === undefined) return '"stop.minGain" needs "stop.patience". Set it.'
  return undefined
}
