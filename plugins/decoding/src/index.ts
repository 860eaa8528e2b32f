import { createRequire } from 'node:module'
import { pathToFileURL } from 'node:url'
import { definePlugin } from '@rlvr/core'

/** Evaluation uses it. Training does not, because its samples would not come from the policy that the loss scores. */
export default definePlugin({
  name: '@rlvr/plugin-decoding',
  kernel: '^1.0.0',
  schema: {
    type: 'object',
    properties: {
      temperature: { type: 'number', exclusiveMinimum: 0, default: 0.666, description: 'The base temperature.' },
      topK: { type: 'integer', minimum: 1, default: 27, description: 'The base top-k.' },
      topP: { type: 'number', exclusiveMinimum: 0, maximum: 1, default: 0.9, description: 'The base top-p.' },
      sure: {
        type: 'number',
        minimum: 0,
        default: 1,
        description: 'Below this entropy, in bits, take the likeliest token.',
      },
      highEntropy: {
        type: 'number',
        minimum: 0,
        default: 5,
        description: 'From this entropy, in bits, the model counts as highly uncertain.',
      },
      highVarentropy: {
        type: 'number',
        minimum: 0,
        default: 5,
        description:
          'From this varentropy, in bits², the model counts as choosing between a few distinct continuations.',
      },
    },
    additionalProperties: false,
  },
  provides: ['decoding'],
  setup(ctx, options) {
    ctx.provide('decoding', {
      module: pathToFileURL(createRequire(import.meta.url).resolve('#adaptive')).href,
      options,
    })
  },
})
