// What the server asks of a source of replies. It deals in messages, and knows nothing of templates or engines.
import type { Json } from '@rlvr/contracts'

export interface ToolCall {
  id: string
  name: string
  /** JSON text. */
  arguments: string
}

/** The results of an assistant's calls follow it at once, in the order of the calls. */
export type Turn =
  | { role: 'system' | 'user'; content: string }
  | { role: 'assistant'; content: string; calls: ToolCall[] }
  | { role: 'tool'; content: string; callId: string }

export interface Tool {
  name: string
  description: string
  parameters: Record<string, Json>
}

/** A setting that the request leaves out is undefined. */
export interface Settings {
  maxTokens?: number | undefined
  temperature?: number | undefined
  topP?: number | undefined
  topK?: number | undefined
  seed?: number | undefined
  stop?: string[] | undefined
  /** Asks for logprobs, with this many of the likeliest tokens at each place. */
  topLogprobs?: number | undefined
}

/** A request to either API. */
export interface Question {
  messages: Turn[]
  tools: Tool[]
  toolChoice: 'auto' | 'none' | 'required' | { name: string }
  parallelCalls: boolean
  /** Asks for JSON. */
  format?: { schema?: Record<string, Json> | undefined; description?: string | undefined } | undefined
  settings: Settings
}

export interface Caller {
  /** The bearer token, or '' if there is none. */
  key: string
  /** Fires when the connection drops or the server stops. */
  signal: AbortSignal
  /** Which of the request's `n` replies this is, from 0. */
  choice: number
  /** The client says that it has sent this request before. */
  isRetry: boolean
}

export interface TokenLogprob {
  token: string
  logprob: number
  bytes: number[]
}

export interface Logprob extends TokenLogprob {
  top_logprobs: TokenLogprob[]
}

export interface Ending {
  isCutOff: boolean
  promptTokens: number
  completionTokens: number
}

export type ReplyEvent =
  | { type: 'text'; text: string; logprobs?: Logprob[] | undefined }
  | { type: 'call'; name: string; arguments: string }
  | ({ type: 'end' } & Ending)

export interface Backend {
  /** The name that /v1/models lists. */
  model: string
  contextLength: number
  /**
   * Throws an `InputError` at once for a question that it cannot take, with the code `context-length` if that is too
   * long. The work begins when the events are read. The last one is `end`.
   */
  reply(question: Question, caller: Caller): AsyncIterable<ReplyEvent>
}
