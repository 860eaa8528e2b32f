import { type Host, messageOf } from '@rlvr/core'
import type { LoadedModel } from '@rlvr/inference'

/**
 * After a request has failed, the model is asked for one token. If that fails too, the engine is gone and `broken`
 * rejects, so that the command ends and whatever started it can start it again.
 */
export function watchFailures(
  loaded: () => LoadedModel | undefined,
  { reporter }: Host,
): { report(error: unknown): void; broken: Promise<never> } {
  let giveUp: (error: Error) => void
  const broken = new Promise<never>((_, reject) => {
    giveUp = reject
  })
  function report(error: unknown): void {
    reporter.message({ level: 'warn', from: 'serve', text: `A request failed: ${messageOf(error)}` })
    loaded()
      ?.generate('?', { maxTokens: 1 })
      .catch((cause: unknown) => giveUp(new Error(`The model no longer answers. ${messageOf(cause)}`, { cause })))
  }
  return { report, broken }
}
