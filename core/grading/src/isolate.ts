// Calls a verifier that may throw, hang or crash, and always gets a verdict.
import { type PluginContext, textEpisode, type Verdict, type Verifier, type VerifyRequest } from '@rlvr/core'
import { verdictFor } from '@rlvr/faults'
import { settle } from './faults.js'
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
  const outcome = await settle<Verdict>(run, { target, input: request }, task, async (answer, fault) => {
    const input = { answer, task, episode: textEpisode(task, write(answer)) }
    const tried = await run<Verdict>({ target, input }, { once: true })
    return tried.fault ?? (tried.value.verdict === 'unscorable' ? fault : undefined)
  })
  return outcome.fault ? verdictFor(target, outcome.fault, outcome.isRows) : outcome.value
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
