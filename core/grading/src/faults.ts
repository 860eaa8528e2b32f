// How a call of a verifier, an extractor or a reward function can fail, and who is to blame.
import { inspect } from 'node:util'
import { messageOf, rejected, type Task, unscorable, type Verdict } from '@rlvr/core'

export interface Fault {
  /** It becomes the verdict's `details.failure`. */
  kind: 'error' | 'timeout' | 'crash' | 'infrastructure'
  message: string
}

export type Outcome<T = unknown> = { value: T; fault?: undefined } | { fault: Fault }

const MAX_MESSAGE = 500
const OUTAGE =
  /^(ECONN(REFUSED|RESET)|E(HOST|NET)UNREACH|ENOTFOUND|EAI_AGAIN|ETIMEDOUT|E[MN]FILE|ENOSPC|EAGAIN|UND_ERR_.*)$/

export const show = (value: unknown): string => inspect(value, { depth: 1, breakLength: Infinity }).slice(0, 200)

export function faultOf(error: unknown): Fault {
  const { code, cause } = (error ?? {}) as { code?: unknown; cause?: { code?: unknown } }
  const text = error instanceof Error || typeof error === 'string' ? messageOf(error) : show(error)
  const outage = [code, cause?.code].find((code) => typeof code === 'string' && OUTAGE.test(code)) as string | undefined
  const message = outage && !text.includes(outage) ? `${text} (${outage})` : text || 'an error with no message'
  return { kind: outage ? 'infrastructure' : 'error', message: message.slice(0, MAX_MESSAGE) }
}

export const timedOut = (seconds: number): Fault => ({ kind: 'timeout', message: `timed out after ${seconds} s` })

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

export async function verdictFor(task: Task, target: string, fault: Fault, probe: Probe): Promise<Verdict> {
  const verdict = (await isRowsFault(task, target, fault, probe)) ? unscorable : rejected
  return verdict(fault.message, { details: { failure: fault.kind, in: target } })
}
