// The two ends of a sampler's `stream`: the checks on a request, and the queue that its caller reads.
import { Readable } from 'node:stream'
import { type DrawnToken, InputError, type StreamRequest, type TokenStream } from '@rlvr/contracts'

export const MAX_TOP_LOGPROBS = 20

/** Where a reply's tokens go. It takes nothing after a failure, or after a token with `stop`. */
export interface TokenSink {
  push(token: DrawnToken): void
  fail(error: unknown): void
}

function checkRequest({ maxTokens, topLogprobs = 0 }: StreamRequest): void {
  if (!(maxTokens >= 1)) throw new InputError(`maxTokens must be at least 1, not ${maxTokens}.`)
  if (!(Number.isInteger(topLogprobs) && topLogprobs >= 0 && topLogprobs <= MAX_TOP_LOGPROBS))
    throw new InputError(`topLogprobs must be a whole number from 0 to ${MAX_TOP_LOGPROBS}, not ${topLogprobs}.`)
}

/** `start` begins a reply. Its signal aborts as soon as no more tokens are wanted, whether or not the caller reads. */
export const tokenStream = (start: (request: StreamRequest, sink: TokenSink, over: AbortSignal) => void): TokenStream =>
  async function* (request, signal) {
    signal?.throwIfAborted()
    checkRequest(request)
    const over = new AbortController()
    const queue = new Readable({ objectMode: true, read() {} })
    let failure: { error: unknown } | undefined
    function end(): void {
      if (!over.signal.aborted) queue.push(null)
      over.abort()
    }
    const sink: TokenSink = {
      push(token) {
        if (!over.signal.aborted) queue.push(token)
        if (token.stop) end()
      },
      fail(error) {
        if (!over.signal.aborted) failure = { error }
        end()
      },
    }
    signal?.addEventListener('abort', end)
    try {
      start(request, sink, over.signal)
      for await (const token of queue as AsyncIterable<DrawnToken>) {
        signal?.throwIfAborted()
        yield token
        if (token.stop) return
      }
      throw failure ? failure.error : signal?.reason
    } finally {
      signal?.removeEventListener('abort', end)
      over.abort()
    }
  }
