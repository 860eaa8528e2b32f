import { type Json, unscorable, type Verdict } from '@rlvr/core'

/** A fault of the task, which makes every completion unscorable. The message names the fix. */
export class BadTask extends Error {
  constructor(
    readonly reason: string,
    problem: string,
    private readonly details: Record<string, Json> = {},
  ) {
    super(problem)
  }

  verdict(details?: Record<string, Json>): Verdict {
    return unscorable(this.reason, { details: { ...this.details, ...details, problem: this.message } })
  }
}
