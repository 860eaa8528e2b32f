// Who is at fault when a call throws or hangs? The row, if the call also fails without the reply.
import type { Task } from '@rlvr/core'
import type { Fault } from './jobs/job.js'

/** Repeats the call with a stand-in for the reply, and gives its fault, if any. */
export type Probe = (standIn: string) => Promise<Fault | undefined>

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
        probe(standIn).finally(() => running.delete(key)),
      )
    return running.get(key)!
  }
  if (task.reference !== undefined) {
    const again = await shared(task.reference)
    if (!again || again.message === fault.message) return !!again
  }
  // A reference need not be a well-formed answer, so a different failure on it proves nothing yet.
  for (const standIn of ['0', '']) if (!(await shared(standIn))) return false
  return true
}
