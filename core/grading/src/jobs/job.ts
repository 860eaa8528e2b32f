// A job is one call of code that may fail. It is plain data, so it runs the same in this process and in a worker.
import type { Awaitable, Verifier, VerifyRequest } from '@rlvr/core'
import { faultOf, type Outcome } from '@rlvr/faults'
import { readVerdict } from '../verdicts.js'

export interface Job {
  target: string
  input: unknown
}

/** What a job calls. It takes and gives JSON, and throws on a malformed result. */
export interface Target extends Pick<Verifier, 'bounded' | 'ownDeadline'> {
  call(input: never): Awaitable<unknown>
}

export type Targets = Map<string, Target>

/** A plugin with targets beside its verifiers. A worker makes them from the options, and does not set the plugin up. */
export interface HasTargets {
  targetsOf(options: never): Targets
}

export const verifierTarget = (id: string, verifier: Verifier): [string, Target] => [
  `verifier ${id}`,
  {
    bounded: verifier.bounded,
    ownDeadline: verifier.ownDeadline,
    call: async (request: VerifyRequest) => readVerdict(await verifier.verify(request)),
  },
]

/** Starts the job at once, so that a deadline around this call covers its synchronous part. Never rejects. */
export async function perform({ target, input }: Job, targets: Targets): Promise<Outcome> {
  try {
    return { value: await targets.get(target)!.call(input as never) }
  } catch (error) {
    return { fault: faultOf(error, input) }
  }
}
