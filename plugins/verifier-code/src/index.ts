import { definePlugin } from '@rlvr/core'
import { createCodeExtractor } from './extractor.js'
import { type CodeOptions, checkOptions, type SandboxOptions, sandboxSchema, schema } from './options.js'
import { createSandbox } from './sandbox.js'
import { createCodeVerifier } from './verify.js'

export { SandboxError } from './jobs.js'
export type { CodeOptions, SandboxOptions } from './options.js'
export { createSandbox } from './sandbox.js'
export { createCodeVerifier } from './verify.js'

export const sandbox = definePlugin<typeof sandboxSchema, SandboxOptions>({
  name: '@rlvr/plugin-verifier-code#sandbox',
  kernel: '^1.0.0',
  mayChange: ['workers', 'python', 'bubblewrap'],
  schema: sandboxSchema,
  provides: ['sandbox'],
  setup(ctx, options) {
    const service = createSandbox(options)
    ctx.onDispose(service.close)
    ctx.provide('sandbox', service)
  },
})

export const extractor = definePlugin({
  name: '@rlvr/plugin-verifier-code#extractor',
  kernel: '^1.0.0',
  schema: {
    type: 'object',
    properties: {
      instruction: { type: 'string', description: 'Replaces the instruction that asks for a fenced code block.' },
    },
    additionalProperties: false,
  },
  provides: ['extractor'],
  setup: (ctx, { instruction }) => ctx.provide('extractor', createCodeExtractor(instruction)),
})

export default definePlugin<typeof schema, CodeOptions>({
  name: '@rlvr/plugin-verifier-code',
  kernel: '^1.0.0',
  mayChange: ['workers', 'python', 'bubblewrap'],
  schema,
  check: checkOptions,
  provides: ['verifier'],
  setup(ctx, options) {
    const verifier = createCodeVerifier(options, ctx.log.warn)
    ctx.onDispose(verifier.close)
    ctx.provide('verifier', verifier)
  },
})
