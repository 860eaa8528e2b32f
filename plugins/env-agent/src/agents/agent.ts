import type { Awaitable, Json, Task } from '@rlvr/core'

export interface AgentInput {
  /** With no reference, and no column that would give it away. */
  task: Omit<Task, 'reference'>
  /** Of an OpenAI-compatible API, which the policy answers. */
  baseURL: string
  /** This episode's own. */
  apiKey: string
  /** For the agent's own randomness. A group's episodes share it. */
  seed: number
  /** Fires when the episode is over. */
  signal: AbortSignal
}

/** Returns the reply to grade. With `output: 'score'`, it returns a number or `{ score, reply }`. */
export type Agent = (input: AgentInput) => Awaitable<Json | object | undefined>

/** An agent at work. `stop` settles once nothing of it is left. */
export type Launch = (input: AgentInput) => { output: Promise<unknown>; stop(): Awaitable<void> }
