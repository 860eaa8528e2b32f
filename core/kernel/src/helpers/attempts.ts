import type { Attempt } from '@rlvr/contracts'

/** For an environment that wraps another: the inner `attempt` with `changes`. It still steps and closes as before. */
export const amend = (attempt: Attempt, changes: Partial<Attempt>): Attempt => ({
  promptIds: attempt.promptIds,
  conversation: attempt.conversation,
  prefill: attempt.prefill,
  stop: attempt.stop,
  ownDeadline: attempt.ownDeadline,
  expert: attempt.expert?.bind(attempt),
  demonstrate: attempt.demonstrate?.bind(attempt),
  step: attempt.step.bind(attempt),
  close: attempt.close?.bind(attempt),
  ...changes,
})
