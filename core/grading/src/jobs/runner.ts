// Decides where a job runs, and holds it to the deadline.
import type { PluginContext, Verifier } from '@rlvr/core'
import { interruptible } from '@rlvr/core/helpers'
import pLimit from 'p-limit'
import { type Outcome, timedOut } from '../faults.js'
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

  // Each call in flight waits on this set, so that Ctrl-C need not wait for a deadline.
  const waiting = new Set<(reason: unknown) => void>()
  const closing = new AbortController()
  const interrupt = (): void => {
    closing.abort(ctx.signal.reason)
    for (const reject of waiting) reject(closing.signal.reason)
  }
  ctx.signal.addEventListener('abort', interrupt)
  ctx.onDispose(() => {
    ctx.signal.removeEventListener('abort', interrupt)
    interrupt()
    return pool?.close()
  })

  const { timeout } = limits
  const timeUp = async (): Promise<Outcome> => ({ fault: timedOut(timeout) })
  function start(job: Job): Promise<Outcome> {
    closing.signal.throwIfAborted()
    const { bounded, ownDeadline } = targets.get(job.target)!
    let timer: NodeJS.Timeout | undefined
    let cancel: (reason: unknown) => void
    return new Promise<Outcome>((resolve, reject) => {
      cancel = reject
      waiting.add(cancel)
      if (pool && !bounded) return void pool.run(job).then(resolve, reject)
      const work = bounded ? perform(job, targets) : interruptible(() => perform(job, targets), timeout, timeUp)
      if (!(bounded && ownDeadline)) timer = setTimeout(() => resolve(timeUp()), timeout * 1000)
      work.then(resolve)
    }).finally(() => {
      clearTimeout(timer)
      waiting.delete(cancel)
    })
  }
  const limit = pLimit(limits.concurrency)
  return ((job) => limit(start, job)) as Run
}
