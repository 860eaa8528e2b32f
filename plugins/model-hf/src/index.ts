import { definePlugin } from '@rlvr/core'
import { DEFAULT_DATE, openModel } from './model.js'

export { openModel } from './model.js'

export default definePlugin({
  name: '@rlvr/plugin-model-hf',
  kernel: '^1.0.0',
  lifetime: 'run',
  provides: ['model'],
  schema: {
    type: 'object',
    properties: {
      name: { type: 'string', minLength: 1, description: 'A Hugging Face name, such as "org/model", or a folder.' },
      revision: { type: 'string', minLength: 1, description: 'A branch, tag or commit of a hub model. Default: main.' },
      date: { type: 'string', default: DEFAULT_DATE, description: 'The date that a chat template uses as today.' },
    },
    required: ['name'],
    additionalProperties: false,
  },
  check: ({ date }) =>
    new Date(date).toJSON()?.slice(0, 10) === date ? undefined : `option "date" must be a day such as ${DEFAULT_DATE}.`,
  async setup(ctx, { name, revision, date }) {
    const model = await openModel(name, {
      revision,
      date,
      base: ctx.baseOf('name'),
      signal: ctx.signal,
      onProgress: (progress) => ctx.progress(progress),
      onWarning: ctx.log.warn,
    })
    ctx.provide('model', model)
  },
})
