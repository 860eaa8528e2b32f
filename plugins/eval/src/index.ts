import { definePlugin } from '@rlvr/core'
import { evalCommand } from './command.js'
import { checkOptions, schema } from './options.js'
import { NAME } from './standalone.js'
import { scheduleTests } from './tests.js'
import { scheduleValidation } from './validation.js'

export { type Comparison, compare, compareMeasures, type MeasureDifference } from './compare.js'
export { type EvaluateRequest, evaluatePlan } from './standalone.js'

export default definePlugin({
  name: NAME,
  kernel: '^1.0.0',
  mayChange: ['stop'],
  schema,
  commands: { eval: evalCommand },
  check: checkOptions,
  requires: ({ keepBest }) => [
    'dataset',
    'environment',
    'sampler',
    'model',
    ...(keepBest ? (['learner'] as const) : []),
    ...(['grader', 'extractor', 'decoding', 'meter', 'store', 'budget'] as const).map((kind) => ({
      kind,
      optional: true,
    })),
  ],
  async setup(ctx, options) {
    // Handlers run in this order, so a stage's weights are chosen before they are tested.
    const validation = await scheduleValidation(ctx, options)
    const tested = await scheduleTests(ctx, options, validation)
    validation.begin()
    const { samples, every } = options
    ctx.on('stageStart', () =>
      ctx.find('budget')?.expect({
        perStep: every > 0 ? (samples * validation.size()) / every : 0,
        closing: samples * (tested() + validation.size()),
        secondsLeft: validation.secondsLeft,
      }),
    )
  },
})
