// One episode's requests to the model, which the policy answers one a turn.
import { EventEmitter, once } from 'node:events'
import { codeOf, InputError } from '@rlvr/core'
import type { Caller, Question, ReplyEvent } from '@rlvr/server'
import type { Prepare, Request } from './prompts.js'

interface Waiting {
  request: Request
  caller: Caller
  /** Equal for a request and its retry. */
  key: string
  resolve(events: ReplyEvent[]): void
  reject(error: Error): void
}

async function* streamOf(events: Promise<ReplyEvent[]>): AsyncGenerator<ReplyEvent> {
  yield* await events
}

export class Requests {
  /** True once a prompt has been too long for the model. */
  hasOverflowed = false
  /** The first is the one that the policy is answering. */
  private readonly waiting: Waiting[] = []
  /** `isLost` if its client had gone by then. */
  private readonly answered = new Map<string, { events: ReplyEvent[]; isLost: boolean }>()
  private readonly arrivals = new EventEmitter()

  constructor(private readonly prepare: Prepare) {}

  /** Throws at once for a question that the model cannot take. */
  add(question: Question, caller: Caller): AsyncIterable<ReplyEvent> {
    try {
      const [request, key] = [this.prepare(question), JSON.stringify([question, caller.choice])]
      const events = new Promise<ReplyEvent[]>((resolve, reject) => {
        this.waiting.push({ request, caller, key, resolve, reject })
      })
      // The server does not read the events of a client that has gone.
      events.catch(() => {})
      this.arrivals.emit('request')
      return streamOf(events)
    } catch (error) {
      this.hasOverflowed ||= codeOf(error) === 'context-length'
      throw error
    }
  }

  /** The next request that needs a new completion. A retry gets the one that was sampled for it, and counts once. */
  async next(): Promise<Request> {
    for (;;) {
      if (this.waiting.length === 0) await once(this.arrivals, 'request')
      const { request, caller, key, reject } = this.waiting[0]!
      const earlier = this.answered.get(key)
      if (earlier && (earlier.isLost || caller.isRetry)) this.answer(earlier.events)
      else if (!caller.signal.aborted) return request
      else {
        this.waiting.shift()
        reject(caller.signal.reason)
      }
    }
  }

  answer(events: ReplyEvent[]): void {
    const { key, caller, resolve } = this.waiting.shift()!
    this.answered.set(key, { events, isLost: caller.signal.aborted })
    resolve(events)
  }

  /** With an error that clients do not retry. */
  refuseAll(): void {
    for (const { reject } of this.waiting.splice(0)) reject(new InputError('The episode is over.'))
    this.arrivals.removeAllListeners()
  }
}
