// Messages between the plugin and its worker process. One call is in flight at a time.
import type { Completion } from '@rlvr/core'

export type ToWorker =
  | { type: 'call'; method: string; args: unknown[] }
  | { type: 'abort' }
  /** To the worker's `ask`. With no value, the plugin has failed and the call must end. */
  | { type: 'answer'; value?: unknown }

export type FromWorker =
  | { type: 'ask'; input: unknown }
  | { type: 'alive'; finished?: number }
  | { type: 'reply'; reply: [request: number, seed: number, completion: Completion] }
  | { type: 'result'; value: unknown }
  | { type: 'failure'; message: string; isInput: boolean }
