// Decides where a job runs, holds it to the deadline, and tries it again if it fails.
import { type PluginContext, printable, type Verifier } from '@rlvr/core'
import { type Fault, type Outcome, Retries, withDeadline } from '@rlvr/faults'
import pLimit from 'p-limit'
import { type Job, perform, type Targets, verifierTarget } from './job.js'
import { type Limits, Pool } from './pool.js'

/** With `once`, a failed call is not tried again. */
export type Run = <Result>(job: Job, options?: { once?: boolean }) => Promise<Outcome<Result>>

/** `own` are further targets. For workers to have them too, the plugin must give them as `HasTargets` says. */
export function createRunner(
  ctx: PluginContext,
  limits: Limits,
  verifiers: Map<string, Verifier>,
  own: Targets = new Map(),
): Run {
  const targets: Targets = new Map([...[...verifiers].map((entry) => verifierTarget(...entry)), ...own])
  const { source } = ctx.plan
  const unbounded = [...verifiers].filter(([, { bounded }]) => !bounded).map(([id]) => id)
  const setup = { stage: ctx.position.stage, id: ctx.id, verifiers: unbounded }
  const pool = source && limits.workers > 0 ? new Pool({ source, ...setup }, limits) : undefined

  const closing = new AbortController()
  const signal = AbortSignal.any([ctx.signal, closing.signal])
  ctx.onDispose(() => {
    closing.abort()
    return pool?.close()
  })

  async function start(job: Job): Promise<Outcome> {
    const { bounded, ownDeadline } = targets.get(job.target)!
    // The pool keeps the deadline of what it runs.
    const outcome = await (pool && !bounded
      ? withDeadline(() => pool.run(job), { seconds: Infinity, bounded: true, signal })
      : withDeadline(() => perform(job, targets), {
          seconds: bounded && ownDeadline ? Infinity : limits.timeout,
          bounded,
          signal,
        }))
    return outcome.fault ? outcome : outcome.value
  }

  const limit = pLimit(limits.concurrency)
  const retries = new Map([...targets.keys()].map((target) => [target, new Retries()]))
  return ((job, { once } = {}) => {
    // A call that waits for its next try holds no place in the limit.
    const call = (): Promise<Outcome> => limit(start, job)
    const onWait = ({ message }: Fault): void =>
      ctx.log.warn(printable(`The ${job.target} is failing (${message}). Trying again.`))
    return once ? call() : retries.get(job.target)!.run(call, { seconds: ctx.settings.retrySeconds, signal, onWait })
  }) as Run
}
