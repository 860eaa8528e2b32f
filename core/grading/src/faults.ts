// Who is to blame when a verifier, an extractor or a reward function fails.
import type { Task } from '@rlvr/core'
import type { Fault } from '@rlvr/faults'
import type { Job } from './jobs/job.js'
import type { Run } from './jobs/runner.js'

/** Repeats the call that had `fault` with a stand-in for the reply, and gives its own fault, if any. */
export type Probe = (standIn: string, fault: Fault) => Promise<Fault | undefined>

const probing = new WeakMap<Task, Map<string, Promise<Fault | undefined>>>()

/** True if the row or the infrastructure failed. A group's episodes share the probes of one `target`. */
export async function isRowsFault(task: Task, target: string, fault: Fault, probe: Probe): Promise<boolean> {
  if (fault.kind === 'infrastructure') return true
  const running = probing.get(task) ?? new Map<string, Promise<Fault | undefined>>()
  probing.set(task, running)
  const shared = (standIn: string): Promise<Fault | undefined> => {
    const key = `${target}\n${standIn}`
    if (!running.has(key))
      running.set(
        key,
        probe(standIn, fault).finally(() => running.delete(key)),
      )
    return running.get(key)!
  }
  // A verifier may accept the reference without asking the service that is down, so a wrong answer is tried too.
  if ((fault.external || fault.kind === 'timeout') && (await shared('0'))?.message === fault.message) return true
  if (task.reference !== undefined) {
    const again = await shared(task.reference)
    if (!again || again.message === fault.message) return !!again
  }
  // A reference need not be a well-formed answer, so a different failure on it proves nothing yet.
  for (const standIn of ['0', '']) if (!(await shared(standIn))) return false
  return true
}

/** An outcome whose fault, if it has one, has been put down to the row and the infrastructure, or else to the reply. */
export type Settled<T> = { value: T; fault?: undefined } | { fault: Fault; isRows: boolean }

/** Runs `job`. The reply is blamed only if the job fails on every try, works on a stand-in, and then fails once more. */
export async function settle<T>(run: Run, job: Job, task: Task, probe: Probe): Promise<Settled<T>> {
  const outcome = await run<T>(job)
  if (!outcome.fault) return outcome
  if (await isRowsFault(task, job.target, outcome.fault, probe)) return { ...outcome, isRows: true }
  const again = await run<T>(job, { once: true })
  return again.fault ? { ...again, isRows: again.fault.kind === 'infrastructure' } : again
}
