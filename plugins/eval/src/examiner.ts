import type { PluginContext } from '@rlvr/core'
import type { Examiner } from './evaluate.js'
import type { EvalOptions } from './options.js'

export const examinerOf = (ctx: PluginContext, options: EvalOptions): Examiner => ({
  environment: ctx.get('environment'),
  sampler: ctx.get('sampler'),
  tokenizer: ctx.get('model').tokenizer,
  grader: ctx.find('grader'),
  extractor: ctx.find('extractor'),
  decoding: ctx.find('decoding'),
  meter: ctx.find('meter'),
  budget: ctx.find('budget'),
  settings: ctx.settings,
  options,
  host: ctx.host,
})
