import { definePlugin } from '@rlvr/core'
import { openModel } from './model.js'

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
    },
    required: ['name'],
    additionalProperties: false,
  },
  async setup(ctx, { name, revision }) {
    const model = await openModel(name, {
      revision,
      base: ctx.baseOf('name'),
      signal: ctx.signal,
      onProgress: (progress) => ctx.progress(progress),
      onWarning: ctx.log.warn,
    })
    ctx.provide('model', model)
  },
})
