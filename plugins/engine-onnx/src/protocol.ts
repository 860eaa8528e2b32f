// Messages between the plugin and its worker process. One call is in flight at a time, beside any number of streams.
import type { Completion, DrawnToken, StreamRequest } from '@rlvr/core'

export type ToWorker =
  | { type: 'call'; method: string; args: unknown[] }
  | { type: 'abort' }
  /** To the worker's `ask`. With no value, the plugin has failed and the call must end. */
  | { type: 'answer'; value?: unknown }
  | { type: 'join'; stream: number; request: StreamRequest }
  | { type: 'leave'; stream: number }

export interface Failure {
  message: string
  isInput: boolean
  code: string | undefined
}

export type FromWorker =
  | { type: 'ask'; input: unknown }
  | { type: 'alive'; finished?: number }
  | { type: 'reply'; reply: [request: number, seed: number, completion: Completion] }
  | { type: 'result'; value: unknown }
  | { type: 'failure'; failure: Failure }
  | { type: 'drawn'; tokens: [stream: number, token: DrawnToken][] }
  | { type: 'dropped'; stream: number; failure: Failure }
