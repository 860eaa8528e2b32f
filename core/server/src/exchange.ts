// The shape of an API: from a request to a question, and from replies to what the client gets.
import { randomBytes } from 'node:crypto'
import type { Question, ReplyEvent } from './backend.js'
import type { ApiError } from './errors.js'

/** Waits its turn, and then hands over each event. */
export type Reply = (listener: (event: ReplyEvent) => void) => Promise<void>

/** Sends a server-sent event, if the request streams. A string goes as it is. */
export type Send = (data: object | string, name?: string) => void

export interface Exchange {
  question: Question
  choices: number
  streams: boolean
  /** Returns the body for a request that does not stream. */
  answer(replies: Reply[], send: Send): Promise<object>
  /** Ends a stream that has begun. */
  fail(error: ApiError, send: Send): void
}

export const newId = (prefix: string): string => prefix + randomBytes(16).toString('hex')

export const unixTime = (): number => Math.floor(Date.now() / 1000)
