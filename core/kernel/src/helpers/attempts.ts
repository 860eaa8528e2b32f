import type { Attempt, Environment } from '@rlvr/contracts'

/** For an environment that wraps another: the inner `attempt` with `changes`. It still steps and closes as before. */
export const amend = (attempt: Attempt, changes: Partial<Attempt>): Attempt => ({
  promptIds: attempt.promptIds,
  isEstimate: attempt.isEstimate,
  conversation: attempt.conversation,
  prefill: attempt.prefill,
  stop: attempt.stop,
  maxTokens: attempt.maxTokens,
  ruling: attempt.ruling,
  ownDeadline: attempt.ownDeadline,
  expert: attempt.expert?.bind(attempt),
  demonstrate: attempt.demonstrate?.bind(attempt),
  step: attempt.step.bind(attempt),
  close: attempt.close?.bind(attempt),
  ...changes,
})

/** For an environment that wraps these: what holds for them all. */
export const limitsOf = (...inner: Environment[]): Omit<Environment, 'reset'> => ({
  maxOpen: Math.min(...inner.map(({ maxOpen = Infinity }) => maxOpen)),
  ownDeadline: inner.every(({ ownDeadline }) => ownDeadline),
  ownVerdicts: inner.every(({ ownVerdicts }) => ownVerdicts),
})
