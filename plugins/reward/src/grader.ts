import { definePlugin } from '@rlvr/core'
import { createGrader, createRunner, timedExtractor } from '@rlvr/grading'
import { guardSignal } from '@rlvr/signal'
import { createMonitor } from './reward/monitor.js'
import { schema } from './reward/schema.js'
import { failureOf } from './reward/total.js'

const { cutOff, verifier, timeout, concurrency, workers, workerMemory, maxFailures, patience } = schema.properties

/** Grading with no reward. It keeps the extractor and the verifier at work when another plugin takes the reward's place. */
export const grader = definePlugin({
  name: '@rlvr/plugin-reward#grader',
  kernel: '^1.0.0',
  mayChange: ['concurrency', 'workers', 'workerMemory', 'maxFailures', 'patience'],
  schema: {
    type: 'object',
    properties: { cutOff, verifier, timeout, concurrency, workers, workerMemory, maxFailures, patience },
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
    const monitor = createMonitor(ctx, options.maxFailures)
    const run = monitor.watch(createRunner(ctx, options, new Map(verifier ? [[verifier.id, verifier.service]] : [])))
    // What an unscorable verdict means is up to the reward in its place, so only calls that failed are counted.
    ctx.on('verification', (groups) => {
      for (const { task, episodes } of groups) {
        const failed = episodes.filter(({ verdict }) => verdict?.details?.in)
        monitor.record(
          task,
          episodes.length,
          failed.map((episode) => failureOf(episode)!),
        )
      }
    })
    const extractor = timedExtractor(ctx.find('extractor'), options.timeout)
    const grader = createGrader({ extractor, verifier, run, rejectsCutOff: options.cutOff === 'reject' })
    const { patience } = options
    guardSignal(ctx, { grader, extractor, verifier: verifier?.service, patience, taskParts: [], needsFit: false })
    ctx.provide('grader', grader)
  },
})
