// Gives any plugin the grader's protection for a verifier that may hang or crash.
import { definePlugin, KERNEL_VERSION, textEpisode } from '@rlvr/core'
import { verdictFor } from './grader.js'
import { createRunner } from './jobs/runner.js'
import { schema } from './schema.js'

const { timeout, concurrency, workers, workerMemory } = schema.properties

/** Runs another verifier in worker processes, under a deadline. The result is `bounded`, and never throws. */
export const isolate = definePlugin({
  name: '@rlvr/plugin-reward#isolate',
  kernel: `^${KERNEL_VERSION}`,
  schema: {
    type: 'object',
    properties: {
      verifier: { type: 'string', description: 'The id of the verifier to run.' },
      timeout,
      concurrency,
      workers,
      workerMemory,
    },
    required: ['verifier'],
    additionalProperties: false,
  },
  provides: ['verifier'],
  requires: ({ verifier }) => [{ kind: 'verifier', id: verifier }],
  setup(ctx, { verifier: id, ...limits }) {
    const inner = ctx.get('verifier', id)
    const run = createRunner(ctx, limits, { verifiers: new Map([[id, inner]]), parts: new Map() })
    ctx.provide('verifier', {
      answerKind: inner.answerKind,
      bounded: true,
      ownDeadline: true,
      async verify(request) {
        const { task } = request
        const outcome = await run({ verifier: id, request })
        if (!outcome.fault) return outcome.value
        return verdictFor(task, `verifier ${id}`, outcome.fault, async (answer) => {
          const again = await run({ verifier: id, request: { answer, task, episode: textEpisode(task, answer) } })
          return again.fault ?? (again.value.verdict === 'unscorable' ? outcome.fault : undefined)
        })
      },
    })
  },
})
