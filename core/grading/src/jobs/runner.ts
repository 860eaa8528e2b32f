// Decides where a job runs, and holds it to the deadline.
import { setMaxListeners } from 'node:events'
import type { PluginContext, Verifier } from '@rlvr/core'
import pLimit from 'p-limit'
import pTimeout from 'p-timeout'
import { type Outcome, timedOut } from '../faults.js'
import { interruptible } from './interruptible.js'
import { type Job, perform, type Targets, verifierTarget } from './job.js'
import { type Limits, Pool } from './pool.js'

export type Run = <Result>(job: Job) => Promise<Outcome<Result>>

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

  // Each call in flight listens to the signal, so that Ctrl-C need not wait for a deadline.
  const closing = new AbortController()
  const signal = AbortSignal.any([ctx.signal, closing.signal])
  setMaxListeners(0, signal)
  ctx.onDispose(() => {
    closing.abort()
    return pool?.close()
  })

  const { timeout } = limits
  const fallback = async (): Promise<Outcome> => ({ fault: timedOut(timeout) })
  function start(job: Job): Promise<Outcome> {
    signal.throwIfAborted()
    const { bounded, ownDeadline } = targets.get(job.target)!
    if (pool && !bounded) return pTimeout(pool.run(job), { milliseconds: Infinity, signal })
    const work = bounded ? perform(job, targets) : interruptible(() => perform(job, targets), timeout, fallback)
    return pTimeout(work, { milliseconds: bounded && ownDeadline ? Infinity : timeout * 1000, fallback, signal })
  }
  const limit = pLimit(limits.concurrency)
  return ((job) => limit(start, job)) as Run
}
