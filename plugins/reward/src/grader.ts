import { definePlugin } from '@rlvr/core'
import { createGrader, createRunner, withDeadline } from '@rlvr/grading'
import { guardSignal } from '@rlvr/signal'
import { schema } from './reward/schema.js'

const { cutOff, verifier, timeout, concurrency, workers, workerMemory, patience } = schema.properties

/** Grading with no reward. It keeps the extractor and the verifier at work when another plugin takes the reward's place. */
export const grader = definePlugin({
  name: '@rlvr/plugin-reward#grader',
  kernel: '^1.0.0',
  mayChange: ['concurrency', 'workers', 'workerMemory', 'patience'],
  schema: {
    type: 'object',
    properties: { cutOff, verifier, timeout, concurrency, workers, workerMemory, patience },
    additionalProperties: false,
  },
  provides: ['grader'],
  fallback: true,
  requires: ({ verifier }) => [
    { kind: 'extractor', optional: true },
    { kind: 'verifier', id: verifier, optional: true },
  ],
  setup(ctx, options) {
    const id = ctx.providerOf('verifier')
    const verifier = id === undefined ? undefined : { id, service: ctx.get('verifier') }
    const run = createRunner(ctx, options, new Map(verifier ? [[verifier.id, verifier.service]] : []))
    const extractor = withDeadline(ctx.find('extractor'), options.timeout)
    const grader = createGrader({ extractor, verifier, run, rejectsCutOff: options.cutOff === 'reject' })
    const { patience } = options
    guardSignal(ctx, { grader, extractor, verifier: verifier?.service, patience, taskParts: [], needsFit: false })
    ctx.provide('grader', grader)
  },
})
