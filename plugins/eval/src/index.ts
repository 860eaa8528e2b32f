import { definePlugin } from '@rlvr/core'
import { checkOptions, schema } from './options.js'
import { scheduleTests, scheduleValidation } from './schedule.js'

export { type Comparison, compare } from './scores.js'

export default definePlugin({
  name: '@rlvr/plugin-eval',
  kernel: '^1.0.0',
  schema,
  check: checkOptions,
  requires: [
    'dataset',
    'environment',
    'sampler',
    'model',
    ...(['grader', 'extractor', 'decoding', 'store'] as const).map((kind) => ({ kind, optional: true })),
  ],
  async setup(ctx, options) {
    await scheduleTests(ctx, options)
    await scheduleValidation(ctx, options)
  },
})
