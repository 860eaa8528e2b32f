// Every limit counts size or steps, never time, so that a verdict does not depend on load.

export const MAX_CHARACTERS = 10_000
export const MAX_TOKENS = 1500
export const MAX_DEPTH = 40
/** The largest integer that is worked out exactly. 3000! fits. */
export const MAX_BITS = 34_000
/** Steps for one verdict. A step is weighted to about a microsecond. */
const MAX_STEPS = 80_000

/**
 * `unreadable`: outside the grammar. `undefined`: has no value, as 0/0. `too-complex`: past a limit.
 * `imprecise`: rounding could hide a difference.
 */
type Fault = 'unreadable' | 'undefined' | 'too-complex' | 'imprecise'

/** Why some text has no usable value. Not an `Error`, because it is common and a stack trace is slow. */
export class Refusal {
  constructor(readonly fault: Fault) {}
}

/** Gives `match`, or the reason why the answer is wrong. It may throw a `Refusal`, which the answer caused. */
export type Judge = (answer: string) => string

export function refuse(fault: Fault): never {
  throw new Refusal(fault)
}

/** The result of `work`, or the refusal that it met. */
export function attempt<T>(work: () => T): T | Refusal {
  try {
    return work()
  } catch (error) {
    if (error instanceof Refusal) return error
    throw error
  }
}

/** The result of `work`, or undefined if it is refused. */
export function unlessRefused<T>(work: () => T): T | undefined {
  const result = attempt(work)
  return result instanceof Refusal ? undefined : result
}

export class Budget {
  constructor(
    private left = MAX_STEPS,
    private readonly parent?: Budget,
  ) {}

  get spent(): boolean {
    return this.left < 0
  }

  spend(steps: number): void {
    // Work that is refused is never done, so it costs the parent nothing.
    this.left -= steps
    if (this.spent) refuse('too-complex')
    this.parent?.spend(steps)
  }

  /** Half of what is left, for a stage whose failure must leave room for the next. */
  half(): Budget {
    return new Budget(this.left / 2, this)
  }
}
