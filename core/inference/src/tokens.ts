// Where a loaded model's tokens come from.
import { type Completion, InputError, type SampleRequest, type Sampler, type TokenStream } from '@rlvr/core'
import { type TokenSink, tokenStream } from '@rlvr/core/engines'

interface Waiter {
  request: SampleRequest
  sink: TokenSink
  over: AbortSignal
}

function deliver({ sink }: Waiter, { tokens, logprobs, stop }: Completion): void {
  for (const [at, id] of tokens.entries())
    sink.push({ id, logprob: logprobs[at]!, ...(at === tokens.length - 1 && { stop }) })
  if (tokens.length === 0) sink.fail(new Error('The sampler gave a completion with no tokens.'))
}

/** One call of `sample`, which is aborted once nobody waits for it. */
async function sampleFor(sampler: Sampler, waiters: Waiter[]): Promise<void> {
  const batch = waiters.filter(({ over }) => !over.aborted)
  if (batch.length === 0) return
  const unwanted = new AbortController()
  for (const { over } of batch)
    over.addEventListener('abort', () => batch.every((other) => other.over.aborted) && unwanted.abort())
  try {
    const replies = await sampler.sample(
      batch.map(({ request }) => request),
      { signal: unwanted.signal, onReply: (at, _, completion) => deliver(batch[at]!, completion) },
    )
    for (const [at, waiter] of batch.entries()) deliver(waiter, replies[at]![0]!)
  } catch (error) {
    if (batch.length === 1) batch[0]!.sink.fail(error)
    // One bad request must fail alone.
    else for (const waiter of batch) await sampleFor(sampler, [waiter])
  }
}

/** The sampler's own stream. Without one, replies come whole, and requests that wait together make one batch. */
export function streamOf(sampler: Sampler): TokenStream {
  if (sampler.stream) return sampler.stream.bind(sampler)
  const waiting: Waiter[] = []
  let sampling = Promise.resolve()
  return tokenStream(({ seed, topLogprobs, ...request }, sink, over) => {
    if (topLogprobs) {
      throw new InputError('This engine cannot report the likeliest tokens. Leave out top_logprobs.', {
        code: 'unsupported-option',
      })
    }
    waiting.push({ request: { ...request, seeds: [seed] }, sink, over })
    sampling = sampling.then(() => sampleFor(sampler, waiting.splice(0)))
  })
}
