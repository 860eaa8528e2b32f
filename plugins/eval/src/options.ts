import type { OptionsOf } from '@rlvr/core'

export const schema = {
  type: 'object',
  properties: {
    tasks: {
      type: 'integer',
      minimum: 0,
      maximum: 1e6,
      default: 200,
      description: 'The most test tasks to use. 0 skips the test.',
    },
    before: { type: 'boolean', default: true, description: 'Also run the test before training.' },
    every: {
      type: 'integer',
      minimum: 0,
      default: 0,
      description: 'Steps between validations. 0 turns validation off.',
    },
    validationTasks: {
      type: 'integer',
      minimum: 1,
      maximum: 1e6,
      default: 100,
      description: 'The most validation tasks to use.',
    },
    maxTokens: { type: 'integer', minimum: 1, description: 'The length cap. The default is that of training.' },
    samples: { type: 'integer', minimum: 1, maximum: 1024, default: 1, description: 'Completions per task.' },
    k: {
      type: 'array',
      items: { type: 'integer', minimum: 1 },
      description: 'The k of pass@k and maj@k. The default is `samples`, if that is above 1.',
    },
    temperature: {
      type: 'number',
      minimum: 0,
      description:
        'The sampling temperature. Default: 0 (greedy) for one completion per task, and the training temperature for more.',
    },
    topP: {
      type: 'number',
      exclusiveMinimum: 0,
      maximum: 1,
      description: 'Top-p: sample from the likeliest tokens that add up to this probability.',
    },
    topK: { type: 'integer', minimum: 1, description: 'Top-k: sample from this many of the likeliest tokens.' },
    metric: {
      enum: ['strict', 'lenient'],
      default: 'strict',
      description: 'The validation accuracy that decides stopping and the best checkpoint.',
    },
    keepBest: {
      type: 'boolean',
      description:
        'End each stage with the weights that were best on validation, which may be its starting weights, instead of its last.',
    },
    stop: {
      type: 'object',
      description: 'When to end a stage early.',
      default: {},
      properties: {
        target: { type: 'number', exclusiveMinimum: 0, maximum: 1, description: 'Stop at this validation accuracy.' },
        patience: { type: 'integer', minimum: 1, description: 'Stop after this many validations without a gain.' },
        minGain: { type: 'number', minimum: 0, maximum: 1, description: 'For `patience`, a gain must exceed this.' },
        minutes: {
          type: 'number',
          exclusiveMinimum: 0,
          description: 'Stop after this many minutes of training and validation.',
        },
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
    return `pass@${Math.max(...k)} needs that many completions per task, but "samples" is ${samples}. Raise "samples".`
  }
  if (isGreedy && samples > 1) return 'greedy completions are all the same. Raise "temperature", or set "samples" to 1.'
  if (isGreedy && (topP ?? topK) !== undefined)
    return '"topP" and "topK" do nothing to greedy completions. Set "temperature".'
  if (every === 0 && (stop.target ?? stop.patience) !== undefined) {
    return '"stop.target" and "stop.patience" need validation. Set "every" to the steps between validations.'
  }
  if (every === 0 && keepBest) return '"keepBest" needs validation. Set "every" to the steps between validations.'
  if (stop.minGain !== undefined && stop.patience === undefined) return '"stop.minGain" needs "stop.patience". Set it.'
  return undefined
}
