// Calls a verifier that may throw, hang or crash, and always gets a verdict.
import { type PluginContext, textEpisode, type Verdict, type Verifier, type VerifyRequest } from '@rlvr/core'
import { verdictFor } from './faults.js'
import type { Limits } from './jobs/pool.js'
import { createRunner, type Run } from './jobs/runner.js'

/** After a fault it tries stand-ins for the answer, which `write` puts in the answer format. */
export async function verifySafely(
  run: Run,
  id: string,
  request: VerifyRequest,
  write = (answer: string): string => answer,
): Promise<Verdict> {
  const [target, { task }] = [`verifier ${id}`, request]
  const outcome = await run<Verdict>({ target, input: request })
  if (!outcome.fault) return outcome.value
  return verdictFor(task, target, outcome.fault, async (answer) => {
    const again = await run<Verdict>({ target, input: { answer, task, episode: textEpisode(task, write(answer)) } })
    return again.fault ?? (again.value.verdict === 'unscorable' ? outcome.fault : undefined)
  })
}

/** The verifier `id`, which the plugin must require, with a runner of its own. */
export function isolateVerifier(ctx: PluginContext, id: string, limits: Limits): Verifier {
  const inner = ctx.get('verifier', id)
  const run = createRunner(ctx, limits, new Map([[id, inner]]))
  return {
    answerKind: inner.answerKind,
    schemaOf: inner.schemaOf?.bind(inner),
    bounded: true,
    ownDeadline: true,
    verify: (request) => verifySafely(run, id, request),
  }
}
