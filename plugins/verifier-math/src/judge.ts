/** Gives `match`, or the reason why the answer is wrong. It may throw a `Refusal`, which the answer caused. */
export type Judge = (answer: string) => string

/** The task is at fault, whatever the answer. */
export class BadTask extends Error {
  constructor(
    readonly reason: 'bad-reference' | 'bad-task',
    message: string,
  ) {
    super(message)
  }
}
