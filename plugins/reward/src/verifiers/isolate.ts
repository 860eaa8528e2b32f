// Gives any plugin the grader's protection for a verifier that may hang or crash.
import { definePlugin, type PluginContext, type Verifier } from '@rlvr/core'
import { isolateVerifier, type Limits } from '@rlvr/grading'
import { schema } from '../reward/schema.js'

const { timeout, concurrency, workers, workerMemory } = schema.properties

/** Runs another verifier in worker processes, under a deadline. The result is `bounded`, and never throws. */
export const isolate = definePlugin({
  name: '@rlvr/plugin-reward#isolate',
  kernel: '^1.0.0',
  mayChange: ['concurrency', 'workers', 'workerMemory'],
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
  setup: (ctx, { verifier, ...limits }) => ctx.provide('verifier', isolateVerifier(ctx, verifier, limits)),
})

/**
 * The verifiers that a wrapper holds. One that needs a worker would take the others there with it, and put them under
 * the grader's deadline. So where another keeps its own deadline, as a queue does, it gets workers of its own.
 */
export function membersOf(ctx: PluginContext, ids: string[]): Map<string, Verifier> {
  const members = new Map(ids.map((id) => [id, ctx.get('verifier', id)]))
  if (![...members.values()].some(({ bounded, ownDeadline }) => bounded && ownDeadline)) return members
  for (const [id, { bounded }] of members) if (!bounded) members.set(id, isolateVerifier(ctx, id, graderLimits(ctx)))
  return members
}

/** A wrapper is set up before the grader that calls it, so it reads the grader's limits from the plan. */
export const graderLimits = ({ plan, position }: PluginContext): Limits => ({
  timeout: timeout.default,
  concurrency: concurrency.default,
  workers: workers.default,
  workerMemory: workerMemory.default,
  ...plan.stages[position.stage]!.instances.find(({ plugin }) => /^@rlvr\/plugin-reward(#grader)?$/.test(plugin.name))
    ?.options,
})
