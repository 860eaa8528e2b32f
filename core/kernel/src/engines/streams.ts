// What every sampler's `stream` needs: the checks on a request, the queue that its caller reads, and stop strings.
import { setMaxListeners } from 'node:events'
import { Readable } from 'node:stream'
import { type DrawnToken, InputError, type StreamRequest, type Tokenizer, type TokenStream } from '@rlvr/contracts'
import { hasJustStopped } from './replies.js'

const MAX_TOP_LOGPROBS = 20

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
export const tokenStream = (
  start: (request: StreamRequest, sink: TokenSink, over: AbortSignal) => void | Promise<void>,
): TokenStream =>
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
    // One signal may serve any number of replies.
    if (signal) setMaxListeners(0, signal)
    signal?.addEventListener('abort', end)
    try {
      await start(request, sink, over.signal)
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

/** Ends the reply at the token that completes one of the strings. */
export function withStops(sink: TokenSink, stop: readonly string[] | undefined, tokenizer: Tokenizer): TokenSink {
  const tokens: number[] = []
  function push(token: DrawnToken): void {
    tokens.push(token.id)
    sink.push(
      token.stop !== 'end' && stop && hasJustStopped(tokens, stop, tokenizer) ? { ...token, stop: 'stop' } : token,
    )
  }
  return { ...sink, push }
}

/** The `count` likeliest tokens, in order. Few get past the last of those so far, so it takes one pass. */
export function likeliestFew(weights: Float32Array, count: number): number[] {
  const best: number[] = []
  let bar = -Infinity
  for (let i = 0; i < weights.length && count > 0; i++) {
    if (weights[i]! <= bar && best.length === count) continue
    let at = Math.min(best.length, count - 1)
    for (; at > 0 && weights[best[at - 1]!]! < weights[i]!; at--) best[at] = best[at - 1]!
    best[at] = i
    if (best.length === count) bar = weights[best[count - 1]!]!
  }
  return best
}
