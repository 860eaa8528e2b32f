import { definePlugin, lastTurn, type Verdict, type Verifier, type VerifyRequest } from '@rlvr/core'
import { type MathOptions, verifyMath } from './verify.js'

export { type MathOptions, type MathTask, verifyMath } from './verify.js'

export interface MathVerifier extends Verifier {
  verify(request: VerifyRequest): Verdict
}

/** A verifier that needs no kernel. */
export const createMathVerifier = (options: MathOptions = {}): MathVerifier => ({
  answerKind: 'math',
  bounded: true,
  verify: ({ answer, task, episode }) =>
    verifyMath(answer, { ...task, reply: episode && lastTurn(episode).text }, options),
})

const plugin = definePlugin({
  name: '@rlvr/plugin-verifier-math',
  kernel: '^1.0.0',
  schema: {
    type: 'object',
    properties: {
      simplest: {
        type: 'boolean',
        default: false,
        description: 'Also rejects a finished answer that could be simpler, such as 6/8. A task field overrides it.',
      },
      tolerance: {
        type: 'number',
        minimum: 0,
        exclusiveMaximum: 1,
        default: 0,
        description: 'The relative error that a number may have. A task field overrides it.',
      },
      logBase: {
        enum: [10, 'e'],
        default: 10,
        description: 'The base of \\log when none is written. The calculus checks always use e.',
      },
    },
    additionalProperties: false,
  },
  provides: ['verifier'],
  setup: (ctx, options) => ctx.provide('verifier', createMathVerifier(options)),
})

/** The plugin, which is also a verifier with the default options. */
const verifierMath: typeof plugin & MathVerifier = { ...plugin, ...createMathVerifier() }

export default verifierMath
