// A sampler's replies, from their requests to their stop strings.
import { type Completion, type DecodingStrategy, InputError, type SampleRequest, type Tokenizer } from '@rlvr/contracts'
import { createRandom, type Random } from '../helpers/random.js'
import { checkTokens, type ModelLimits } from './sequences.js'

/** A reply that is being drawn. */
export interface OpenReply {
  request: SampleRequest
  /** The places of its request and of its seed. */
  place: [request: number, seed: number]
  /** The most tokens that it may have. */
  limit: number
  random: Random
  strategy: ReturnType<DecodingStrategy> | undefined
  completion: Completion
}

function checkPrompt({ promptIds }: SampleRequest, limits: ModelLimits): void {
  if (promptIds.length === 0 || promptIds.length >= limits.contextLength) {
    throw new InputError(
      `A prompt has ${promptIds.length} tokens. It needs between 1 and ${limits.contextLength - 1}, to leave room for a ` +
        'completion. Shorten or drop that task.',
    )
  }
  checkTokens(promptIds, limits)
}

/** Checks the requests and loads their decoding strategies. Each call of the result gives every request's replies afresh. */
export async function replyOpener(
  requests: readonly SampleRequest[],
  limits: ModelLimits,
  version: number,
): Promise<() => OpenReply[][]> {
  const strategies: (DecodingStrategy | undefined)[] = []
  for (const request of requests) {
    checkPrompt(request, limits)
    strategies.push(request.decoding && (await import(request.decoding.module)).default)
  }
  return () =>
    requests.map((request, at) =>
      request.seeds.map((seed, index) => ({
        request,
        place: [at, index],
        limit: Math.min(request.maxTokens, limits.contextLength - request.promptIds.length),
        random: createRandom(seed),
        strategy: strategies[at]?.(request.decoding!.options),
        completion: { tokens: [], logprobs: [], entropies: [], stop: 'length', version },
      })),
    )
}

/** Whether one of the last `count` tokens has completed one of the `stop` strings. */
export function hasJustStopped(
  tokens: readonly number[],
  stop: readonly string[],
  tokenizer: Tokenizer,
  count = 1,
): boolean {
  if (stop.length === 0) return false
  // A token holds at least one byte, so a string that has just appeared lies within this many of them.
  const reach = Math.max(...stop.map((text) => Buffer.byteLength(text))) + count
  const tail = tokenizer.decode(tokens.slice(-reach))
  return stop.some((text) => tail.includes(text))
}
